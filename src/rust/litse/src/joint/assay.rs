//! What the assay does to true proportions, as learnt from all the samples together.
//!
//! A locus of a sample is either *sound* or an *outlier*. At a sound one, each allele reads as its
//! strains' proportions, times its bias, plus scatter; it is lost if that falls under the floor, or
//! now and then at any size; and false alleles appear. At an outlier, the proportions tell nothing.

pub mod artefacts;
pub mod bias;
pub mod floor;
pub mod losses;
pub mod scale;
pub mod shrink;
pub mod stutter;
pub mod tally;

use self::artefacts::Artefacts;
use self::bias::Bias;
use self::floor::Floors;
use self::losses::Losses;
use self::scale::Scale;
use self::shrink::Gamma;
use self::stutter::Stutter;
use self::tally::Tally;
use crate::data::{Data, Measure, Panel};
use crate::ids::LocusId;
use crate::order::Order;

/// Readings are not trusted beyond this concentration.
pub const MOST_CONCENTRATION: f64 = 1e9;

/// Something for each of the noise parameters that a sample has of its own.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Noise<T = f64> {
    /// The c of eq. 2.18 at a typical locus.
    pub concentration: T,
    /// The expected number of false alleles at a typical locus.
    pub false_rate: T,
    /// The odds that a large allele is lost.
    pub dropout: T,
}

const GUESS: Noise<Gamma> = Noise {
    concentration: Gamma { mean: 100.0, shape: 1.5 },
    false_rate: Gamma { mean: 0.02, shape: 1.5 },
    dropout: Gamma { mean: 0.003, shape: 5.0 },
};

/// Without sizes, many false alleles look just like a minor strain that is often lost. We take them
/// for the strain: their rate is no higher and no more varied than this.
const UNSIZED_FALSE: Gamma = Gamma { mean: 0.02, shape: 10.0 };

/// The most that [`Assay::trace`] can be.
const TRACE: f64 = 0.01;

/// No pipeline is taken to drop alleles with more reads than this, whatever the data's fewest are.
const MOST_FILTERED: f64 = 25.0;

const OUTLIER_GUESS: Gamma = Gamma { mean: 0.02, shape: 1.5 };

#[derive(Debug, Clone)]
pub struct Assay {
    pub measure: Measure,
    /// The fewest reads of any called allele: a floor that depends on depth.
    pub fewest_reads: f64,
    pub scale: Scale,
    /// How the samples' own parameters vary.
    pub samples: Noise<Gamma>,
    /// Each locus's concentration, relative to a typical one's.
    pub precision: Vec<f64>,
    /// Whether each locus was ever mixed. If not, its concentration is unknown.
    pub measured: Vec<bool>,
    /// The chance that each locus is an outlier.
    pub outliers: Vec<f64>,
    pub floors: Floors,
    pub losses: Losses,
    pub artefacts: Artefacts,
    pub stutter: Stutter,
    pub bias: Bias,
    /// What the samples' parameters were thought to be before these data.
    guess: Noise<Gamma>,
    /// Whether the loci's precision and the alleles' bias were given, and so are not learnt.
    pub calibrated: bool,
}

impl Assay {
    pub fn new(data: &Data) -> Self {
        let (panel, measure) = (&data.panel, data.measure);
        let readings = data.samples.iter().flat_map(|sample| sample.readings());
        let reads = readings.flat_map(|r| r.proportions.iter().map(move |share| share * r.total));
        let outlier = if measure == Measure::Presence { 0.0 } else { OUTLIER_GUESS.mean };
        Self {
            measure,
            fewest_reads: if measure == Measure::Reads {
                reads.fold(MOST_FILTERED, f64::min)
            } else {
                0.0
            },
            scale: Scale::default(),
            samples: GUESS,
            precision: vec![1.0; panel.n_loci()],
            measured: vec![false; panel.n_loci()],
            outliers: vec![outlier; panel.n_loci()],
            floors: Floors::default(),
            losses: Losses::new(panel.n_slots(), measure.is_sized()),
            artefacts: Artefacts::new(panel),
            stutter: Stutter::new(data),
            bias: Bias::new(vec![0.0; panel.n_slots()]),
            guess: GUESS,
            calibrated: false,
        }
    }

    /// With an earlier fit's c for each locus (NaN if unknown) and bias for each allele, if any.
    pub fn calibrated(mut self, concentrations: &[f64], bias: &[f64]) -> Self {
        let mut known: Vec<f64> =
            concentrations.iter().copied().filter(|c| c.is_finite()).collect();
        known.sort_rising(|&value| value);
        let Some(&median) = known.get(known.len() / 2) else { return self };
        let relative = |c: &f64| if c.is_finite() { (c / median).clamp(0.05, 20.0) } else { 1.0 };
        self.precision = concentrations.iter().map(relative).collect();
        self.measured = concentrations.iter().map(|c| c.is_finite()).collect();
        // A fit without scatter is no reason to expect none in new samples.
        self.guess.concentration.mean = median.clamp(1.0, 1e4);
        bias.iter().enumerate().for_each(|(slot, bias)| self.bias.set_ln(slot, bias.ln()));
        Self { samples: self.guess, calibrated: true, ..self }
    }

    /// Whether readings have proportions.
    pub fn is_sized(&self) -> bool {
        self.measure.is_sized()
    }

    /// The proportion under which a strain is not believed. Artefacts recur together, as from one bad
    /// run, so on an assay that makes many of them a trace strain is more likely such a pattern.
    pub fn trace(&self) -> f64 {
        let dirt = ((self.samples.false_rate.mean - GUESS.false_rate.mean) / 0.05).clamp(0.0, 1.0);
        TRACE * dirt
    }

    /// The noise of a sample that has not been looked at.
    pub fn typical(&self) -> Noise {
        let Noise { concentration, false_rate, dropout } = self.samples;
        Noise {
            concentration: concentration.mean,
            false_rate: false_rate.mean,
            dropout: dropout.mean,
        }
    }

    /// The c of each locus in a typical sample. NaN where it is unknown.
    pub fn concentrations(&self) -> Vec<f64> {
        let typical = self.samples.concentration.mean;
        let loci = self.precision.iter().zip(&self.measured);
        loci.map(|(relative, &known)| if known { typical * relative } else { f64::NAN }).collect()
    }

    /// The loci that fit much worse than the others, the worst first. Once an assay has shown a large
    /// bias, it pays to be `wary` of less.
    pub fn suspects(&self, wary: bool) -> Vec<LocusId> {
        let usual = self.usual_outlier().max(0.02);
        let badness = |locus: usize| {
            (self.outliers[locus] / usual - 1.0).max(0.0) + 1.0 / self.precision[locus]
        };
        let mut loci: Vec<usize> = (0..self.outliers.len())
            .filter(|&l| badness(l) > if wary { 1.3 } else { 2.0 } && !self.calibrated)
            .collect();
        loci.sort_falling(|&at| badness(at));
        loci.into_iter().take(8 + self.outliers.len() / 16).map(LocusId::new).collect()
    }

    /// Gives a locus the noise of a typical one.
    pub fn acquit(&mut self, locus: LocusId, panel: &Panel) {
        self.losses.proneness[panel.slots(locus)].fill(1.0);
        self.artefacts.acquit(locus, panel);
        self.outliers[locus.index()] = self.usual_outlier();
        self.precision[locus.index()] = 1.0;
    }

    fn usual_outlier(&self) -> f64 {
        self.outliers.iter().sum::<f64>() / self.outliers.len() as f64
    }

    pub fn learn(&mut self, tally: &Tally, panel: &Panel, frequencies: &[f64]) {
        self.samples.false_rate = self.guess.false_rate.learn(&tally.samples.false_rate);
        let dropout = self.guess.dropout.learn(&tally.samples.dropout);
        self.samples.dropout = Gamma { shape: dropout.shape.max(5.0), ..dropout };

        self.stutter = self.stutter.learn(&tally.stutter);
        self.losses.learn(&tally.losses, self.samples.dropout.mean, self.measure.is_sized());
        if !self.is_sized() {
            let Gamma { mean, shape } = self.samples.false_rate;
            self.samples.false_rate =
                Gamma { mean: mean.min(UNSIZED_FALSE.mean), shape: shape.max(UNSIZED_FALSE.shape) };
            return;
        }
        self.artefacts = Artefacts::learn(&tally.artefacts, panel, frequencies);

        let concentration = self.guess.concentration.learn(&tally.samples.concentration);
        let mean = concentration.mean.clamp(1.0, MOST_CONCENTRATION);
        self.samples.concentration = Gamma { mean, ..concentration };

        let outliers = OUTLIER_GUESS.learn(&tally.outliers);
        self.outliers = tally.outliers.iter().map(|&n| outliers.estimate(n).min(0.5)).collect();
        self.floors = Floors::learn(&tally.floors);
        self.scale = self.scale.learn(&tally.trend);
        if !self.calibrated {
            self.precision = Gamma::relative_rates(&tally.scatter);
            self.measured = tally.scatter.iter().map(|count| count.events > 0.1).collect();
            self.bias.learn(&tally.pulls, panel);
        }
    }
}
