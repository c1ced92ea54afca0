//! The score of a set of strains: its prior, times its likelihood at the best proportions and
//! noise, times the width of that peak (Laplace's method).

use monitor::Stopped;

use super::mixture::{subsets, Mixture, Part, Source};
use super::proportions::Vector;
use super::step::Step;
use super::Search;
use crate::joint::assay::shrink::Count;
use crate::joint::assay::Noise;
use crate::joint::likelihood::subsets::Subsets;
use crate::joint::likelihood::{Likelihood, Member};

const MOST_STEPS: usize = 20;

/// EM stops when a step gains less than this, for each 25 loci.
const TOLERANCE: f64 = 0.05;

/// How many more steps like the last one EM may still gain.
const HOPE: f64 = 2.0;

/// What each trace strain takes off the log score: more than any evidence for it.
const RULED_OUT: f64 = 1e5;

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
    /// Calls `body` with the likelihood of a mixture's strains, and their subsets.
    pub fn with_likelihood<T>(
        &mut self,
        mixture: &Mixture,
        body: impl FnOnce(&mut Likelihood, Subsets) -> T,
    ) -> T {
        let priors: Vec<_> =
            mixture.parts.iter().map(|part| self.shortlist.prior(part.source)).collect();
        let sibling = |part: &Part| match part.source {
            Source::Sibling(parent, _) => Some((parent, part.source.divergence())),
            _ => None,
        };
        let members: Vec<Member> = (mixture.parts.iter().zip(&priors))
            .map(|(part, prior)| Member { prior, sibling: sibling(part) })
            .collect();
        let assay = self.model.assay;
        let subsets = subsets(&mixture.parts, self.peaks.scale, assay);
        body(&mut Likelihood::new(self.peaks, &members, assay, self.work), subsets)
    }

    /// Runs EM from `mixture`, and gives up early if it cannot come near the score `bar`.
    pub(super) fn score(&mut self, mut mixture: Mixture, bar: f64) -> Result<Scored, Stopped> {
        let (assay, monitor) = (self.model.assay, self.monitor);
        let ln_prior = self.shortlist.ln_prior(&mixture);
        let tolerance = TOLERANCE * (self.peaks.sites.len() as f64 / 25.0).max(1.0);
        // A strain counts only if the assay could see it. Without sizes, all are taken as even.
        let even = 1.0 / mixture.moi() as f64;
        let least = (0.5 * self.peaks.floor.proportion).clamp(1e-7, 0.5 * even);
        mixture.raise_to(if assay.is_sized() { least } else { even });
        self.with_likelihood(&mixture.clone(), |likelihood, mut subsets| {
            let mut steps = 0;
            loop {
                monitor.check()?;
                let expected = likelihood.expect(&subsets, mixture.noise);
                let Step { subsets: next, counts, precisions, ln_weight, gain } =
                    Step::take(&mut mixture, &subsets, &expected, assay, least);
                (subsets, steps) = (next, steps + 1);
                let ln_symmetry = ln_symmetry(&mixture, &precisions);
                let traces =
                    mixture.parts.iter().filter(|part| part.proportion < assay.trace()).count();
                let score = ln_prior + expected.ln_likelihood + ln_weight + gain
                    - ln_symmetry
                    - RULED_OUT * traces as f64;
                if gain < tolerance || score + HOPE * gain < bar - MARGIN || steps == MOST_STEPS {
                    // The MOI counts distinct haplotypes.
                    let close = score > bar - MARGIN;
                    let ln_distinct =
                        if close { likelihood.ln_distinct(&subsets, mixture.noise) } else { 0.0 };
                    let (score, lost) = (score + ln_distinct, expected.lost);
                    return Ok(Scored { mixture, score, ln_distinct, ln_symmetry, counts, lost });
                }
            }
        })
    }
}

/// New strains have no names, so those with proportions too close to tell apart would be counted
/// once for each order. This is the log of that number.
fn ln_symmetry(mixture: &Mixture, precisions: &Vector) -> f64 {
    let new = || (0..mixture.moi()).filter(|&at| mixture.parts[at].source == Source::New);
    let overlap = |a: usize, b: usize| {
        if mixture.parts[a].is_faint() != mixture.parts[b].is_faint() {
            return 0.0;
        }
        let gap = mixture.parts[a].proportion - mixture.parts[b].proportion;
        (-0.5 * gap * gap / (1.0 / precisions[a] + 1.0 / precisions[b])).exp()
    };
    let orders = |a: usize| 1.0 + new().take_while(|&b| b < a).map(|b| overlap(a, b)).sum::<f64>();
    new().map(orders).product::<f64>().ln()
}
