//! From a mixture to its readings.

use rand::Rng;
use rand_distr::{Binomial, Exp1, Gamma, Poisson, StandardNormal};

use super::{normalise, Mixture};
use crate::data::{Measure, Panel, Sample};
use crate::haplotypes::Haplotypes;
use crate::ids::{AlleleId, LocusId};
use crate::order::Order;

/// The assay's noise. The default is the dissertation's: eq. 2.18 and nothing else. A spread is the
/// standard deviation of a factor's logarithm.
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(default)]
pub struct Assay {
    /// The c of eq. 2.18, recycled over the loci. Infinity reads without scatter.
    pub concentration: Vec<f64>,
    /// The chance that a locus is not read, recycled over the loci. Every sample keeps one locus.
    pub missing: Vec<f64>,
    pub measure: Measure,
    /// The mean number of reads at a locus, or the sum of its heights.
    pub depth: f64,
    /// Between samples: of the concentration, the false rate and the floor, each on its own.
    pub sample_spread: f64,
    /// Between loci: of the concentration.
    pub locus_spread: f64,
    /// The mean number of stray peaks at a locus, each on an allele that no strain there has.
    pub false_rate: f64,
    /// The mean size of a stray peak, relative to the whole locus.
    pub false_size: f64,
    /// The proportion below which an allele goes unseen.
    pub floor: f64,
    /// Between alleles: of their amplification.
    pub bias: f64,
    /// The change in log amplification for each unit of length.
    pub length_bias: f64,
    /// The mean size of the peak one repeat below a true allele, relative to that allele.
    pub stutter: f64,
    pub repeat_length: f64,
}

impl Default for Assay {
    fn default() -> Self {
        Self {
            concentration: vec![200.0],
            missing: vec![0.0],
            measure: Measure::Proportion,
            depth: 1000.0,
            sample_spread: 0.0,
            locus_spread: 0.0,
            false_rate: 0.0,
            false_size: 0.02,
            floor: 0.0,
            bias: 0.0,
            length_bias: 0.0,
            stutter: 0.0,
            repeat_length: 3.0,
        }
    }
}

/// An assay set up for one panel: what stays the same from sample to sample.
pub struct Instrument<'a> {
    assay: &'a Assay,
    panel: &'a Panel,
    pub concentration: Vec<f64>,
    pub bias: Vec<f64>,
    /// For each slot, the allele on which its stutter falls.
    shadows: Vec<Option<AlleleId>>,
}

/// How the assay treats one sample.
struct Quality {
    precision: f64,
    false_rate: f64,
    floor: f64,
}

/// The peaks of one locus.
#[derive(Default)]
struct Peaks {
    alleles: Vec<AlleleId>,
    sizes: Vec<f64>,
}

impl Peaks {
    fn add(&mut self, allele: AlleleId, size: f64) {
        match self.alleles.iter().position(|&other| other == allele) {
            Some(at) => self.sizes[at] += size,
            None => {
                self.alleles.push(allele);
                self.sizes.push(size);
            }
        }
    }

    /// Zeroes the proportions below `floor`, but never the largest.
    fn censor(&mut self, floor: f64) {
        normalise(&mut self.sizes);
        let floor = floor.min(self.sizes.iter().copied().fold(0.0, f64::max));
        self.sizes.iter_mut().filter(|size| **size < floor).for_each(|size| *size = 0.0);
        normalise(&mut self.sizes);
    }

    /// Turns proportions into a multinomial draw of about `depth` reads, and at least one.
    fn count(&mut self, depth: f64, rng: &mut impl Rng) {
        let mut reads_left = poisson(depth, rng).max(1);
        for at in 0..self.sizes.len() {
            let share = self.sizes[at] / self.sizes[at..].iter().sum::<f64>();
            let reads = Binomial::new(reads_left, share).map_or(0, |reads| rng.sample(reads));
            self.sizes[at] = reads as f64;
            reads_left -= reads;
        }
    }
}

impl<'a> Instrument<'a> {
    pub fn new(assay: &'a Assay, panel: &'a Panel, rng: &mut impl Rng) -> Self {
        let concentration = (assay.concentration.iter().cycle().take(panel.n_loci()))
            .map(|c| c * factor(assay.locus_spread, rng))
            .collect();
        let (mut bias, mut shadows) = (Vec::new(), Vec::new());
        for locus in panel.loci() {
            let lengths = panel.lengths(locus);
            bias.extend(amplifications(assay, lengths, rng));
            shadows.extend(stutter_targets(lengths, assay.repeat_length));
        }
        Self { assay, panel, concentration, bias, shadows }
    }

    /// Step 4c of 3.1.1.
    pub fn read(&self, mixture: &Mixture, strains: &Haplotypes, rng: &mut impl Rng) -> Sample {
        let Assay { sample_spread, false_rate, floor, .. } = *self.assay;
        let quality = Quality {
            precision: factor(sample_spread, rng),
            false_rate: false_rate * factor(sample_spread, rng),
            floor: floor * factor(sample_spread, rng),
        };
        let mut values = Vec::new();
        for locus in self.loci_read(rng) {
            let mut peaks = Peaks::default();
            for &(strain, proportion) in mixture {
                let allele = strains[strain.index()][locus.index()];
                peaks.add(allele, proportion * self.bias[self.panel.slot(locus, allele)]);
            }
            self.scatter(&mut peaks, locus, &quality, rng);
            self.add_artefacts(&mut peaks, locus, &quality, rng);
            peaks.censor(quality.floor);
            self.measure(&mut peaks, rng);
            values.extend(peaks.alleles.iter().zip(peaks.sizes).map(|(&a, size)| (locus, a, size)));
        }
        Sample::new(values)
    }

    fn loci_read(&self, rng: &mut impl Rng) -> Vec<LocusId> {
        let chances = self.panel.loci().zip(self.assay.missing.iter().cycle());
        let margins: Vec<_> =
            chances.map(|(locus, missing)| (locus, rng.random::<f64>() - missing)).collect();
        let bar = margins.iter().map(|&(_, margin)| margin).fold(f64::MIN, f64::max).min(0.0);
        margins.into_iter().filter(|&(_, margin)| margin >= bar).map(|(locus, _)| locus).collect()
    }

    /// Eq. 2.18: Dirichlet(c u + 1) about the implied proportions u.
    fn scatter(&self, peaks: &mut Peaks, locus: LocusId, quality: &Quality, rng: &mut impl Rng) {
        normalise(&mut peaks.sizes);
        let c = self.concentration[locus.index()] * quality.precision;
        if c.is_finite() && peaks.sizes.len() > 1 {
            for size in &mut peaks.sizes {
                *size = rng.sample(Gamma::new(c * *size + 1.0, 1.0).expect("a positive shape"));
            }
            normalise(&mut peaks.sizes);
        }
    }

    /// Stutter and stray peaks, of exponential sizes.
    fn add_artefacts(
        &self,
        peaks: &mut Peaks,
        locus: LocusId,
        quality: &Quality,
        rng: &mut impl Rng,
    ) {
        let (n_true, n_alleles) = (peaks.alleles.len(), self.panel.n_alleles(locus));
        if self.assay.stutter > 0.0 {
            for (at, size) in peaks.sizes.clone().into_iter().enumerate() {
                if let Some(shadow) = self.shadows[self.panel.slot(locus, peaks.alleles[at])] {
                    peaks.add(shadow, size * self.assay.stutter * rng.sample::<f64, _>(Exp1));
                }
            }
        }
        let mut strays = poisson(quality.false_rate, rng).min((n_alleles - n_true) as u64);
        while strays > 0 {
            let allele = AlleleId::new(rng.random_range(0..n_alleles));
            if !peaks.alleles[..n_true].contains(&allele) {
                peaks.add(allele, self.assay.false_size * rng.sample::<f64, _>(Exp1));
                strays -= 1;
            }
        }
    }

    fn measure(&self, peaks: &mut Peaks, rng: &mut impl Rng) {
        let sizes = peaks.sizes.iter_mut();
        match self.assay.measure {
            Measure::Proportion => {}
            Measure::Height => sizes.for_each(|size| *size *= self.assay.depth),
            Measure::Presence => sizes.for_each(|size| *size = f64::from(*size > 0.0)),
            Measure::Reads => peaks.count(self.assay.depth, rng),
        }
    }
}

/// A log-normal factor with median 1.
fn factor(spread: f64, rng: &mut impl Rng) -> f64 {
    (spread * rng.sample::<f64, _>(StandardNormal)).exp()
}

fn poisson(mean: f64, rng: &mut impl Rng) -> u64 {
    Poisson::new(mean).map_or(0, |count| rng.sample(count) as u64)
}

/// One locus's amplifications, with a geometric mean of 1.
fn amplifications(assay: &Assay, lengths: &[Option<f64>], rng: &mut impl Rng) -> Vec<f64> {
    // Beyond this an allele is lost either way, and the arithmetic would overflow.
    const MAX_LOG: f64 = 100.0;
    let logs: Vec<f64> = (lengths.iter())
        .map(|length| factor(assay.bias, rng).ln() + assay.length_bias * length.unwrap_or(0.0))
        .collect();
    let mean = logs.iter().sum::<f64>() / logs.len() as f64;
    logs.iter().map(|log| (log - mean).clamp(-MAX_LOG, MAX_LOG).exp()).collect()
}

/// For each allele, the nearest that is one repeat shorter. Sizing is allowed an error of one unit.
fn stutter_targets(lengths: &[Option<f64>], repeat: f64) -> Vec<Option<AlleleId>> {
    let mut ladder: Vec<_> = (0..).zip(lengths).filter_map(|(at, l)| Some(((*l)?, at))).collect();
    ladder.sort_rising(|item| item.0);
    let target = |length: f64| {
        let miss = |other: f64| (length - repeat - other).abs();
        let start = ladder.partition_point(|&(other, _)| other < length - repeat - 1.0);
        let near = ladder[start..].iter().take_while(|&&(l, _)| l < length && miss(l) <= 1.0);
        near.min_by(|a, b| miss(a.0).total_cmp(&miss(b.0))).map(|&(_, at)| AlleleId(at))
    };
    lengths.iter().map(|length| length.and_then(target)).collect()
}
