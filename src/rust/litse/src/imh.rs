//! The comparator of 2.5.4.1, in its first variant.
//!
//! IMH takes the MOI to be the most alleles at a locus, and the proportions to be the mean of the
//! sorted proportions of the loci that have so many. Each locus gets the column that fits those best.

use monitor::{Monitor, Stopped};

use crate::classic::{self, best_column, obstacle, GAP};
use crate::data::{Data, Sample};
use crate::fit::Fit;
use crate::solution::{Solution, Strain};

#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Samples with more alleles at a locus are not fitted.
    pub max_moi: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_moi: classic::Settings::default().max_moi }
    }
}

/// Gives each sample one solution, with its gaps filled as in the classic method, and the estimates
/// of p, pi and c that those solutions imply.
pub fn fit(data: &Data, settings: &Settings, monitor: &Monitor) -> Result<Fit, Stopped> {
    let identify = |sample: &Sample| {
        Ok(obstacle(sample, settings.max_moi).is_none().then(|| solve(sample, data.panel.n_loci())))
    };
    // With one solution a sample, the first M step is final.
    let once =
        classic::Settings { max_moi: settings.max_moi, mi: 1, ..classic::Settings::default() };
    Ok(Fit { converged: true, ..classic::fit_with(identify, 1, data, &once, monitor)? })
}

fn solve(sample: &Sample, n_loci: usize) -> Solution {
    let proportions = mean_proportions(sample);
    let strain = |&proportion| Strain { haplotype: vec![GAP; n_loci], proportion };
    let mut strains: Vec<_> = proportions.iter().map(strain).collect();
    for reading in sample.readings() {
        for (strain, allele) in
            strains.iter_mut().zip(best_column(&proportions, reading.proportions))
        {
            strain.haplotype[reading.locus.index()] = reading.alleles[usize::from(allele)];
        }
    }
    Solution { strains, probability: 1.0 }
}

fn mean_proportions(sample: &Sample) -> Vec<f64> {
    let moi = sample.most_alleles();
    let longest = sample.readings().filter(|reading| reading.alleles.len() == moi);
    let count = longest.clone().count() as f64;
    let mut mean = vec![0.0; moi];
    for reading in longest {
        let mut sorted = reading.proportions.to_vec();
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));
        mean.iter_mut().zip(sorted).for_each(|(sum, proportion)| *sum += proportion / count);
    }
    mean
}
