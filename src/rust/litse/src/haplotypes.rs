//! A table that numbers haplotypes in the order in which they are met.

use indexmap::IndexSet;

use crate::ids::StrainId;
use crate::solution::Haplotype;

/// Distinct haplotypes; a [`StrainId`] is a place in the table.
pub type Haplotypes = IndexSet<Haplotype>;

/// The number of `haplotype`, which is added if it is new.
pub fn intern(haplotypes: &mut Haplotypes, haplotype: Haplotype) -> StrainId {
    StrainId::new(haplotypes.insert_full(haplotype).0)
}
