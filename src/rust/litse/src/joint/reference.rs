//! A fitted population, as new samples are phased against it.

use crate::fit::AlleleChance;
use crate::solution::Haplotype;

/// One strain of a fitted population.
#[derive(Debug, Clone, PartialEq)]
pub struct ReferenceStrain {
    pub haplotype: Haplotype,
    /// The alleles of the loci in doubt, by locus, as in [`crate::fit::Carriage`].
    pub doubts: Vec<AlleleChance>,
    /// The expected number of fitted samples that hold it.
    pub count: f64,
}

/// What a fit of any method knows, coded on the panel of the new samples.
#[derive(Debug, Clone, PartialEq)]
pub struct Reference {
    pub strains: Vec<ReferenceStrain>,
    /// As in [`crate::fit::Fit::bias`], with 1 for a new allele. May be empty.
    pub bias: Vec<f64>,
    /// The c of each locus. NaN where it is not known.
    pub concentration: Vec<f64>,
    /// The population's share of MOI 1, 2, and so on.
    pub moi: Vec<f64>,
}
