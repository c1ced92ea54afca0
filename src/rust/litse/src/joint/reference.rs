//! A fitted population, as new samples are phased against it.

use super::population::profile::Evidence;
use super::population::{smooth, Founder};
use crate::data::Panel;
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

/// The log likelihood ratio of an allele that was not in doubt, for each sample that held it.
const SURE: f64 = 10.0;

/// The log of how much less likely than its frequency an allele is when the doubts leave it out.
const UNLISTED: f64 = 7.0;

impl ReferenceStrain {
    /// Each allele that the strain may have: its slot, and its chance if that is in doubt.
    fn alleles<'a>(&'a self, panel: &'a Panel) -> impl Iterator<Item = (usize, Option<f64>)> + 'a {
        let sure = panel.loci().zip(&self.haplotype).filter(|(locus, _)| {
            self.doubts.binary_search_by_key(locus, |doubt| doubt.locus).is_err()
        });
        let doubts = self
            .doubts
            .iter()
            .map(|d| (panel.slot(d.locus, d.allele), Some(f64::from(d.probability))));
        sure.map(|(locus, &allele)| (panel.slot(locus, allele), None)).chain(doubts)
    }
}

impl Reference {
    /// The strains, each with the evidence that gives back its alleles' chances.
    pub(super) fn founders(&self, panel: &Panel) -> Vec<Founder> {
        let mut counts = vec![0.0; panel.n_slots()];
        for (slot, chance) in self.strains.iter().flat_map(|strain| strain.alleles(panel)) {
            counts[slot] += chance.unwrap_or(1.0);
        }
        let frequencies = smooth(counts, panel);
        let founder = |strain: &ReferenceStrain| {
            let term = |(slot, chance): (usize, Option<f64>)| {
                let doubtful =
                    |chance: f64| ((chance / frequencies[slot]).ln() + UNLISTED).max(0.0);
                (slot as u32, chance.map_or(SURE * strain.count.max(1.0), doubtful) as f32)
            };
            Founder {
                evidence: Evidence::sum(strain.alleles(panel).map(term)),
                count: strain.count.max(0.01),
            }
        };
        self.strains.iter().map(founder).collect()
    }

    /// About how many of the fitted samples had each MOI up to `max_moi`.
    pub(super) fn moi_counts(&self, max_moi: usize) -> Vec<f64> {
        let mean: f64 = self.moi.iter().zip(1..).map(|(share, moi)| share * f64::from(moi)).sum();
        let samples = self.strains.iter().map(|strain| strain.count).sum::<f64>() / mean.max(1.0);
        (0..max_moi).map(|at| samples * self.moi.get(at).unwrap_or(&0.0)).collect()
    }
}
