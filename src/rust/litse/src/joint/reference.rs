//! A fitted population, as new samples are phased against it.

use super::population::profile::Evidence;
use super::population::{smooth, Founder};
use crate::data::Panel;
use crate::fit::AlleleChance;
use crate::ids::LocusId;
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

impl ReferenceStrain {
    /// The slots of the alleles that are not in doubt.
    fn sure<'a>(&'a self, panel: &'a Panel) -> impl Iterator<Item = usize> + 'a {
        let sure = |(locus, _): &(LocusId, _)| {
            self.doubts.binary_search_by_key(locus, |doubt| doubt.locus).is_err()
        };
        panel
            .loci()
            .zip(&self.haplotype)
            .filter(sure)
            .map(|(locus, &allele)| panel.slot(locus, allele))
    }

    /// The evidence that gives back its alleles' chances. The more a locus is in doubt, the more is
    /// left for alleles that the doubts do not list, such as those new to the panel.
    fn evidence(&self, panel: &Panel, frequencies: &[f64]) -> Evidence {
        let mut terms: Vec<(usize, f64)> =
            self.sure(panel).map(|slot| (slot, SURE * self.count.max(1.0))).collect();
        for doubts in self.doubts.chunk_by(|a, b| a.locus == b.locus) {
            let listed =
                || doubts.iter().map(|d| (panel.slot(d.locus, d.allele), f64::from(d.probability)));
            let left = 0.001 + 0.1 * (1.0 - listed().map(|(_, chance)| chance).fold(0.0, f64::max));
            let others =
                left / (1.0 - listed().map(|(slot, _)| frequencies[slot]).sum::<f64>()).max(left);
            terms.extend(
                listed().map(|(slot, chance)| (slot, (chance / frequencies[slot] / others).ln())),
            );
        }
        Evidence::sum(terms.into_iter().map(|(slot, ln)| (slot as u32, ln as f32)))
    }
}

impl Reference {
    pub(super) fn founders(&self, panel: &Panel) -> Vec<Founder> {
        let mut counts = vec![0.0; panel.n_slots()];
        for strain in &self.strains {
            strain.sure(panel).for_each(|slot| counts[slot] += 1.0);
            strain
                .doubts
                .iter()
                .for_each(|d| counts[panel.slot(d.locus, d.allele)] += f64::from(d.probability));
        }
        let frequencies = smooth(counts, panel);
        let founder = |strain: &ReferenceStrain| Founder {
            evidence: strain.evidence(panel, &frequencies),
            count: strain.count.max(0.01),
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
