//! The neighbours of a mixture that are worth fitting.

use super::mixture::{Mixture, Source};
use super::{Search, Start};
use crate::joint::likelihood::lanes::Lanes;
use crate::joint::likelihood::prior::{ln_product, Prior};
use crate::joint::likelihood::Detail;
use crate::joint::population::process::{CROSS_NOVELTY, DIVERGENCES};

/// An exchange is fitted if it loses less than this at the present proportions.
const SLACK: f64 = 7.0;

/// Crosses are tried among this many of a strain's nearest relatives.
const MOST_PARENTS: usize = 4;

/// What the sample says of one strain's allele: its posterior over its prior, row by row.
pub fn message(posterior: &[Lanes], prior: &Prior) -> Vec<Lanes> {
    posterior.iter().zip(&prior.rows).map(|(&posterior, &prior)| posterior / prior).collect()
}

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
            sources.sort_by(|a, b| b.0.total_cmp(&a.0));
            let best = sources.first().map_or(0.0, |best| best.0.max(0.0));
            let kept = sources.into_iter().take(3).filter(|&(gain, _)| gain > best - SLACK);
            ranked.extend(
                kept.map(|(gain, source)| (gain, Start::Near(mixture.replace(at, source)))),
            );
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, start)| start).collect()
    }

    /// Each source that part `at` could have instead, with the log score that this would gain.
    fn other_sources(&self, mixture: &Mixture, detail: &Detail, at: usize) -> Vec<(f64, Source)> {
        let (shortlist, peaks, own) = (&self.shortlist, self.peaks, mixture.parts[at].source);
        let message = message(&detail.alleles[at], &shortlist.prior(own));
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
        kin.sort_by(|a, b| b.0.total_cmp(&a.0));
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
            let parent_prior = Prior { rows: detail.alleles[parent].clone(), ..Prior::default() };
            let copied: Vec<Lanes> = parent_prior.means(&message, peaks).collect();
            sources.extend(
                levels().map(|(level, d)| (related(&copied, d), Source::Sibling(parent, level))),
            );
        }
        sources.retain(|&(_, source)| source != own);
        sources.iter_mut().for_each(|(gain, source)| *gain += (chance(*source) / chance(own)).ln());
        sources
    }

    /// Mixtures with a strain more or a strain fewer, or with two strains' proportions swapped.
    pub(super) fn resizes(&self, mixture: &Mixture, detail: &Detail) -> Vec<Start> {
        let mut by_size: Vec<usize> = (0..mixture.moi()).collect();
        by_size
            .sort_by(|&a, &b| mixture.parts[a].proportion.total_cmp(&mixture.parts[b].proportion));
        let mut starts = Vec::new();
        if mixture.moi() > 1 {
            starts.extend(self.dispensable(mixture, detail).map(Start::Far));
        }
        if mixture.moi() < self.max_moi {
            starts.extend(self.additions(mixture, detail, &by_size).into_iter().map(Start::Far));
        }
        if self.setting.assay.is_sized() {
            let unlike = |pair: &&[usize]| {
                let (a, b) = (mixture.parts[pair[0]].source, mixture.parts[pair[1]].source);
                a.is_new() != b.is_new()
            };
            starts.extend(
                by_size.windows(2).filter(unlike).map(|p| Start::Far(mixture.swap(p[0], p[1]))),
            );
        }
        if self.shortlist.allows_faint() {
            starts.extend(self.fadings(mixture, detail).into_iter().map(Start::Near));
        }
        starts
    }

    /// Mixtures with a faint strain more, or with one strain's faintness changed.
    fn fadings(&self, mixture: &Mixture, detail: &Detail) -> Vec<Mixture> {
        let lost = |at: usize| -> f64 {
            self.peaks
                .blocks
                .iter()
                .map(|block| (detail.alleles[at][block.rows.start] * block.used).sum())
                .sum()
        };
        let clear = mixture.parts.iter().filter(|part| !part.is_faint()).count();
        let mut fadings = Vec::new();
        for (at, part) in mixture.parts.iter().enumerate() {
            if part.is_faint() {
                fadings.extend(
                    (part.faintness < 0.4).then(|| mixture.clone().with_faintness(at, 0.0)),
                );
            } else if clear > 1 && (part.source.is_new() || lost(at) > 1.0) {
                fadings.push(mixture.clone().with_faintness(at, 0.4));
            }
        }
        let open = self.open_rows(detail);
        if mixture.moi() < self.max_moi && self.unexplained(&open).0 > 0.5 {
            let shared = self
                .promising(mixture, &open)
                .into_iter()
                .take(1)
                .map(|(_, place)| Source::Shared(place));
            let add = |source| mixture.add(source, 0.1).with_faintness(mixture.moi(), 0.7);
            fadings.extend(shared.chain([Source::New]).map(add));
        }
        fadings
    }

    /// For each row, the chance that it has an allele which no strain explains.
    fn open_rows(&self, detail: &Detail) -> Vec<Lanes> {
        detail
            .unclaimed
            .iter()
            .zip(&self.peaks.rows)
            .map(|(&unclaimed, row)| unclaimed * row.present)
            .collect()
    }

    /// The mixture without each of its least needed strains: those that are alone on the fewest
    /// alleles. The proportion goes to the strain that it most resembles.
    fn dispensable<'m>(
        &self,
        mixture: &'m Mixture,
        detail: &Detail,
    ) -> impl Iterator<Item = Mixture> + 'm {
        let overlap = |a: usize, b: usize| {
            let shared =
                detail.alleles[a].iter().zip(&detail.alleles[b]).map(|(&a, &b)| (a * b).sum());
            shared.sum::<f64>()
        };
        let mut ranked: Vec<(f64, usize, Option<usize>)> = (0..mixture.moi())
            .map(|at| {
                let others = (0..mixture.moi()).filter(|&other| other != at);
                let heir = others.max_by(|&a, &b| overlap(at, a).total_cmp(&overlap(at, b)));
                let Some(nearest) = heir else { return (0.0, at, None) };
                let unlike = 1.0 - overlap(at, nearest) / overlap(at, at);
                (unlike * mixture.parts[at].proportion, at, heir)
            })
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().take(3).map(|(_, at, heir)| mixture.drop(at, heir))
    }

    fn additions(&self, mixture: &Mixture, detail: &Detail, by_size: &[usize]) -> Vec<Mixture> {
        let open = self.open_rows(detail);
        let (count, size) = self.unexplained(&open);
        let ranked = self.promising(mixture, &open).into_iter();
        let shared = ranked
            .take(if mixture.moi() < 5 { 5 } else { 2 })
            .take_while(|&(gain, _)| gain > -2.0)
            .map(|(_, place)| {
                mixture.add(Source::Shared(place), self.ceiling(place).min(size.max(0.05)))
            });
        let mut additions: Vec<Mixture> = shared.collect();
        if count > 0.5 || mixture.moi() < 4 {
            additions.push(mixture.add(Source::New, size));
        }
        if count > 1.3 {
            // A sibling differs from its parent at about as many loci as there are open peaks.
            let level = u8::from(count < 0.25 * self.peaks.sites.len() as f64);
            for &parent in by_size.iter().rev().take(3) {
                let share = size / mixture.parts[parent].proportion;
                if share < 1.2 || parent == by_size[by_size.len() - 1] {
                    additions.push(mixture.split(
                        parent,
                        Source::Sibling(parent, level),
                        share.min(0.92),
                    ));
                }
            }
        }
        if self.setting.assay.is_sized() {
            // Two strains may hide in one that is new, but hardly in one that other samples hold.
            let new = by_size.iter().rev().filter(|&&at| mixture.parts[at].source.is_new());
            let mixed = |&&at: &&usize| mixture.moi() > 1 && mixture.parts[at].proportion > 0.06;
            additions
                .extend(new.filter(mixed).take(3).map(|&at| mixture.split(at, Source::New, 0.35)));
        }
        additions
    }

    /// How many peaks are `open`, and their typical size. With none, the size is a faint strain's.
    fn unexplained(&self, open: &[Lanes]) -> (f64, f64) {
        let mut peaks = vec![(0.03, 0.1)];
        for (site, block, lane) in self.peaks.lanes() {
            let rows = &open[self.peaks.blocks[block].rows.start + 1..];
            let sized =
                self.peaks.laid(site).iter().zip(rows).map(|(peak, open)| {
                    (peak.corrected, open[lane] * (1.0 - 0.5 * peak.suspicion))
                });
            peaks.extend(sized.filter(|&(_, chance)| chance > 0.01));
        }
        peaks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count: f64 = peaks.iter().map(|(_, chance)| chance).sum();
        let mut below = 0.0;
        let median = peaks.iter().find(|(_, chance)| {
            below += chance;
            below >= 0.5 * count
        });
        (count, median.map_or(0.03, |&(size, _)| size.min(0.9)))
    }
}
