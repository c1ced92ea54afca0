//! The likelihood of a sample's readings, given which strains it holds and in what proportions.
//!
//! Given those, loci are independent, so each strain's allele at each locus is summed out exactly.

pub mod factors;
pub mod lanes;
pub mod partition;
pub mod peaks;
pub mod prior;
pub mod subsets;

use multiversion::multiversion;

use self::factors::{hazard, Factors, Scatter};
use self::lanes::{Lanes, Product};
use self::partition::{by_strain, subsets_of, Partition};
use self::peaks::{Block, Peaks};
use self::prior::Prior;
use self::subsets::Subsets;
use super::assay::shrink::Count;
use super::assay::Noise;
use super::MAX_MOI;

/// One strain of a set.
#[derive(Debug, Clone, Copy)]
pub struct Member<'a> {
    pub prior: &'a Prior,
    /// An earlier member that this one copies, and the share of loci that it draws from `prior`.
    pub sibling: Option<(usize, f64)>,
}

/// The E step: the likelihood, and the expected counts from which EM improves it.
#[derive(Debug, Clone, Default)]
pub struct Expectation {
    pub ln_likelihood: f64,
    /// For each subset of strains: the precision with which its signal was read, and that times
    /// the signal.
    pub readings: Vec<(f64, f64)>,
    /// The sum of the squared residuals, each times its precision.
    pub squares: f64,
    pub counts: Noise<Count>,
    /// For each strain, the number of loci where it is on an unseen allele.
    pub lost: [f64; MAX_MOI],
    /// If any strain is faint: for each, the number of seen alleles that it is alone on.
    pub alone: [f64; MAX_MOI],
}

/// The posterior at every locus, laid out like the peaks.
#[derive(Debug, Clone, Default)]
pub struct Detail {
    /// For each strain, the chance that it is on each row.
    pub alleles: Vec<Vec<Lanes>>,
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
        typical_false_rate: f64,
        work: &'a mut Workspace,
    ) -> Self {
        let mut likelihood = Self { factors: Factors { peaks, members }, typical_false_rate, work };
        weigh_outliers(&mut likelihood);
        likelihood
    }

    pub fn expect(&mut self, subsets: &Subsets, noise: Noise) -> Expectation {
        expect(self, subsets, noise)
    }

    pub fn detail(&mut self, subsets: &Subsets, noise: Noise) -> Detail {
        detail(self, subsets, noise)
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

    /// Leaves in both partitions the posterior of each subset on each row. Returns the likelihood.
    #[inline(always)]
    fn marginalise(&mut self, at: usize, subsets: &Subsets, noise: Noise) -> (Lanes, Scatter) {
        let (scales, scatter) = self.fill(at, subsets, noise);
        self.work.sound.marginalise(scales[0]);
        self.work.outlier.marginalise(scales[1]);
        ((1.0 - self.factors.peaks.blocks[at].outlier) / scales[0], scatter)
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

#[multiversion(targets("x86_64+avx2"))]
fn ln_distinct(likelihood: &mut Likelihood, subsets: &Subsets, noise: Noise) -> f64 {
    // Each pair of strains that may still be alike, with the chance of that.
    let mut pairs: Vec<(usize, f64)> =
        (0..subsets.moi()).flat_map(|a| (0..a).map(move |b| (1 << a | 1 << b, 1.0))).collect();
    for (at, block) in likelihood.factors.peaks.blocks.iter().enumerate() {
        if pairs.is_empty() {
            break;
        }
        likelihood.marginalise(at, subsets, noise);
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

/// Sums over the loci of a sample.
#[derive(Default)]
struct Sums {
    squares: Lanes,
    /// The degrees of freedom and the squares, as they bear on the sample's concentration.
    scatter: [Lanes; 2],
    artefacts: Lanes,
    fragility: Lanes,
    failed: Lanes,
    lost: [Lanes; MAX_MOI],
    alone: [Lanes; MAX_MOI],
}

#[multiversion(targets("x86_64+avx2"))]
fn expect(likelihood: &mut Likelihood, subsets: &Subsets, noise: Noise) -> Expectation {
    let peaks = likelihood.factors.peaks;
    let (mut product, mut sums) = (Product::ONE, Sums::default());
    likelihood.work.readings.clear();
    likelihood.work.readings.resize(subsets.signals.len(), [Lanes::ZERO; 2]);
    for (at, block) in peaks.blocks.iter().enumerate() {
        let (total, scatter) = likelihood.fill_sound(at, subsets, noise);
        product.times(total, block.used);
        let Workspace { sound, signals, readings, folded, outlier_weights, .. } =
            &mut *likelihood.work;
        sound.marginalise((1.0 - block.outlier) * block.used / total);
        let is_sound = (1.0 - outlier_weights[at] / total) * block.used;
        let (weight, last) = (scatter.concentration * block.mixed, signals.len() - 1);
        let (mut claimed, mut squares) = (Lanes::ZERO, Lanes::ZERO);
        for (chances, row) in sound.rows().zip(&peaks.rows[block.rows.clone()]).skip(1) {
            claimed += is_sound - chances[0];
            sums.fragility +=
                (is_sound - chances[0]) * row.fragility / (row.fragility * noise.dropout + 1.0);
            if !subsets.faintness.is_empty() {
                (0..subsets.moi()).for_each(|strain| sums.alone[strain] += chances[1 << strain]);
            }
            let artefact = row.artefact * noise.false_rate;
            sums.artefacts += chances[0] * artefact / (artefact + row.stutter);
            let plain_signal = row.signal * scatter.plain;
            let ways = chances[..last].iter().zip(&*signals).zip(readings.iter_mut()).skip(1);
            for ((&chance, &expected), reading) in ways {
                let (precision, residual) = (chance * weight, row.signal - expected);
                reading[0] += precision * scatter.plain;
                reading[1] += precision * plain_signal;
                squares += precision * residual * residual;
            }
        }
        folded.clear();
        folded.extend_from_slice(sound.rows().next().unwrap_or_default());
        let mut freedom = (claimed - is_sound).at_least(0.0) * block.mixed;
        let censored =
            count_losses(folded, is_sound, &scatter, subsets, noise, readings, &mut sums);
        (freedom, squares) = (freedom + censored[0], squares + censored[1]);
        let share = share_of_variance(block, scatter.concentration, noise.concentration);
        sums.squares += squares;
        sums.scatter[0] += freedom * share;
        sums.scatter[1] += squares * share;
    }
    let counts = Noise {
        concentration: Count {
            events: 0.5 * sums.scatter[0].sum(),
            exposure: 0.5 * sums.scatter[1].sum() / noise.concentration,
        },
        false_rate: Count { events: sums.artefacts.sum(), exposure: peaks.false_exposure },
        dropout: Count { events: sums.failed.sum(), exposure: sums.fragility.sum() },
    };
    let readings = likelihood.work.readings.iter();
    Expectation {
        ln_likelihood: product.ln() - noise.false_rate * peaks.false_exposure,
        readings: readings.map(|[precision, weighted]| (precision.sum(), weighted.sum())).collect(),
        squares: sums.squares.sum(),
        counts,
        lost: sums.lost.map(Lanes::sum),
        alone: sums.alone.map(Lanes::sum),
    }
}

/// The part of a block's variance that is the sample's own, and not due to depth.
#[inline(always)]
pub fn share_of_variance(block: &Block, bounded: Lanes, concentration: f64) -> Lanes {
    bounded / (block.precision * concentration)
}

/// Counts the strains on unseen alleles. One that fell under the floor is a censored reading, whose
/// expected value joins `readings`; returns their number and their squares.
#[inline(always)]
fn count_losses(
    unseen: &mut [Lanes],
    is_sound: Lanes,
    scatter: &Scatter,
    subsets: &Subsets,
    noise: Noise,
    readings: &mut [[Lanes; 2]],
    sums: &mut Sums,
) -> [Lanes; 2] {
    let any = is_sound - unseen[0];
    let (mut lost, mut failed, mut censored) =
        (Lanes::splat(1e-300), Lanes::ZERO, [Lanes::ZERO; 2]);
    let deviation = 1.0 / scatter.concentration.sqrt();
    by_strain(
        unseen,
        #[inline(always)]
        |strain, chance| {
            let (under, fails) = (scatter.censored[strain], scatter.failed[strain]);
            let fell = chance * under / (under + fails);
            sums.fragility += (chance - fell) * fails / noise.dropout;
            // The mean and the mean square of a normal's tail follow from its hazard.
            let z = scatter.clearance[strain];
            let hazard = hazard(z);
            let precision = fell * scatter.concentration * scatter.plain;
            readings[1 << strain][0] += precision;
            readings[1 << strain][1] +=
                precision * (subsets.signals[1 << strain] - hazard * deviation);
            censored[0] += fell * scatter.plain;
            censored[1] += fell * scatter.plain * (z * hazard + 1.0).at_least(0.0);
            sums.lost[strain] += chance;
            lost += chance;
            failed += chance - fell;
        },
    );
    sums.failed += failed * (any / lost).min(Lanes::ONE).at_least(0.0);
    censored
}

#[multiversion(targets("x86_64+avx2"))]
fn detail(likelihood: &mut Likelihood, subsets: &Subsets, noise: Noise) -> Detail {
    let Factors { peaks, members } = likelihood.factors;
    let mut detail = Detail {
        alleles: vec![vec![Lanes::ZERO; peaks.rows.len()]; members.len()],
        ..Detail::default()
    };
    for (at, block) in peaks.blocks.iter().enumerate() {
        let (total, scatter) = likelihood.marginalise(at, subsets, noise);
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
            by_strain(folded, |strain, chance| detail.alleles[strain][row] = chance);
        }
    }
    detail
}
