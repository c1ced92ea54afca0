//! What every method returns.

use crate::ids::{AlleleId, LocusId};
use crate::solution::{Haplotype, Solution};

/// How far a sample's answer can be trusted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Ok,
    /// No locus was read.
    Empty,
    /// The readings scatter too widely for their proportions to phase the strains.
    TooNoisy,
    /// The sample shows more strains than could be fitted.
    TooComplex,
    /// The search found no solution that meets its constraints.
    NoSolution,
}

/// The chance of one allele at one locus of one strain.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AlleleChance {
    pub locus: LocusId,
    pub allele: AlleleId,
    pub probability: f32,
}

/// A strain that a sample may hold.
#[derive(Debug, Clone, PartialEq)]
pub struct Carriage {
    /// The strain's likeliest spelling. For a strain of the best solution, that solution's.
    pub haplotype: Haplotype,
    /// The chance that the sample holds the strain.
    pub probability: f64,
    /// Whether the strain is new in this sample, so that another's equal spelling may be chance.
    pub novel: bool,
    /// Given that it does, the alleles of the loci in doubt, by locus; loci are independent.
    /// A locus that is not listed has the allele of `haplotype`.
    pub doubts: Vec<AlleleChance>,
}

/// How the assay treated one sample.
#[derive(Debug, Clone, PartialEq)]
pub struct SampleNoise {
    /// The c of eq. 2.18 at a typical locus. NaN where the data are presence only.
    pub concentration: f64,
    /// The expected number of false alleles at a locus.
    pub false_rate: f64,
    /// The proportion below which an allele goes unseen. NaN where the data are presence only.
    pub floor: f64,
    /// For each allele of each reading, in order, the chance that no strain has it.
    pub false_chances: Vec<f32>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct SampleFit {
    pub status: Status,
    /// The best first, at most `max_solutions`. None for a sample that was not fitted.
    pub solutions: Vec<Solution>,
    /// The posterior of MOI 1, 2, and so on.
    pub moi: Vec<f64>,
    /// The chance of each allele of the best solution: strain by strain, each over all loci.
    pub call_chances: Vec<f32>,
    /// The posterior by strain. Frequencies and links are computed from it.
    pub carriages: Vec<Carriage>,
    /// From methods that estimate it.
    pub noise: Option<SampleNoise>,
}

/// The state after one iteration.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Iteration {
    pub log_likelihood: f64,
    /// The Q function, from methods that have one.
    pub q: Option<f64>,
    /// The population's share of MOI 1, 2, and so on: the dissertation's p.
    pub moi: Vec<f64>,
    /// The c of eq. 2.18 at each locus. NaN where it cannot be estimated.
    pub concentration: Vec<f64>,
    /// The frequency of each of [`Abundance::Estimated`]'s haplotypes: the dissertation's pi.
    pub frequencies: Vec<f64>,
}

/// A strain seen in n other samples has weight n - `discount`, and a new one has weight
/// `strength` + `discount` x the number of strains.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PitmanYor {
    pub strength: f64,
    pub discount: f64,
}

/// What a method learnt of the strains' frequencies.
#[derive(Debug, Clone, PartialEq)]
pub enum Abundance {
    /// These haplotypes are the whole population; the last iteration has their frequencies.
    Estimated(Vec<Haplotype>),
    /// Strains come from a Pitman-Yor process, so frequencies follow from the carriages, and a
    /// share of the population is not yet seen.
    PitmanYor(PitmanYor),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Fit {
    /// One for each sample of the data.
    pub samples: Vec<SampleFit>,
    /// At least one iteration. The last holds the estimates.
    pub trace: Vec<Iteration>,
    pub converged: bool,
    pub abundance: Abundance,
    /// Each allele's amplification relative to its locus, in [`crate::data::Panel::slot`] order.
    /// Empty from methods that assume no bias.
    pub bias: Vec<f64>,
}
