//! The likelihood of a sample's readings, given which strains it holds and in what proportions.
//!
//! Given those, loci are independent, so each strain's allele at each locus is summed out exactly.

pub mod detail;
pub mod expect;
pub mod factors;
pub mod lanes;
pub mod model;
pub mod partition;
pub mod peaks;
pub mod prior;
pub mod subsets;

use multiversion::multiversion;

use self::detail::Detail;
use self::expect::Expectation;
use self::factors::{Factors, Scatter};
use self::lanes::Lanes;
use self::partition::{subsets_of, Partition};
use self::peaks::Peaks;
use self::prior::Prior;
use self::subsets::Subsets;
use super::assay::{Assay, Noise};

/// One strain of a set.
#[derive(Debug, Clone, Copy)]
pub struct Member<'a> {
    pub prior: &'a Prior,
    /// An earlier member that this one copies, and the share of loci that it draws from `prior`.
    pub sibling: Option<(usize, f64)>,
}

/// Working space, kept between sets to spare allocations.
#[derive(Debug, Clone, Default)]
pub struct Workspace {
    pub sound: Partition,
    pub outlier: Partition,
    /// For each block, the likelihood as an outlier, times the chance of being one.
    outlier_weights: Vec<Lanes>,
    signals: Vec<Lanes>,
    readings: Vec<[Lanes; 2]>,
    folded: Vec<Lanes>,
}

/// A set of strains, ready to be tried at many proportions.
pub struct Likelihood<'a> {
    pub factors: Factors<'a>,
    /// The rate of false alleles at an outlier, which is the typical sample's.
    pub typical_false_rate: f64,
    pub work: &'a mut Workspace,
}

impl<'a> Likelihood<'a> {
    pub fn new(
        peaks: &'a Peaks,
        members: &'a [Member<'a>],
        assay: &Assay,
        work: &'a mut Workspace,
    ) -> Self {
        let typical_false_rate = assay.samples.false_rate.mean;
        let mut likelihood = Self { factors: Factors { peaks, members }, typical_false_rate, work };
        weigh_outliers(&mut likelihood);
        likelihood
    }

    pub fn expect(&mut self, subsets: &Subsets, noise: Noise) -> Expectation {
        expect::expect(self, subsets, noise)
    }

    pub fn detail(&mut self, subsets: &Subsets, noise: Noise) -> Detail {
        detail::detail(self, subsets, noise)
    }

    /// Fills both partitions of a block. Returns what turns the weight of a way to deal the strains
    /// into its chance: as a sound locus, and as an outlier.
    #[inline(always)]
    pub fn fill(&mut self, at: usize, subsets: &Subsets, noise: Noise) -> ([Lanes; 2], Scatter) {
        let outlier = self.factors.peaks.blocks[at].outlier;
        let (total, scatter) = self.fill_sound(at, subsets, noise);
        self.factors.outlier(at, self.typical_false_rate, &mut self.work.outlier);
        self.work.outlier.total();
        ([(1.0 - outlier) / total, outlier / total], scatter)
    }

    /// The log chance that no two strains have the same allele at every locus that was read.
    pub fn ln_distinct(&mut self, subsets: &Subsets, noise: Noise) -> f64 {
        ln_distinct(self, subsets, noise)
    }

    /// Fills a block's sound partition, and returns the block's whole likelihood.
    #[inline(always)]
    fn fill_sound(&mut self, at: usize, subsets: &Subsets, noise: Noise) -> (Lanes, Scatter) {
        let scatter =
            self.factors.sound(at, subsets, &mut self.work.signals, noise, &mut self.work.sound);
        let sound = self.work.sound.total() * (1.0 - self.factors.peaks.blocks[at].outlier);
        ((sound + self.work.outlier_weights[at]).at_least(1e-200), scatter)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn weigh_outliers(likelihood: &mut Likelihood) {
    let Likelihood { factors, typical_false_rate, work } = likelihood;
    work.outlier_weights.clear();
    for (at, block) in factors.peaks.blocks.iter().enumerate() {
        let mut weight = block.outlier;
        if weight != Lanes::ZERO {
            factors.outlier(at, *typical_false_rate, &mut work.outlier);
            weight = weight * work.outlier.total();
        }
        work.outlier_weights.push(weight);
    }
}

/// Leaves in both partitions the posterior of each subset on each row of a block. Returns its
/// likelihood.
#[multiversion(targets("x86_64+avx2"))]
fn marginalise(
    likelihood: &mut Likelihood,
    at: usize,
    subsets: &Subsets,
    noise: Noise,
) -> (Lanes, Scatter) {
    let (scales, scatter) = likelihood.fill(at, subsets, noise);
    likelihood.work.sound.marginalise(scales[0]);
    likelihood.work.outlier.marginalise(scales[1]);
    ((1.0 - likelihood.factors.peaks.blocks[at].outlier) / scales[0], scatter)
}

fn ln_distinct(likelihood: &mut Likelihood, subsets: &Subsets, noise: Noise) -> f64 {
    // Each pair of strains that may still be alike, with the chance of that.
    let mut pairs: Vec<(usize, f64)> =
        (0..subsets.moi()).flat_map(|a| (0..a).map(move |b| (1 << a | 1 << b, 1.0))).collect();
    for (at, block) in likelihood.factors.peaks.blocks.iter().enumerate() {
        if pairs.is_empty() {
            break;
        }
        marginalise(likelihood, at, subsets, noise);
        let Workspace { sound, outlier, folded, .. } = &mut *likelihood.work;
        folded.clear();
        folded.resize(subsets.signals.len(), Lanes::ZERO);
        for row in sound.rows().chain(outlier.rows()) {
            folded.iter_mut().zip(row).for_each(|(sum, &chance)| *sum += chance);
        }
        pairs.retain_mut(|(pair, chance)| {
            let together = subsets_of((folded.len() - 1) ^ *pair)
                .fold(Lanes::ZERO, |sum, rest| sum + folded[rest | *pair]);
            *chance *= (together * block.used + (1.0 - block.used)).0.iter().product::<f64>();
            *chance > 3e-3
        });
    }
    pairs.iter().map(|(_, alike)| (1.0 - alike).max(1e-9).ln()).sum()
}
