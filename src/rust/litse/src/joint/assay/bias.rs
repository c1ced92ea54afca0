//! Amplification bias: an allele reads as its true proportion times a factor of its own.
//!
//! The log factor is a trend with length (the debiasing of 4.1.2), where alleles are lengths, plus
//! the allele's own part. Most own parts are small and a few are large, so their prior has heavy
//! tails; its width is learnt, and goes to zero on an unbiased assay.

use super::stutter::has_lengths;
use crate::data::Panel;
use crate::ids::LocusId;

/// The degrees of freedom of the own parts' t distribution.
const TAILS: f64 = 3.0;

#[derive(Debug, Clone)]
pub struct Bias {
    /// The log factor of each allele, and the part of it that is the trend.
    ln: Vec<f64>,
    trend: Vec<f64>,
    /// The squared scale of the own parts.
    variance: f64,
}

/// What the readings say of one allele's log factor.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pull {
    /// The slope of the log-likelihood.
    pub slope: f64,
    /// Its curvature, were the locus's total known. Steps by it never overshoot.
    pub stiffness: f64,
    /// Its true curvature.
    pub information: f64,
    /// The number of readings behind it.
    pub readings: f64,
}

impl Pull {
    pub fn add(&mut self, other: &Self) {
        self.slope += other.slope;
        self.stiffness += other.stiffness;
        self.information += other.information;
        self.readings += other.readings;
    }

    /// Less one reading's worth. Bias is what repeats: a single reading cannot tell it from scatter.
    fn repeated(&self) -> Self {
        let share = (1.0 - 1.0 / self.readings).max(0.0);
        Self {
            slope: share * self.slope,
            stiffness: share * self.stiffness,
            information: share * self.information,
            ..*self
        }
    }
}

/// A locus's trend: the weighted sums of a regression of the log factor on length.
#[derive(Debug, Clone, Copy, Default)]
struct Regression {
    centre: f64,
    squares: f64,
    products: f64,
}

impl Bias {
    pub fn new(ln: Vec<f64>) -> Self {
        Self { trend: vec![0.0; ln.len()], ln, variance: 0.01 }
    }

    pub fn ln(&self) -> &[f64] {
        &self.ln
    }

    pub fn set_ln(&mut self, slot: usize, ln: f64) {
        self.ln[slot] = ln;
    }

    /// One step of EM.
    pub fn learn(&mut self, pulls: &[Pull], panel: &Panel) {
        let prior: Vec<f64> = (self.ln.iter().zip(&self.trend))
            .map(|(ln, trend)| (TAILS * self.variance + (ln - trend).powi(2)) / (TAILS + 1.0))
            .collect();
        self.learn_trend(pulls, &prior, panel);
        // The guess at the scale is worth a fifth of an allele.
        let (mut squares, mut determined) = (0.2 * 0.01, 0.2);
        for (slot, pull) in pulls.iter().map(Pull::repeated).enumerate() {
            let own = self.ln[slot] - self.trend[slot];
            let own = (pull.stiffness * own + pull.slope) / (pull.stiffness + 1.0 / prior[slot]);
            self.ln[slot] += (self.trend[slot] + own - self.ln[slot]).clamp(-1.0, 1.0);
            squares += own * own * self.variance / prior[slot];
            determined += 1.0 - 1.0 / (1.0 + pull.information * prior[slot]);
        }
        self.variance = (squares / determined).clamp(1e-8, 1.0);
    }

    /// Fits each locus's trend, shrunk toward the panel's.
    fn learn_trend(&mut self, pulls: &[Pull], prior: &[f64], panel: &Panel) {
        let loci: Vec<LocusId> = panel.loci().filter(|&l| has_lengths(panel, l)).collect();
        let fits: Vec<Regression> =
            loci.iter().map(|&locus| self.regress(locus, pulls, prior, panel)).collect();
        // Slopes are for each unit of length. Before any data, they are about 0.01.
        let (mut mean, mut variance) = (0.0, 1e-4);
        let slope = |fit: &Regression, mean: f64, variance: f64| {
            (fit.products + mean / variance) / (fit.squares + 1.0 / variance)
        };
        for _ in 0..10 {
            let weight = |fit: &Regression| 1.0 / (1.0 + fit.squares * variance);
            mean = fits.iter().map(|fit| fit.products * weight(fit)).sum::<f64>()
                / (1e4 + fits.iter().map(|fit| fit.squares * weight(fit)).sum::<f64>());
            let gaps = fits.iter().map(|fit| (slope(fit, mean, variance) - mean).powi(2));
            let determined = fits.iter().map(|fit| 1.0 - weight(fit)).sum::<f64>();
            variance = (gaps.sum::<f64>() + 0.2 * 1e-4) / (determined + 0.2);
        }
        for (&locus, fit) in loci.iter().zip(&fits) {
            for (slot, length) in lengths(panel, locus) {
                let trend = slope(fit, mean, variance) * (length - fit.centre);
                self.trend[slot] = trend.clamp(-3.0, 3.0);
            }
        }
    }

    fn regress(&self, locus: LocusId, pulls: &[Pull], prior: &[f64], panel: &Panel) -> Regression {
        let stiffness = |slot: usize| pulls[slot].stiffness + 1e-9;
        let weight = |slot: usize| 1.0 / (1.0 / stiffness(slot) + prior[slot]);
        let total: f64 = panel.slots(locus).map(weight).sum();
        let centre = lengths(panel, locus).map(|(slot, x)| weight(slot) * x).sum::<f64>() / total;
        let mut fit = Regression { centre, ..Regression::default() };
        for (slot, length) in lengths(panel, locus) {
            let wanted = self.ln[slot] + pulls[slot].slope / stiffness(slot);
            fit.squares += weight(slot) * (length - centre).powi(2);
            fit.products += weight(slot) * (length - centre) * wanted;
        }
        fit
    }
}

fn lengths(panel: &Panel, locus: LocusId) -> impl Iterator<Item = (usize, f64)> + '_ {
    panel.slots(locus).zip(panel.lengths(locus).iter().flatten().copied())
}
