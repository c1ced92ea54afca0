//! The posterior at every locus, for a set of strains that is worth a closer look.

use multiversion::multiversion;
use ndarray::Array2;

use super::factors::Factors;
use super::lanes::Lanes;
use super::partition::by_strain;
use super::peaks::Peaks;
use super::subsets::Subsets;
use super::{marginalise, Likelihood, Workspace};
use crate::joint::assay::Noise;
use crate::joint::MAX_MOI;

/// Laid out like the peaks.
#[derive(Debug, Clone, Default)]
pub struct Detail {
    /// For each strain, the chance that it is on each row.
    alleles: Array2<Lanes>,
    /// For each row, the chance that no strain is on it.
    pub unclaimed: Vec<Lanes>,
    /// For each row of a sound locus: the chance that it has a residual, and that times the
    /// residual, and times its square.
    pub residuals: Vec<[Lanes; 3]>,
    /// For each block: the likelihood, the concentration, and the chance of an outlier.
    pub likelihood: Vec<Lanes>,
    pub concentration: Vec<Lanes>,
    pub outlier: Vec<Lanes>,
    /// For each block and each strain, the chance that its allele was lost from above the floor.
    pub failed: Vec<[Lanes; MAX_MOI]>,
}

impl Detail {
    /// The chance that a strain is on each row.
    pub fn alleles(&self, strain: usize) -> &[Lanes] {
        self.alleles.row(strain).to_slice().expect("a row-major array")
    }

    /// Whether a strain lacks the alleles of its own that a strain drawn from the population would
    /// surely show. It then rests on the proportions alone, and may be nothing but their scatter.
    pub fn is_unbacked(&self, strain: usize, peaks: &Peaks) -> bool {
        let (mut own, mut expected) = (0.0, 0.0);
        for block in &peaks.blocks {
            expected += (peaks.rows[block.rows.start].frequency * block.used).sum();
            for row in block.rows.clone().skip(1) {
                let others = (0..self.alleles.nrows()).filter(|&other| other != strain);
                let free = others
                    .fold(block.used, |free, other| free * (1.0 - self.alleles[[other, row]]));
                own += (free * self.alleles[[strain, row]]).sum();
                expected += (free * peaks.rows[row].frequency).sum();
            }
        }
        expected > 6.0 && own < 0.1 * expected
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub fn detail(likelihood: &mut Likelihood, subsets: &Subsets, noise: Noise) -> Detail {
    let Factors { peaks, members } = likelihood.factors;
    let mut detail =
        Detail { alleles: Array2::default((members.len(), peaks.rows.len())), ..Detail::default() };
    for (at, block) in peaks.blocks.iter().enumerate() {
        let (total, scatter) = marginalise(likelihood, at, subsets, noise);
        let Workspace { sound, outlier, signals, folded, .. } = &mut *likelihood.work;
        detail.likelihood.push(total);
        detail.concentration.push(scatter.concentration);
        let mut failed = scatter.failed;
        folded.clear();
        folded.extend_from_slice(sound.rows().next().unwrap_or_default());
        by_strain(folded, |strain, chance| {
            failed[strain] = chance * failed[strain] / (failed[strain] + scatter.censored[strain])
        });
        detail.failed.push(failed);
        detail.outlier.push(outlier.rows().take(1).flatten().fold(Lanes::ZERO, |sum, &p| sum + p));
        for ((sound, outlier), row) in sound.rows().zip(outlier.rows()).zip(block.rows.clone()) {
            let mut moments = [Lanes::ZERO; 3];
            for (&chance, &expected) in sound[..signals.len() - 1].iter().zip(&*signals).skip(1) {
                let residual = peaks.rows[row].signal - expected;
                moments[0] += chance;
                moments[1] += chance * residual;
                moments[2] += chance * residual * residual;
            }
            detail.residuals.push(moments);
            folded.clear();
            folded.extend(sound.iter().zip(outlier).map(|(&a, &b)| a + b));
            detail.unclaimed.push(folded[0]);
            by_strain(folded, |strain, chance| detail.alleles[[strain, row]] = chance);
        }
    }
    detail
}
