//! One answer for one sample: its strains and their proportions.

use crate::ids::AlleleId;

/// An allele at each locus of the panel.
pub type Haplotype = Vec<AlleleId>;

/// A strain as it stands in one sample.
#[derive(Debug, Clone, PartialEq)]
pub struct Strain {
    pub haplotype: Haplotype,
    /// NaN where the data are presence only.
    pub proportion: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Solution {
    /// Distinct haplotypes, the largest proportion first.
    pub strains: Vec<Strain>,
    /// A share of the sample's whole posterior.
    pub probability: f64,
}

impl Solution {
    pub fn moi(&self) -> usize {
        self.strains.len()
    }
}
