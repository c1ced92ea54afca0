//! The score of a set of strains: its prior, times its likelihood at the best proportions and
//! noise, times the width of that peak (Laplace's method).

use std::f64::consts::TAU;

use monitor::Stopped;

use super::mixture::{Mixture, Part, Source};
use super::proportions::{Quadratic, Vector};
use super::Search;
use crate::joint::assay::scale::Scale;
use crate::joint::assay::shrink::{Count, Gamma};
use crate::joint::assay::{Assay, Noise, MOST_CONCENTRATION};
use crate::joint::likelihood::subsets::Subsets;
use crate::joint::likelihood::{Expectation, Likelihood, Member};
use crate::joint::population::process::DIVERGENCES;

const MOST_STEPS: usize = 20;

/// EM stops when a step gains less than this, for each 25 loci.
const TOLERANCE: f64 = 0.05;

/// A strain that lacks more of its large alleles than this is another strain.
const MOST_DROPOUT: f64 = 0.05;

/// A set that cannot come within this of the best log score has no weight to speak of.
pub const MARGIN: f64 = 7.0;

/// A set of strains at its best proportions and noise.
#[derive(Debug, Clone)]
pub struct Scored {
    pub mixture: Mixture,
    pub score: f64,
    /// The part of the score that asks for the haplotypes to differ.
    pub ln_distinct: f64,
    /// The log of the number of orders of its new strains that cannot be told apart.
    pub ln_symmetry: f64,
    pub counts: Noise<Count>,
    /// For each strain, the number of loci where it was lost.
    pub lost: Vector,
}

impl Search<'_> {
    /// Calls `body` with the likelihood of a mixture's strains, and its subsets' signals.
    pub fn with_likelihood<T>(
        &mut self,
        mixture: &Mixture,
        body: impl FnOnce(&mut Likelihood, Subsets) -> T,
    ) -> T {
        let priors: Vec<_> =
            mixture.parts.iter().map(|part| self.shortlist.prior(part.source)).collect();
        let sibling = |part: &Part| match part.source {
            Source::Sibling(parent, level) => Some((parent, DIVERGENCES[usize::from(level)])),
            _ => None,
        };
        let members: Vec<Member> = (mixture.parts.iter().zip(&priors))
            .map(|(part, prior)| Member { prior, sibling: sibling(part) })
            .collect();
        let assay = self.setting.assay;
        let subsets = subsets(&mixture.parts, self.peaks.scale, assay);
        body(
            &mut Likelihood::new(self.peaks, &members, assay.samples.false_rate.mean, self.work),
            subsets,
        )
    }

    /// Runs EM from `mixture`, and gives up early if it cannot come near the score `bar`.
    pub(super) fn score(&mut self, mut mixture: Mixture, bar: f64) -> Result<Scored, Stopped> {
        let (assay, monitor, ln_prior) =
            (self.setting.assay, self.monitor, self.shortlist.ln_prior(&mixture));
        // A strain counts only if the assay could see it.
        let least = (0.5 * self.peaks.floor.proportion).clamp(1e-7, 0.5 / mixture.moi() as f64);
        let tolerance = TOLERANCE * (self.peaks.sites.len() as f64 / 25.0).max(1.0);
        let rest = 1.0 - least * mixture.moi() as f64;
        if !assay.is_sized() || mixture.parts.iter().any(|part| part.proportion < 0.99 * least) {
            let even = 1.0 / mixture.moi() as f64;
            let raise = |share: f64| if assay.is_sized() { least + rest * share } else { even };
            mixture.parts.iter_mut().for_each(|part| part.proportion = raise(part.proportion));
        }

        self.with_likelihood(&mixture.clone(), |likelihood, mut subsets| {
            let mut steps = 0;
            loop {
                monitor.check()?;
                let expected = likelihood.expect(&subsets, mixture.noise);
                let mut step = Step::new(&expected, &subsets, mixture.noise, assay, least);
                let (ln_width, gain) = refit_faintness(&mut mixture.parts, &expected);
                (step.ln_weight, step.gain) = (step.ln_weight + ln_width, step.gain + gain);
                step.subsets =
                    step.subsets.with_faintness(mixture.parts.iter().map(|part| part.faintness));
                let ln_symmetry = ln_symmetry(&mixture, &step.subsets, &step.quadratic.precisions);
                let score =
                    ln_prior + expected.ln_likelihood + step.ln_weight + step.gain - ln_symmetry;
                (subsets, mixture.noise, steps) = (step.subsets, step.noise, steps + 1);
                let hopeless = score + step.gain * HOPE < bar - MARGIN;
                if step.gain < tolerance || hopeless || steps == MOST_STEPS {
                    (0..mixture.moi())
                        .for_each(|at| mixture.parts[at].proportion = subsets.strain(at));
                    // The MOI counts distinct haplotypes.
                    let close = score > bar - MARGIN;
                    let distinct =
                        if close { likelihood.ln_distinct(&subsets, mixture.noise) } else { 0.0 };
                    let (counts, lost) = (step.counts, expected.lost);
                    return Ok(Scored {
                        mixture,
                        score: score + distinct,
                        ln_distinct: distinct,
                        ln_symmetry,
                        counts,
                        lost,
                    });
                }
            }
        })
    }
}

pub fn subsets(parts: &[Part], scale: Scale, assay: &Assay) -> Subsets {
    Subsets::new(parts.iter().map(|part| part.proportion), scale, &assay.losses)
        .with_faintness(parts.iter().map(|part| part.faintness))
}

/// The M step for the faint strains, whose faintness is uniform before any data. Returns the log
/// width of its posterior, and what the step gains.
fn refit_faintness(parts: &mut [Part], expected: &Expectation) -> (f64, f64) {
    let (mut ln_width, mut gain) = (0.0, 0.0);
    for (at, part) in parts.iter_mut().enumerate().filter(|(_, part)| part.is_faint()) {
        let (lost, seen) = (expected.lost[at], expected.alone[at]);
        let (old, new) = (part.faintness, (lost + 0.5) / (lost + seen + 1.0));
        gain += (lost * (new / old).ln() + seen * ((1.0 - new) / (1.0 - old)).ln()).max(0.0);
        ln_width += 0.5 * (TAU * new * (1.0 - new) / (lost + seen + 2.0)).ln();
        part.faintness = new;
    }
    (ln_width, gain)
}

/// How many more steps like the last EM may still gain.
const HOPE: f64 = 2.0;

/// One M step.
struct Step {
    subsets: Subsets,
    noise: Noise,
    counts: Noise<Count>,
    quadratic: Quadratic,
    /// The log prior and width of the parameters before the step.
    ln_weight: f64,
    /// The least by which the step raises the log posterior.
    gain: f64,
}

impl Step {
    fn new(
        expected: &Expectation,
        from: &Subsets,
        noise: Noise,
        assay: &Assay,
        least: f64,
    ) -> Self {
        let quadratic = Quadratic::new(from, &expected.readings);
        let attempts = [1.0, 0.3].into_iter().map(|length| {
            let next = quadratic.advance(from, length, least, &assay.losses);
            (from.improvement(&next, &expected.readings), next)
        });
        let moved = attempts.take(2 * usize::from(from.moi() > 1)).find(|(fall, _)| *fall > 0.0);
        let (fall, subsets) = moved.unwrap_or_else(|| (0.0, from.clone()));

        let mut counts = expected.counts;
        // The proportions use up degrees of freedom, and leave fewer squares.
        let scatter = &mut counts.concentration;
        scatter.events -= (0.5 * (from.moi() - 1) as f64).min(0.9 * scatter.events);
        scatter.exposure *= 1.0 - (fall / (expected.squares + 1e-300)).min(1.0);
        scatter.exposure = scatter.exposure.max(scatter.events / MOST_CONCENTRATION);
        // Until the proportions fit, a high c would make every locus an outlier.
        let most =
            (2.0 * (scatter.events + 2.0) / (scatter.exposure + 1e-300)).min(MOST_CONCENTRATION);

        let (mut ln_weight, mut gain) = (quadratic.ln_volume, 0.5 * fall);
        let mut update = |prior: Gamma, count: Count, old: f64, most: f64| {
            let new = prior.estimate(count).min(most);
            ln_weight += prior.ln_weight(old, count);
            gain += prior.gain(count, old, new).max(0.0);
            new
        };
        let noise = Noise {
            concentration: update(
                assay.samples.concentration,
                counts.concentration,
                noise.concentration,
                most,
            ),
            false_rate: update(
                assay.samples.false_rate,
                counts.false_rate,
                noise.false_rate,
                f64::MAX,
            ),
            dropout: update(assay.samples.dropout, counts.dropout, noise.dropout, MOST_DROPOUT),
        };
        Self { subsets, noise, counts, quadratic, ln_weight, gain }
    }
}

/// New strains have no names, so those with proportions too close to tell apart would be counted
/// once for each order. This is the log of that number.
fn ln_symmetry(mixture: &Mixture, subsets: &Subsets, precisions: &Vector) -> f64 {
    let new = || (0..mixture.moi()).filter(|&at| mixture.parts[at].source == Source::New);
    let overlap = |a: usize, b: usize| {
        if mixture.parts[a].is_faint() != mixture.parts[b].is_faint() {
            return 0.0;
        }
        let gap = subsets.strain(a) - subsets.strain(b);
        (-0.5 * gap * gap / (1.0 / precisions[a] + 1.0 / precisions[b])).exp()
    };
    let orders = |a: usize| 1.0 + new().take_while(|&b| b < a).map(|b| overlap(a, b)).sum::<f64>();
    new().map(orders).product::<f64>().ln()
}
