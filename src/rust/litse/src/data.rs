//! Checked and coded input. Labels stay with the caller.

use std::ops::Range;

use crate::ids::{AlleleId, LocusId, SampleId};

/// What the assay's numbers are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    Proportion,
    Height,
    Reads,
    /// No numbers: every allele that was seen has the value 1.
    Presence,
}

impl Measure {
    /// Whether readings have proportions.
    pub fn is_sized(self) -> bool {
        self != Self::Presence
    }
}

/// The loci, and the alleles that each can have.
#[derive(Debug, Clone, PartialEq)]
pub struct Panel {
    starts: Vec<usize>,
    lengths: Vec<Option<f64>>,
}

impl Panel {
    /// A panel with the given number of alleles, at least one, at each locus.
    pub fn new(allele_counts: impl IntoIterator<Item = usize>) -> Self {
        let mut starts = vec![0];
        for count in allele_counts {
            starts.push(starts[starts.len() - 1] + count);
        }
        let lengths = vec![None; starts[starts.len() - 1]];
        Self { starts, lengths }
    }

    /// Gives each allele, in [`Panel::slot`] order, the number that its label spells, if any. Such
    /// labels may be fragment lengths.
    pub fn with_lengths(mut self, lengths: Vec<Option<f64>>) -> Self {
        assert_eq!(lengths.len(), self.n_slots());
        self.lengths = lengths;
        self
    }

    pub fn n_loci(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn loci(&self) -> impl ExactSizeIterator<Item = LocusId> + Clone {
        (0..self.n_loci()).map(LocusId::new)
    }

    pub fn n_alleles(&self, locus: LocusId) -> usize {
        self.slots(locus).len()
    }

    /// The number of alleles over all loci.
    pub fn n_slots(&self) -> usize {
        self.lengths.len()
    }

    /// An allele's place in a flat array over all loci.
    #[inline]
    pub fn slot(&self, locus: LocusId, allele: AlleleId) -> usize {
        self.starts[locus.index()] + allele.index()
    }

    /// A locus's part of a flat array over all loci.
    #[inline]
    pub fn slots(&self, locus: LocusId) -> Range<usize> {
        self.starts[locus.index()]..self.starts[locus.index() + 1]
    }

    pub fn lengths(&self, locus: LocusId) -> &[Option<f64>] {
        &self.lengths[self.slots(locus)]
    }
}

/// One locus of one sample: the alleles that were seen, in rising order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reading<'a> {
    pub locus: LocusId,
    pub alleles: &'a [AlleleId],
    /// Each is above 0, and they sum to 1.
    pub proportions: &'a [f64],
    /// The sum of the values as given: the depth, if they are reads.
    pub total: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Span {
    locus: LocusId,
    end: u32,
    total: f64,
}

/// One sample's readings, in the order of the panel. A missing locus has none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sample {
    spans: Vec<Span>,
    alleles: Vec<AlleleId>,
    proportions: Vec<f64>,
}

impl Sample {
    /// Builds a sample from finite values in any order, each allele at most once. Values are
    /// normalised within each locus, and those not above 0 are dropped.
    pub fn new(values: impl IntoIterator<Item = (LocusId, AlleleId, f64)>) -> Self {
        let mut values: Vec<_> = values.into_iter().filter(|&(_, _, value)| value > 0.0).collect();
        values.sort_unstable_by_key(|&(locus, allele, _)| (locus, allele));
        let mut sample = Self::default();
        for reading in values.chunk_by(|a, b| a.0 == b.0) {
            let total: f64 = reading.iter().map(|&(_, _, value)| value).sum();
            sample.alleles.extend(reading.iter().map(|&(_, allele, _)| allele));
            // A value that is lost in rounding beside the others was still seen.
            let share = |value: f64| (value / total).max(f64::EPSILON);
            sample.proportions.extend(reading.iter().map(|&(_, _, value)| share(value)));
            let end = sample.alleles.len() as u32;
            sample.spans.push(Span { locus: reading[0].0, end, total });
        }
        sample
    }

    pub fn readings(&self) -> impl ExactSizeIterator<Item = Reading<'_>> + Clone {
        (0..self.spans.len()).map(|at| self.nth_reading(at))
    }

    /// The reading at a locus, unless it is missing.
    pub fn reading(&self, locus: LocusId) -> Option<Reading<'_>> {
        let at = self.spans.binary_search_by_key(&locus, |span| span.locus).ok()?;
        Some(self.nth_reading(at))
    }

    /// Whether no locus was read.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The most alleles seen at one locus: the least MOI, if none is false.
    pub fn most_alleles(&self) -> usize {
        self.readings().map(|reading| reading.alleles.len()).max().unwrap_or(0)
    }

    #[inline]
    fn nth_reading(&self, at: usize) -> Reading<'_> {
        let Span { locus, end, total } = self.spans[at];
        let start = if at == 0 { 0 } else { self.spans[at - 1].end };
        let range = start as usize..end as usize;
        let (alleles, proportions) = (&self.alleles[range.clone()], &self.proportions[range]);
        Reading { locus, alleles, proportions, total }
    }
}

/// Everything that a method is given.
#[derive(Debug, Clone, PartialEq)]
pub struct Data {
    pub panel: Panel,
    pub measure: Measure,
    pub samples: Vec<Sample>,
}

impl Data {
    pub fn sample(&self, id: SampleId) -> &Sample {
        &self.samples[id.index()]
    }
}

/// A strain that the user knows of: an allele or a gap at each locus of the panel.
pub type KnownStrain = Vec<Option<AlleleId>>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_sorted_and_normalised_and_zeros_mean_missing() {
        let values = [(2, 1, 30.0), (0, 0, 0.0), (2, 0, 10.0), (1, 3, 5.0)];
        let sample = Sample::new(values.map(|(l, a, value)| (LocusId(l), AlleleId(a), value)));
        assert_eq!(sample.reading(LocusId(0)), None);
        let reading = sample.reading(LocusId(2)).unwrap();
        assert_eq!(reading.alleles, [AlleleId(0), AlleleId(1)]);
        assert_eq!((reading.proportions, reading.total), (&[0.25, 0.75][..], 40.0));
        assert_eq!((sample.readings().len(), sample.most_alleles()), (2, 2));
    }

    #[test]
    fn a_vanishing_value_keeps_a_proportion_above_zero() {
        let values = [(0, 1e300), (1, 1e-300)];
        let sample = Sample::new(values.map(|(a, value)| (LocusId(0), AlleleId(a), value)));
        assert_eq!(sample.reading(LocusId(0)).unwrap().proportions, [1.0, f64::EPSILON]);
    }
}
