//! One M step for a set of strains: its proportions, its noise, and how faint its strains are.

use std::f64::consts::TAU;

use super::mixture::{Mixture, Part};
use super::proportions::{Quadratic, Vector};
use crate::joint::assay::shrink::{Count, Gamma};
use crate::joint::assay::{Assay, Noise, MOST_CONCENTRATION};
use crate::joint::likelihood::expect::Expectation;
use crate::joint::likelihood::subsets::Subsets;

/// A strain that lacks more of its large alleles than this is another strain.
const MOST_DROPOUT: f64 = 0.05;

pub struct Step {
    /// After the step.
    pub subsets: Subsets,
    pub counts: Noise<Count>,
    /// Each proportion's precision, were the others known.
    pub precisions: Vector,
    /// The log prior and width of the parameters before the step.
    pub ln_weight: f64,
    /// The least by which the step raises the log posterior.
    pub gain: f64,
}

impl Step {
    /// Improves `mixture`, whose subsets are `from`. No proportion falls under `least`.
    pub fn take(
        mixture: &mut Mixture,
        from: &Subsets,
        expected: &Expectation,
        assay: &Assay,
        least: f64,
    ) -> Self {
        let quadratic = Quadratic::new(from, &expected.readings);
        let lengths: &[f64] = if from.moi() > 1 { &[1.0, 0.3] } else { &[] };
        let mut attempts = lengths.iter().map(|&length| {
            let next = quadratic.advance(from, length, least, &assay.losses);
            (from.improvement(&next, &expected.readings), next)
        });
        let (fall, subsets) =
            attempts.find(|(fall, _)| *fall > 0.0).unwrap_or_else(|| (0.0, from.clone()));
        let Quadratic { precisions, ln_volume, .. } = quadratic;
        let mut step = Self {
            subsets,
            counts: expected.counts,
            precisions,
            ln_weight: ln_volume,
            gain: 0.5 * fall,
        };
        step.refit_noise(&mut mixture.noise, fall / (expected.squares + 1e-300), assay);
        for (at, part) in mixture.parts.iter_mut().enumerate() {
            part.proportion = step.subsets.strain(at);
            if part.is_faint() {
                step.refit_faintness(part, expected.lost[at], expected.alone[at]);
            }
        }
        step.subsets.set_faintness(mixture.parts.iter().map(|part| part.faintness));
        step
    }

    /// `explained` is the share of the squares that the new proportions took away.
    fn refit_noise(&mut self, noise: &mut Noise, explained: f64, assay: &Assay) {
        let Count { events, exposure } = &mut self.counts.concentration;
        // The proportions use up degrees of freedom.
        *events -= (0.5 * (self.subsets.moi() - 1) as f64).min(0.9 * *events);
        *exposure = (*exposure * (1.0 - explained)).max(*events / MOST_CONCENTRATION);
        // Until the proportions fit, a high c would make every locus an outlier.
        let most = (2.0 * (*events + 2.0) / (*exposure + 1e-300)).min(MOST_CONCENTRATION);
        let (priors, counts) = (assay.samples, self.counts);
        self.refit_rate(&mut noise.concentration, priors.concentration, counts.concentration, most);
        self.refit_rate(&mut noise.false_rate, priors.false_rate, counts.false_rate, f64::MAX);
        self.refit_rate(&mut noise.dropout, priors.dropout, counts.dropout, MOST_DROPOUT);
    }

    fn refit_rate(&mut self, rate: &mut f64, prior: Gamma, count: Count, most: f64) {
        let new = prior.estimate(count).min(most);
        self.ln_weight += prior.ln_weight(*rate, count);
        self.gain += prior.gain(count, *rate, new).max(0.0);
        *rate = new;
    }

    /// Faintness is uniform before any data. `lost` and `seen` count the strain's own alleles.
    fn refit_faintness(&mut self, part: &mut Part, lost: f64, seen: f64) {
        let (old, new) = (part.faintness, (lost + 0.5) / (lost + seen + 1.0));
        self.gain += (lost * (new / old).ln() + seen * ((1.0 - new) / (1.0 - old)).ln()).max(0.0);
        self.ln_weight += 0.5 * (TAU * new * (1.0 - new) / (lost + seen + 2.0)).ln();
        part.faintness = new;
    }
}
