//! Moves that change how many strains a mixture has, or how much there is of each.

use super::mixture::{Mixture, Source};
use super::{Search, Start};
use crate::joint::likelihood::detail::Detail;
use crate::joint::likelihood::lanes::Lanes;
use crate::joint::likelihood::peaks::Block;
use crate::order::Order;

impl Search<'_> {
    /// Mixtures with a strain more or a strain fewer, or with two strains' proportions swapped.
    pub(super) fn resizes(&self, mixture: &Mixture, detail: &Detail) -> Vec<Start> {
        let by_size = mixture.by_size();
        let mut starts = Vec::new();
        if mixture.moi() > 1 {
            starts.extend(self.dispensable(mixture, detail).map(Start::Far));
        }
        if mixture.moi() < self.model.max_moi {
            starts.extend(self.additions(mixture, detail, &by_size).into_iter().map(Start::Far));
        }
        if self.model.assay.is_sized() {
            let unlike = |pair: &&[usize]| {
                let (a, b) = (mixture.parts[pair[0]].source, mixture.parts[pair[1]].source);
                a.is_new() != b.is_new()
            };
            starts.extend(
                by_size.windows(2).filter(unlike).map(|p| Start::Far(mixture.swap(p[0], p[1]))),
            );
        }
        starts.extend(self.crossings(mixture, detail).into_iter().map(Start::Far));
        if self.shortlist.allows_faint() {
            starts.extend(self.fadings(mixture, detail).into_iter().map(Start::Near));
        }
        starts
    }

    /// The number of loci where a part is on an unseen allele.
    fn lost(&self, detail: &Detail, at: usize) -> f64 {
        let unseen = |block: &Block| (detail.alleles(at)[block.rows.start] * block.used).sum();
        self.peaks.blocks.iter().map(unseen).sum()
    }

    /// A shared strain that lost many alleles may instead be a larger cross of itself with a strain
    /// beside it, whose alleles it has at those loci.
    fn crossings(&self, mixture: &Mixture, detail: &Detail) -> Vec<Mixture> {
        let shared = || {
            let place = |at: usize| match mixture.parts[at].source {
                Source::Shared(place) => Some((at, place)),
                _ => None,
            };
            mixture.by_size().into_iter().rev().filter_map(place)
        };
        let many = 2.0 + 0.1 * self.peaks.sites.len() as f64;
        let mut crossings = Vec::new();
        for (at, own) in shared()
            .filter(|&(at, _)| self.shortlist.allows_kin() && self.lost(detail, at) > many)
            .take(2)
        {
            for (_, other) in shared().filter(|&(beside, _)| beside != at).take(2) {
                let mut crossed =
                    mixture.replace(at, Source::Cross(own.min(other), own.max(other)));
                crossed.parts[at].proportion *= 1.7;
                crossed.normalise();
                crossings.push(crossed);
            }
        }
        crossings
    }

    /// Mixtures with a faint strain more, or with one strain's faintness changed.
    fn fadings(&self, mixture: &Mixture, detail: &Detail) -> Vec<Mixture> {
        let clear = mixture.parts.iter().filter(|part| !part.is_faint()).count();
        let mut fadings = Vec::new();
        for (at, part) in mixture.parts.iter().enumerate() {
            if part.is_faint() {
                fadings.extend(
                    (part.faintness < 0.4).then(|| mixture.clone().with_faintness(at, 0.0)),
                );
            } else if clear > 1 && (part.source.is_new() || self.lost(detail, at) > 1.0) {
                fadings.push(mixture.clone().with_faintness(at, 0.4));
            }
        }
        let open = self.open_rows(detail);
        if mixture.moi() < self.model.max_moi && self.unexplained(&open).0 > 0.5 {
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
                detail.alleles(a).iter().zip(detail.alleles(b)).map(|(&a, &b)| (a * b).sum());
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
        ranked.sort_rising(|item| item.0);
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
        if self.model.assay.is_sized() {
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
            let seen = self.peaks.seen(open, site, block, lane);
            let sized =
                seen.map(|(peak, open)| (peak.corrected, open * (1.0 - 0.5 * peak.suspicion)));
            peaks.extend(sized.filter(|&(_, chance)| chance > 0.01));
        }
        peaks.sort_rising(|item| item.0);
        let count: f64 = peaks.iter().map(|(_, chance)| chance).sum();
        let mut below = 0.0;
        let median = peaks.iter().find(|(_, chance)| {
            below += chance;
            below >= 0.5 * count
        });
        (count, median.map_or(0.03, |&(size, _)| size.min(0.9)))
    }
}
