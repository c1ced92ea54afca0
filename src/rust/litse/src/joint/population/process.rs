//! The priors on what a sample holds: how many strains, which ones, and how new ones are related.

use statrs::function::gamma::ln_gamma;

use crate::fit::PitmanYor;

impl PitmanYor {
    pub const GUESS: Self = Self { strength: 10.0, discount: 0.2 };

    pub fn weight(self, count: f64) -> f64 {
        count - self.discount
    }

    pub fn new_weight(self, strains: f64) -> f64 {
        self.strength + self.discount * strains
    }

    /// The posterior mode, given each strain's count of at least 1, in falling order.
    pub fn learn(counts: &[f64]) -> Self {
        let runs: Vec<(f64, f64)> =
            counts.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f64)).collect();
        let (strains, draws) = (counts.len() as f64, counts.iter().sum::<f64>());
        let rising = |from: f64, steps: f64| ln_gamma(from + steps) - ln_gamma(from);
        let mut best = (Self::GUESS, f64::MIN);
        for discount in (0..10).map(|step| 0.02 + 0.1 * f64::from(step)) {
            let sizes: f64 =
                runs.iter().map(|(n, times)| times * rising(1.0 - discount, n - 1.0)).sum();
            for strength in (-3..40).map(|step| 1.5f64.powi(step)) {
                let founding = strains * discount.ln() + rising(strength / discount, strains);
                let guess =
                    (-discount).ln_1p() - (strength / Self::GUESS.strength).ln().powi(2) / 18.0;
                let score = sizes + founding - rising(strength, draws) + guess;
                if score > best.1 {
                    best = (Self { strength, discount }, score);
                }
            }
        }
        best.0
    }
}

/// The population's MOI: counts of samples, smoothed toward a geometric-like curve with their mean.
#[derive(Debug, Clone, PartialEq)]
pub struct MoiPrior {
    counts: Vec<f64>,
    smooth: Vec<f64>,
}

impl MoiPrior {
    /// How many samples the guess at the mean, and the smooth curve at least, are worth.
    const SMOOTHING: f64 = 4.0;

    /// From the expected number of samples with MOI 1, 2, and so on. The curve is worth a further
    /// `firmness` for each sample: where samples say little of their MOI, bumps would feed themselves.
    pub fn new(counts: Vec<f64>, firmness: f64) -> Self {
        let worth = Self::SMOOTHING + firmness * counts.iter().sum::<f64>();
        let extra: f64 = counts.iter().zip(0..).map(|(n, extra)| n * f64::from(extra)).sum();
        let mean = (extra + 1.2 * Self::SMOOTHING) / (counts.iter().sum::<f64>() + Self::SMOOTHING);
        // A negative binomial of size 2 for the strains beyond the first.
        let ratio = mean / (mean + 2.0);
        let curve = (0..counts.len() as i32).map(|extra| f64::from(extra + 1) * ratio.powi(extra));
        let total: f64 = curve.clone().sum();
        Self { smooth: curve.map(|weight| worth * weight / total).collect(), counts }
    }

    /// The share of each MOI among the samples, with no smoothing if there are any.
    pub fn estimate(&self) -> Vec<f64> {
        let total: f64 = self.counts.iter().sum();
        if total > 0.0 {
            self.counts.iter().map(|count| count / total).collect()
        } else {
            self.shares(&[])
        }
    }

    /// The prior of each MOI, leaving out the posterior that one sample added.
    pub fn shares(&self, own: &[f64]) -> Vec<f64> {
        let others = |at: usize| (self.counts[at] - own.get(at).unwrap_or(&0.0)).max(0.0);
        let weights = (0..self.counts.len()).map(|at| others(at) + self.smooth[at]);
        let total: f64 = weights.clone().sum();
        weights.map(|weight| weight / total).collect()
    }
}

/// The shares of its loci that a related strain may draw afresh; it copies the others.
pub const DIVERGENCES: [f64; 2] = [0.5, 0.2];

/// The share of its loci that a cross takes from neither parent.
pub const CROSS_NOVELTY: f64 = 0.02;

/// How new strains arise: the weights of being unrelated, of being related to a strain of another
/// sample, of being a cross of two such, and of being related to one of the same sample.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Kinship {
    pub unrelated: f64,
    pub relative: f64,
    pub cross: f64,
    pub sibling: f64,
}

impl Kinship {
    pub const NONE: Self =
        Self { unrelated: 1.0, relative: 1e-100, cross: 1e-100, sibling: 1e-100 };
    /// The shares that these counts imply.
    pub fn shares(self) -> Self {
        let total = self.unrelated + self.relative + self.cross + self.sibling + 10.0;
        Self {
            unrelated: (self.unrelated + 8.5) / total,
            cross: (self.cross + 0.5) / total,
            relative: (self.relative + 0.5) / total,
            sibling: (self.sibling + 0.5) / total,
        }
    }
}
