//! Moves that take one strain of a mixture from another source.

use super::mixture::{Mixture, Source};
use super::{Search, Start};
use crate::joint::likelihood::detail::Detail;
use crate::joint::likelihood::lanes::Lanes;
use crate::joint::likelihood::prior::{ln_product, Prior};
use crate::joint::population::process::{CROSS_NOVELTY, DIVERGENCES};
use crate::order::Order;

/// An exchange is fitted if it loses less than this at the present proportions.
const SLACK: f64 = 7.0;

/// Crosses are tried among this many of a strain's nearest relatives.
const MOST_PARENTS: usize = 4;

fn levels() -> impl Iterator<Item = (u8, f64)> {
    (0..).zip(DIVERGENCES)
}

impl Search<'_> {
    /// Mixtures with one strain from another source, the most promising first. A strain's message
    /// gives the score of every such exchange at once, but for refitting the proportions.
    pub(super) fn exchanges(&self, mixture: &Mixture, detail: &Detail) -> Vec<Start> {
        let mut ranked = Vec::new();
        for at in 0..mixture.moi() {
            let mut sources = self.other_sources(mixture, detail, at);
            sources.sort_falling(|item| item.0);
            let best = sources.first().map_or(0.0, |best| best.0.max(0.0));
            let kept = sources.into_iter().take(3).filter(|&(gain, _)| gain > best - SLACK);
            ranked.extend(
                kept.map(|(gain, source)| (gain, Start::Near(mixture.replace(at, source)))),
            );
        }
        ranked.sort_falling(|item| item.0);
        ranked.into_iter().map(|(_, start)| start).collect()
    }

    /// Each source that part `at` could have instead, with the log score that this would gain.
    fn other_sources(&self, mixture: &Mixture, detail: &Detail, at: usize) -> Vec<(f64, Source)> {
        let (shortlist, peaks, own) = (&self.shortlist, self.peaks, mixture.parts[at].source);
        let message = shortlist.prior(own).message(detail.alleles(at));
        let chance = |source| shortlist.chance(source, mixture.moi());
        let fresh: Vec<Lanes> = shortlist.fresh.means(&message, peaks).collect();
        let related = |copied: &[Lanes], divergence: f64| {
            let blend =
                copied.iter().zip(&fresh).map(|(&a, &b)| a * (1.0 - divergence) + b * divergence);
            ln_product(blend, peaks)
        };
        let mut sources = vec![(ln_product(fresh.iter().copied(), peaks), Source::New)];
        let (mut copied, mut kin) = (Vec::with_capacity(fresh.len()), Vec::new());
        for (place, candidate) in shortlist.candidates.iter().enumerate() {
            copied.clear();
            copied.extend(candidate.prior.means(&message, peaks));
            let free = own == Source::Shared(place) || !mixture.holds(Source::Shared(place));
            if free {
                sources.push((related(&copied, 0.0), Source::Shared(place)));
            }
            // A strain that is not even a distant relative is no close one, and no parent.
            let distant = related(&copied, DIVERGENCES[0]);
            if distant > sources[0].0 {
                kin.push((distant, place, copied.clone()));
                if free {
                    sources.extend(
                        levels().map(|(level, d)| {
                            (related(&copied, d), Source::Relative(place, level))
                        }),
                    );
                }
            }
        }
        kin.sort_falling(|item| item.0);
        for (rank, (_, a, from_a)) in kin.iter().enumerate().take(MOST_PARENTS) {
            for (_, b, from_b) in &kin[..rank] {
                let copied: Vec<Lanes> =
                    from_a.iter().zip(from_b).map(|(&a, &b)| (a + b) * 0.5).collect();
                sources
                    .push((related(&copied, CROSS_NOVELTY), Source::Cross(*a.min(b), *a.max(b))));
            }
        }
        let parents = (0..mixture.moi()).filter(|&parent| {
            parent != at && !matches!(mixture.parts[parent].source, Source::Sibling(..))
        });
        for parent in parents
            .filter(|&p| p < at || own != Source::New || mixture.parts[p].source != Source::New)
        {
            let parent_prior = Prior { rows: detail.alleles(parent).to_vec(), ..Prior::default() };
            let copied: Vec<Lanes> = parent_prior.means(&message, peaks).collect();
            sources.extend(
                levels().map(|(level, d)| (related(&copied, d), Source::Sibling(parent, level))),
            );
        }
        sources.retain(|&(_, source)| source != own);
        sources.iter_mut().for_each(|(gain, source)| *gain += (chance(*source) / chance(own)).ln());
        sources
    }
}
