//! Stutter: a small peak a repeat away from a true allele, where alleles are lengths.
//!
//! Each locus has a rate for each shift in length, so the repeat unit need not be known. A stutter
//! peak's height over its parent's is log-normal.

use std::f64::consts::TAU;

use crate::data::{Data, Panel, Reading};
use crate::ids::LocusId;

/// The longest repeat unit.
const REACH: usize = 6;

/// A peak above this share of its neighbour is not taken for stutter.
const TALLEST: f64 = 0.6;

/// The mean and standard deviation of the log ratio before any data, which count as five peaks.
const GUESS: (f64, f64) = (-2.4, 0.7);

type ByShift<T> = [T; 2 * REACH + 1];

/// A peak that may be stutter from a neighbour.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Echo {
    /// The density of stutter at this peak's size, or its chance where there are no sizes.
    pub intensity: f64,
    /// The proportion that stutter is expected to add here.
    pub expected: f64,
    shift: usize,
    ln_ratio: f64,
}

#[derive(Debug, Clone, Default)]
struct Locus {
    rates: ByShift<f64>,
    mean: f64,
    sd: f64,
}

#[derive(Debug, Clone)]
pub struct Stutter {
    /// None where alleles are not lengths.
    loci: Vec<Option<Locus>>,
    sized: bool,
}

#[derive(Debug, Clone, Default)]
struct LocusTally {
    echoes: ByShift<f64>,
    parents: f64,
    /// The sums of the log ratio to the powers 0, 1 and 2.
    moments: [f64; 3],
}

/// One sweep's stutter.
#[derive(Debug, Clone)]
pub struct StutterTally(Vec<LocusTally>);

/// Whether a locus's labels look like lengths or repeat counts, and not like the codes 0, 1, 2.
pub fn has_lengths(panel: &Panel, locus: LocusId) -> bool {
    let lengths = panel.lengths(locus);
    lengths.len() > 1 && lengths.iter().all(|length| length.is_some_and(|length| length >= 4.0))
}

impl Stutter {
    /// A first guess that needs no strains: small neighbours that lie on one side of a large peak
    /// more often than on the other are stutter.
    pub fn new(data: &Data) -> Self {
        let sized = data.measure.is_sized();
        let mut tally = StutterTally::new(&data.panel);
        let lengths: Vec<bool> = data.panel.loci().map(|l| has_lengths(&data.panel, l)).collect();
        for reading in data.samples.iter().flat_map(|sample| sample.readings()) {
            if lengths[reading.locus.index()] {
                let locus = &mut tally.0[reading.locus.index()];
                for at in 0..reading.alleles.len() {
                    let echoes = neighbours(&data.panel, &reading, at, sized);
                    let found = echoes.inspect(|&(shift, _)| locus.echoes[shift] += 1.0).count();
                    locus.parents += f64::from(found == 0 || !sized);
                }
            }
        }
        for locus in &mut tally.0 {
            locus.echoes = one_sided(locus.echoes).map(|excess| excess + 0.003 * locus.parents);
        }
        let blank = Self { loci: lengths.iter().map(|&l| l.then(Locus::default)).collect(), sized };
        blank.learn(&tally)
    }

    /// What stutter may have done to the peak at place `at` of a reading.
    pub fn echo(&self, panel: &Panel, reading: &Reading, at: usize) -> Echo {
        let mut echo = Echo::default();
        let Some(locus) = &self.loci[reading.locus.index()] else { return echo };
        let (size, mut strongest) = (reading.proportions[at], 0.0);
        for (shift, parent) in neighbours(panel, reading, at, self.sized) {
            let ln_ratio = (size / parent).ln();
            let mut intensity = locus.rates[shift];
            if self.sized {
                let z = (ln_ratio - locus.mean) / locus.sd;
                intensity *= (-0.5 * z * z).exp() / (TAU.sqrt() * locus.sd * size);
                echo.expected += locus.rates[shift].min(1.0) * locus.mean.exp() * parent;
            }
            echo.intensity += intensity;
            if intensity > strongest {
                (strongest, echo.shift, echo.ln_ratio) = (intensity, shift, ln_ratio);
            }
        }
        echo
    }

    pub fn learn(&self, tally: &StutterTally) -> Self {
        let pooled = |i: usize| tally.0.iter().map(|locus| locus.moments[i]).sum();
        let whole = spread(GUESS, [pooled(0), pooled(1), pooled(2)]);
        let learn = |tally: &LocusTally| {
            let (mean, sd) = spread(whole, tally.moments);
            // Without sizes, only a lean to one side tells stutter from strains with nearby alleles.
            let echoes = if self.sized { tally.echoes } else { one_sided(tally.echoes) };
            Locus { rates: echoes.map(|echoes| (echoes + 0.02) / (tally.parents + 4.0)), mean, sd }
        };
        let loci = self.loci.iter().zip(&tally.0);
        let loci = loci.map(|(old, tally)| old.as_ref().map(|_| learn(tally))).collect();
        Self { loci, sized: self.sized }
    }
}

/// The shift from, and the proportion of, each peak that could stutter to the one at `at`.
fn neighbours<'a>(
    panel: &'a Panel,
    reading: &'a Reading,
    at: usize,
    sized: bool,
) -> impl Iterator<Item = (usize, f64)> + 'a {
    let lengths = panel.lengths(reading.locus);
    let length = |at: usize| lengths[reading.alleles[at].index()].unwrap_or(f64::NAN);
    (0..reading.alleles.len()).filter_map(move |other| {
        let (shift, parent) = ((length(at) - length(other)).round(), reading.proportions[other]);
        let near = shift != 0.0 && shift.abs() <= REACH as f64;
        let smaller = !sized || reading.proportions[at] < TALLEST * parent;
        (near && smaller).then_some(((shift + REACH as f64) as usize, parent))
    })
}

/// The excess at each shift over the opposite one.
fn one_sided(counts: ByShift<f64>) -> ByShift<f64> {
    std::array::from_fn(|shift| (counts[shift] - counts[2 * REACH - shift]).max(0.0))
}

/// A mean and a standard deviation from `moments`, shrunk toward a guess at both.
fn spread((mean, sd): (f64, f64), moments: [f64; 3]) -> (f64, f64) {
    let n = moments[0] + 5.0;
    let squares = moments[2] + 5.0 * (sd * sd + mean * mean);
    let mean = (moments[1] + 5.0 * mean) / n;
    (mean, (squares / n - mean * mean).max(0.04).sqrt())
}

impl StutterTally {
    pub fn new(panel: &Panel) -> Self {
        Self(vec![LocusTally::default(); panel.n_loci()])
    }

    /// Counts a peak that is true with one chance, and stutter with another.
    pub fn add(&mut self, locus: LocusId, echo: &Echo, true_chance: f64, stutter_chance: f64) {
        let tally = &mut self.0[locus.index()];
        tally.parents += true_chance;
        tally.echoes[echo.shift] += stutter_chance;
        tally.moments[0] += stutter_chance;
        tally.moments[1] += stutter_chance * echo.ln_ratio;
        tally.moments[2] += stutter_chance * echo.ln_ratio * echo.ln_ratio;
    }
}
