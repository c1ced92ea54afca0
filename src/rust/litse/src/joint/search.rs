//! The search for which strains one sample holds: a climb over sets of strains, which remembers
//! every set that it scored.

mod exchanges;
pub mod mixture;
mod proportions;
mod resizes;
pub mod score;
pub mod shortlist;
mod starts;
mod step;

use monitor::{Monitor, Stopped};

use self::mixture::{Mixture, Part};
use self::score::{Scored, MARGIN};
use self::shortlist::Shortlist;
use super::likelihood::detail::Detail;
use super::likelihood::lanes::Lanes;
use super::likelihood::model::Model;
use super::likelihood::peaks::Peaks;
use super::likelihood::Workspace;
use crate::order::Order;

/// A climb ends after this many moves.
const MOST_MOVES: usize = 16;

/// EM starts from no higher a concentration than this where the proportions are only a guess.
pub const LOOSE_CONCENTRATION: f64 = 100.0;

/// A mixture to run EM from.
enum Start {
    /// Its proportions should be about right.
    Near(Mixture),
    Far(Mixture),
}

/// How hard to look.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Refit the last answer and try exchanges; go further only if one wins.
    Check,
    /// Try every kind of move from the last answer.
    Climb,
    /// Start afresh as well.
    Restart,
}

pub struct Search<'a> {
    pub peaks: &'a Peaks,
    pub model: &'a Model<'a>,
    pub shortlist: Shortlist<'a>,
    pub monitor: &'a Monitor,
    pub work: &'a mut Workspace,
    /// Every distinct set scored so far, each with its parts in canonical order.
    pub visited: Vec<(Scored, Vec<Part>)>,
}

impl Search<'_> {
    /// Searches, and returns the posterior at each locus under the best set.
    pub fn run(&mut self, last: Option<Mixture>, effort: Effort) -> Result<Detail, Stopped> {
        let first = last.map_or_else(|| Start::Far(self.cover(0)), Start::Near);
        self.visit(first, f64::MIN)?;
        let mut top = self.climb(0, effort)?;
        if effort > Effort::Check && self.is_unsure(&top.1, effort) {
            let mut starts: Vec<Mixture> =
                (0..if self.is_ambiguous() { 4 } else { 1 }).map(|skip| self.cover(skip)).collect();
            starts.extend((0..2).map(|nth| self.all_new(nth)));
            let (mut bar, mut best) = (f64::MIN, None);
            for start in starts {
                if let Some(found) = self.visit(Start::Far(start), bar)? {
                    if self.visited[found].0.score > bar {
                        (bar, best) = (self.visited[found].0.score, Some(found));
                    }
                }
            }
            if let Some(best) = best {
                top = self.climb(best, Effort::Climb)?;
            }
        }
        while top.0 != self.best() {
            top = self.climb(self.best(), Effort::Check)?;
        }
        Ok(top.1)
    }

    /// The place of the best set among those visited.
    pub fn best(&self) -> usize {
        let places = (0..self.visited.len()).rev();
        places
            .max_by(|&a, &b| self.visited[a].0.score.total_cmp(&self.visited[b].0.score))
            .unwrap_or(0)
    }

    /// The visited sets that have any weight, the best first, with their posterior probabilities.
    pub fn posterior(&self) -> Vec<(f64, &Scored)> {
        let best = self.visited[self.best()].0.score;
        let close =
            self.visited.iter().map(|(set, _)| set).filter(|set| set.score >= best - 2.0 * MARGIN);
        let mut sets: Vec<_> = close.map(|set| ((set.score - best).exp(), set)).collect();
        sets.sort_falling(|item| item.1.score);
        let total: f64 = sets.iter().map(|(weight, _)| weight).sum();
        sets.into_iter().map(|(weight, set)| (weight / total, set)).collect()
    }

    /// The posterior of MOI 1, 2, and so on, from that of the sets.
    pub fn moi(&self, sets: &[(f64, &Scored)]) -> Vec<f64> {
        let mut moi = vec![0.0; self.model.max_moi];
        sets.iter().for_each(|(chance, set)| moi[set.mixture.moi() - 1] += chance);
        moi
    }

    pub fn detail(&mut self, mixture: &Mixture) -> Detail {
        self.with_likelihood(mixture, |likelihood, at| likelihood.detail(&at, mixture.noise))
    }

    /// Whether a better answer might lie far from the best one: it has new strains, or leaves
    /// several loci unexplained.
    fn is_unsure(&self, detail: &Detail, effort: Effort) -> bool {
        let best = &self.visited[self.best()].0;
        let outliers =
            detail.outlier.iter().zip(&self.peaks.blocks).map(|(&p, b)| (p * b.used).sum());
        let odd =
            outliers.sum::<f64>() + best.counts.false_rate.events + best.counts.dropout.events;
        let loose =
            best.mixture.noise.concentration < 0.4 * self.model.assay.samples.concentration.mean;
        let mixed = self.peaks.sites[0].laid > 1;
        mixed
            && ((effort == Effort::Restart && best.mixture.has_new())
                || self.is_ambiguous()
                || loose
                || odd > 1.5 + 0.06 * self.peaks.sites.len() as f64)
    }

    /// Whether several strains outside the best set fit the sample's alleles too.
    fn is_ambiguous(&self) -> bool {
        let best = &self.visited[self.best()].0.mixture;
        let others = self.promising(best, &vec![Lanes::ZERO; self.peaks.rows.len()]);
        best.moi() < 5 && others.get(2).is_some_and(|&(gain, _)| gain > 0.0)
    }

    /// Moves from a visited set to better neighbours until there is none.
    fn climb(&mut self, mut at: usize, mut effort: Effort) -> Result<(usize, Detail), Stopped> {
        let mut widened = false;
        for _ in 0..MOST_MOVES {
            let mixture = self.visited[at].0.mixture.clone();
            let detail = self.detail(&mixture);
            if self.shortlist.crowded && !widened {
                // What the proportions say of a new strain finds its match where presence cannot.
                for new in (0..mixture.moi()).filter(|&part| mixture.parts[part].source.is_new()) {
                    self.shortlist.extend(detail.alleles(new), self.peaks, self.model);
                    widened = true;
                }
            }
            let mut next = self.first_better(self.exchanges(&mixture, &detail), at)?;
            if next.is_none() && effort > Effort::Check {
                next = self.first_better(self.resizes(&mixture, &detail), at)?;
            }
            let Some(next) = next else { return Ok((at, detail)) };
            (at, effort) = (next, Effort::Climb);
        }
        Ok((at, self.detail(&self.visited[at].0.mixture.clone())))
    }

    fn first_better(&mut self, starts: Vec<Start>, than: usize) -> Result<Option<usize>, Stopped> {
        let bar = self.visited[than].0.score;
        for start in starts {
            let found = self.visit(start, bar)?;
            if found.is_some_and(|found| self.visited[found].0.score > bar + 0.1) {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Scores a start and returns its place among the visited, unless it brought nothing new.
    fn visit(&mut self, start: Start, bar: f64) -> Result<Option<usize>, Stopped> {
        let (Start::Near(mixture) | Start::Far(mixture)) = &start;
        if self.place(&mixture.canonical()).is_some() {
            return Ok(None);
        }
        let mixture = match start {
            Start::Near(mixture) => mixture,
            Start::Far(mut mixture) => {
                mixture.noise.concentration = mixture.noise.concentration.min(LOOSE_CONCENTRATION);
                mixture
            }
        };
        let scored = self.score(mixture, bar)?;
        let parts = scored.mixture.canonical();
        match self.place(&parts) {
            Some(old) if self.visited[old].0.score + 0.1 > scored.score => Ok(None),
            Some(old) => {
                self.visited[old] = (scored, parts);
                Ok(Some(old))
            }
            None => {
                self.visited.push((scored, parts));
                Ok(Some(self.visited.len() - 1))
            }
        }
    }

    /// The visited set with these strains at about these proportions.
    fn place(&self, parts: &[Part]) -> Option<usize> {
        self.visited.iter().position(|(set, old)| {
            let pairs = || old.iter().zip(parts);
            let same = old.len() == parts.len()
                && pairs().all(|(a, b)| (a.source, a.is_faint()) == (b.source, b.is_faint()));
            // About the information that the readings hold on a proportion's root.
            let precision =
                set.mixture.noise.concentration.min(1e4) * self.peaks.sites.len() as f64;
            let gap = |(a, b): (&Part, &Part)| (a.proportion.sqrt() - b.proportion.sqrt()).powi(2);
            same && (!self.model.assay.is_sized()
                || pairs().map(gap).sum::<f64>() * precision < 12.0)
        })
    }
}
