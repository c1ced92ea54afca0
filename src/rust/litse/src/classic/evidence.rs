//! The readings of one locus, each beside what its sample's leaves imply.

use super::candidates::Candidates;
use super::column::Shares;
use super::concentration::{maximise, Comparison};
use crate::data::Sample;
use crate::ids::LocusId;

/// Leaves less likely than this have no say in a concentration. Even at the largest, 1e12, they
/// would not move it.
const NEGLIGIBLE: f64 = 1e-20;

/// Leaves are numbered through all samples. Most imply the same as their neighbours at most loci,
/// so a run of them shares one comparison. Readings of one allele have none: their density is 1.
pub struct Evidence {
    comparisons: Vec<Comparison>,
    /// The leaves `start..end`, and the place of their comparison.
    runs: Vec<(u32, u32, u32)>,
}

impl Evidence {
    pub fn new(locus: LocusId, samples: &[Sample], candidates: &Candidates) -> Self {
        let (mut comparisons, mut runs) = (Vec::new(), Vec::<(u32, u32, u32)>::new());
        let mut known = indexmap::IndexSet::new();
        let mut end = 0;
        for (sample, leaves) in samples.iter().zip(&candidates.samples) {
            let start = end;
            end += leaves.len() as u32;
            let Some(reading) = sample.reading(locus).filter(|reading| reading.alleles.len() > 1)
            else {
                continue;
            };
            let first = comparisons.len();
            let mut before = None;
            known.clear();
            for (number, leaf) in (start..).zip(leaves) {
                let mut implied = Shares::default();
                for (strain, proportion) in leaf.strains.iter().zip(&leaf.proportions) {
                    let allele = candidates.haplotypes[strain.index()][locus.index()];
                    implied[reading.alleles.partition_point(|&other| other < allele)] += proportion;
                }
                if let Some(run) = runs.last_mut().filter(|_| before == Some(implied)) {
                    run.1 += 1;
                    continue;
                }
                let (at, is_new) = known.insert_full(implied.map(f64::to_bits));
                if is_new {
                    comparisons.push(Comparison::new(
                        reading.proportions,
                        &implied[..reading.alleles.len()],
                    ));
                }
                runs.push((number, number + 1, (first + at) as u32));
                before = Some(implied);
            }
        }
        Self { comparisons, runs }
    }

    /// The best concentration, given each leaf's probability.
    pub fn concentration(&self, leaf_probabilities: &[f64]) -> f64 {
        let mut terms: Vec<_> =
            self.comparisons.iter().map(|comparison| (comparison, 0.0)).collect();
        for &(start, end, at) in &self.runs {
            terms[at as usize].1 +=
                leaf_probabilities[start as usize..end as usize].iter().sum::<f64>();
        }
        terms.retain(|&(_, weight)| weight > NEGLIGIBLE);
        maximise(&terms)
    }

    /// The log density of each comparison, for [`Evidence::add_to`].
    pub fn ln_densities(&self, concentration: f64) -> Vec<f64> {
        self.comparisons.iter().map(|comparison| comparison.ln_density(concentration)).collect()
    }

    /// Adds this locus's part to each leaf's log likelihood.
    pub fn add_to(&self, ln_likelihoods: &mut [f64], ln_densities: &[f64]) {
        for &(start, end, at) in &self.runs {
            let leaves = &mut ln_likelihoods[start as usize..end as usize];
            leaves.iter_mut().for_each(|sum| *sum += ln_densities[at as usize]);
        }
    }
}
