//! From a fit to answers about the population.
//!
//! [`Record::new`] numbers a fit's haplotypes and keeps what the tables need. Its [`Population`]
//! then answers questions of frequency and of shared strains.

mod base;
mod census;
mod estimate;
mod expected;
mod exposure;
mod links;
mod marginal;
mod names;
mod record;
mod reference;

pub use census::{Census, StrainCount};
pub use estimate::Estimate;
pub use expected::{expectation, Expectation};
pub use links::{Carriers, Link};
pub use marginal::{ShortHaplotypes, TooManyRows};
pub use record::{Record, SampleRecord, SolutionRecord};
pub use reference::marks;

use crate::fit::{AlleleChance, PitmanYor};
use crate::ids::{SampleId, StrainId};
use crate::solution::Haplotype;

/// A [`crate::fit::Carriage`] whose haplotype has a number.
#[derive(Debug, Clone, PartialEq)]
pub struct Carried {
    pub strain: StrainId,
    /// Above 0.
    pub probability: f64,
    /// Given that the sample holds the strain, the chance that it is the one that other samples
    /// hold under this number. Below 1 where guessed alleles make two new strains look alike.
    pub identity: f64,
    /// Whether the strain is in the sample's best solution, or is likelier than not.
    pub called: bool,
    pub doubts: Vec<AlleleChance>,
}

/// The posterior of who carries what.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Population {
    /// Distinct, and indexed by [`StrainId`].
    pub haplotypes: Vec<Haplotype>,
    /// The strains that each sample may hold. None for a sample that was not fitted.
    pub samples: Vec<Vec<Carried>>,
    /// None from methods that take the haplotypes they found for the whole population, and a
    /// sample's strains for independent draws from it.
    pub prior: Option<PitmanYor>,
}

impl Population {
    pub fn all_samples(&self) -> Vec<SampleId> {
        (0..self.samples.len()).map(SampleId::new).collect()
    }

    /// The strains of each of `group`'s samples that was fitted.
    fn fitted<'a>(&'a self, group: &'a [SampleId]) -> impl Iterator<Item = &'a [Carried]> {
        group.iter().map(|id| &self.samples[id.index()][..]).filter(|held| !held.is_empty())
    }
}

/// A sample's distinct strains, in rising order, each with the chance that the sample holds it.
fn distinct(held: &[Carried]) -> Vec<(StrainId, f64)> {
    let mut chances: Vec<_> =
        held.iter().map(|one| (one.strain, one.probability * one.identity)).collect();
    chances.sort_by_key(|&(strain, _)| strain);
    let merge = |same: &[(StrainId, f64)]| {
        (same[0].0, same.iter().map(|&(_, chance)| chance).sum::<f64>().min(1.0))
    };
    chances.chunk_by(|a, b| a.0 == b.0).map(merge).collect()
}

#[cfg(test)]
impl Population {
    /// A population of long haplotypes with no allele in common, from each sample's strains and their chances.
    fn of(samples: &[Vec<(u32, f64)>], prior: Option<PitmanYor>) -> Self {
        let carried = |&(strain, probability): &(u32, f64)| Carried {
            strain: StrainId(strain),
            probability,
            identity: 1.0,
            called: probability > 0.5,
            doubts: Vec::new(),
        };
        let samples = samples.iter().map(|held| held.iter().map(carried).collect()).collect();
        let haplotypes = (0..6).map(|allele| vec![crate::ids::AlleleId(allele); 200]).collect();
        Self { haplotypes, samples, prior }
    }
}
