//! The E step: the likelihood, and the expected counts from which EM improves it.

use multiversion::multiversion;

use super::factors::{hazard, Scatter};
use super::lanes::{Lanes, Product};
use super::partition::by_strain;
use super::subsets::Subsets;
use super::{Likelihood, Workspace};
use crate::joint::assay::shrink::Count;
use crate::joint::assay::Noise;
use crate::joint::MAX_MOI;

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
pub fn expect(likelihood: &mut Likelihood, subsets: &Subsets, noise: Noise) -> Expectation {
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
            count_losses(folded, is_sound, &scatter, subsets, noise.dropout, readings, &mut sums);
        (freedom, squares) = (freedom + censored[0], squares + censored[1]);
        let share = block.own_share(scatter.concentration, noise.concentration);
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

/// Counts the strains on unseen alleles. One that fell under the floor is a censored reading, whose
/// expected value joins `readings`; returns their number and their squares.
#[inline(always)]
fn count_losses(
    unseen: &mut [Lanes],
    is_sound: Lanes,
    scatter: &Scatter,
    subsets: &Subsets,
    dropout: f64,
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
            sums.fragility += (chance - fell) * fails / dropout;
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
