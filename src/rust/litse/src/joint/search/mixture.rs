//! A guess at what a sample holds.

use crate::joint::assay::scale::Scale;
use crate::joint::assay::{Assay, Noise};
use crate::joint::likelihood::subsets::Subsets;
use crate::joint::population::process::{CROSS_NOVELTY, DIVERGENCES};
use crate::order::Order;

/// Where a strain of the sample comes from. A `usize` is a place in the shortlist, but for a
/// sibling's; a `u8` is a place in [`DIVERGENCES`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// Other samples hold it, or the user gave it.
    Shared(usize),
    New,
    /// New, and related to a strain of other samples.
    Relative(usize, u8),
    /// New, and a cross of two strains of other samples.
    Cross(usize, usize),
    /// New, and related to an earlier part of the same mixture.
    Sibling(usize, u8),
}

impl Source {
    /// The share of its loci that it draws afresh, and does not copy.
    pub fn divergence(self) -> f64 {
        match self {
            Self::Shared(_) => 0.0,
            Self::New => 1.0,
            Self::Cross(..) => CROSS_NOVELTY,
            Self::Relative(_, level) | Self::Sibling(_, level) => DIVERGENCES[usize::from(level)],
        }
    }

    pub fn is_new(self) -> bool {
        !matches!(self, Self::Shared(_))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Part {
    pub source: Source,
    pub proportion: f64,
    /// Where readings have no sizes, this stands in for a small proportion: the chance that an allele
    /// which no other strain has goes unseen. It is 0 for a strain that is seen clearly.
    pub faintness: f64,
}

impl Part {
    pub fn new(source: Source, proportion: f64) -> Self {
        Self { source, proportion, faintness: 0.0 }
    }

    pub fn is_faint(&self) -> bool {
        self.faintness > 0.0
    }
}

pub fn subsets(parts: &[Part], scale: Scale, assay: &Assay) -> Subsets {
    let mut subsets = Subsets::new(parts.iter().map(|part| part.proportion), scale, &assay.losses);
    subsets.set_faintness(parts.iter().map(|part| part.faintness));
    subsets
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mixture {
    pub parts: Vec<Part>,
    pub noise: Noise,
}

impl Mixture {
    pub fn moi(&self) -> usize {
        self.parts.len()
    }

    pub fn holds(&self, source: Source) -> bool {
        self.parts.iter().any(|part| part.source == source)
    }

    pub fn has_new(&self) -> bool {
        self.parts.iter().any(|part| part.source.is_new())
    }

    /// Whether both have as many strains, and the same shared ones, leaving aside mere traces.
    pub fn shares_like(&self, other: &Self) -> bool {
        let sources = |mixture: &Self| {
            let parts = mixture.parts.iter().filter(|part| part.proportion > 0.02);
            let mut sources: Vec<_> =
                parts.map(|part| (!part.source.is_new()).then_some(part.source)).collect();
            sources.sort_unstable();
            sources
        };
        sources(self) == sources(other)
    }

    /// The places of the parts, the smallest first.
    pub fn by_size(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.moi()).rev().collect();
        order.sort_rising(|&at| self.parts[at].proportion);
        order
    }

    /// With the parts that are the same shared strain made one.
    pub fn without_repeats(mut self) -> Self {
        for at in (0..self.moi()).rev() {
            let same = |part: &Part| !part.source.is_new() && part.source == self.parts[at].source;
            if let Some(twin) = self.parts[..at].iter().position(same) {
                self = self.drop(at, Some(twin));
            }
        }
        self
    }

    /// Evens out the proportions, if need be, so that none is under `least`.
    pub fn raise_to(&mut self, least: f64) {
        if self.parts.iter().any(|part| part.proportion < 0.99 * least) {
            let rest = 1.0 - least * self.moi() as f64;
            self.parts.iter_mut().for_each(|part| part.proportion = least + rest * part.proportion);
        }
    }

    /// With part `at` from another source. A sibling moves to the end, after its parent.
    pub fn replace(&self, at: usize, source: Source) -> Self {
        let mut next = self.clone();
        match source {
            Source::Sibling(parent, divergence) if parent > at => {
                next.remove(at);
                let source = Source::Sibling(parent - 1, divergence);
                next.parts.push(Part { source, ..self.parts[at] });
            }
            _ => next.parts[at].source = source,
        }
        next
    }

    pub fn add(&self, source: Source, proportion: f64) -> Self {
        let mut next = self.clone();
        next.parts.iter_mut().for_each(|part| part.proportion *= 1.0 - proportion);
        next.parts.push(Part::new(source, proportion));
        next
    }

    /// With a `share` of part `at` given to another strain.
    pub fn split(&self, at: usize, source: Source, share: f64) -> Self {
        let mut next = self.clone();
        next.parts[at].proportion *= 1.0 - share;
        next.parts.push(Part::new(source, share * self.parts[at].proportion));
        next
    }

    /// Without part `at`, whose proportion goes to `heir`, or else to all the others.
    pub fn drop(&self, at: usize, heir: Option<usize>) -> Self {
        let mut next = self.clone();
        if let Some(heir) = heir {
            next.parts[heir].proportion += self.parts[at].proportion;
        }
        next.remove(at);
        next.normalise();
        next
    }

    pub fn with_faintness(mut self, at: usize, faintness: f64) -> Self {
        self.parts[at].faintness = faintness;
        self
    }

    pub fn swap(&self, a: usize, b: usize) -> Self {
        let mut next = self.clone();
        next.parts[a].proportion = self.parts[b].proportion;
        next.parts[b].proportion = self.parts[a].proportion;
        next
    }

    pub fn normalise(&mut self) {
        let total: f64 = self.parts.iter().map(|part| part.proportion).sum();
        self.parts.iter_mut().for_each(|part| part.proportion /= total);
    }

    /// The parts in an order that two equal mixtures share, whoever a sibling's parent is.
    pub fn canonical(&self) -> Vec<Part> {
        let anonymous = |&part: &Part| match part.source {
            Source::Sibling(_, divergence) => {
                Part { source: Source::Sibling(0, divergence), ..part }
            }
            _ => part,
        };
        let mut parts: Vec<Part> = self.parts.iter().map(anonymous).collect();
        parts.sort_by(|a, b| {
            a.source
                .cmp(&b.source)
                .then(a.is_faint().cmp(&b.is_faint()))
                .then(a.proportion.total_cmp(&b.proportion))
        });
        parts
    }

    fn remove(&mut self, at: usize) {
        self.parts.remove(at);
        for part in &mut self.parts {
            part.source = match part.source {
                Source::Sibling(parent, _) if parent == at => Source::New,
                Source::Sibling(parent, level) if parent > at => Source::Sibling(parent - 1, level),
                other => other,
            };
        }
    }
}
