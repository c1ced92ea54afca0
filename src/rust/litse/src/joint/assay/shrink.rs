//! Rates that differ between samples, loci or alleles, each shrunk toward the whole.
//!
//! A rate r has the likelihood r^events x exp(-r x exposure). That holds for false alleles,
//! dropouts and outliers, and for a concentration too, with half the degrees of freedom as events
//! and half the sum of squares as exposure. One gamma prior, learnt from the data, serves them all.

use std::ops::AddAssign;

use statrs::function::gamma::ln_gamma;

/// What the data say of one rate.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Count {
    pub events: f64,
    pub exposure: f64,
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        self.events += other.events;
        self.exposure += other.exposure;
    }
}

/// How a rate varies. The larger the shape, the less.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gamma {
    pub mean: f64,
    pub shape: f64,
}

const SHAPES: [f64; 8] = [0.3, 0.6, 1.2, 2.5, 5.0, 10.0, 20.0, 50.0];

/// Two numbers are well enough known from this many units.
const MOST_UNITS: usize = 2000;

impl Gamma {
    /// The likeliest rate, on the log scale.
    pub fn estimate(self, count: Count) -> f64 {
        (self.shape + count.events) / (self.shape / self.mean + count.exposure)
    }

    /// The log of the prior at `rate` times the width of the posterior: 0 where there are no data.
    pub fn ln_weight(self, rate: f64, count: Count) -> f64 {
        let ratio = rate / self.mean;
        self.shape * (ratio.ln() - ratio + 1.0) - 0.5 * (count.events / self.shape).ln_1p()
    }

    /// How much the log posterior rises when the rate moves `from` one value `to` another.
    pub fn gain(self, count: Count, from: f64, to: f64) -> f64 {
        let exposure = self.shape / self.mean + count.exposure;
        (self.shape + count.events) * (to / from).ln() - exposure * (to - from)
    }

    /// Learns the prior from its units by marginal likelihood. `self` is a guess at it, which is
    /// worth one event, or one unit of exposure at its mean where there are no events.
    pub fn learn(self, units: &[Count]) -> Self {
        let informative = || units.iter().filter(|unit| unit.exposure > 0.0);
        let stride = informative().count().div_ceil(MOST_UNITS).max(1);
        let units: Vec<Count> = informative().step_by(stride).copied().collect();
        let (events, exposure) =
            units.iter().fold((0.0, 0.0), |(n, e), unit| (n + unit.events, e + unit.exposure));
        if events < 1.0 {
            return Self { mean: (events + 0.5) / (exposure + 0.5 / self.mean), ..self };
        }
        let mut mean = events / exposure;
        let scored = SHAPES.iter().rev().map(|&shape| {
            mean = best_mean(&units, shape, mean);
            let guess = -0.25 * (shape / self.shape).ln().powi(2);
            let fitted = Self { mean, shape };
            (fitted, fitted.ln_marginal(&units) + guess)
        });
        let best = scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(self, |(best, _)| best);
        let pull = 1.0 / (1.0 + events);
        Self { mean: best.mean * (self.mean / best.mean).powf(pull), ..best }
    }

    /// Each unit's rate as a multiple of the whole's.
    pub fn relative_rates(units: &[Count]) -> Vec<f64> {
        let prior = Self { mean: 1.0, shape: 5.0 }.learn(units);
        units.iter().map(|&unit| prior.estimate(unit) / prior.mean).collect()
    }

    fn ln_marginal(self, units: &[Count]) -> f64 {
        let scale = self.mean / self.shape;
        let unit = |unit: &Count| {
            let shape = self.shape + unit.events;
            ln_gamma(shape) + unit.events * scale.ln() - shape * (unit.exposure * scale).ln_1p()
        };
        units.iter().map(unit).sum::<f64>() - units.len() as f64 * ln_gamma(self.shape)
    }
}

/// Solves for the mean at a given shape, by Newton's method on its logarithm.
fn best_mean(units: &[Count], shape: f64, mut mean: f64) -> f64 {
    for _ in 0..30 {
        let (mut slope, mut curvature) = (0.0, 0.0);
        for unit in units {
            let expected = mean * unit.exposure;
            let weight = 1.0 / (shape + expected);
            slope += (unit.events - expected) * weight;
            curvature += (unit.events + shape) * expected * weight * weight;
        }
        let step = (slope / curvature).clamp(-1.5, 1.5);
        mean *= step.exp();
        if step.abs() < 0.02 {
            break;
        }
    }
    mean
}

#[cfg(test)]
mod tests {
    use super::*;

    const GUESS: Gamma = Gamma { mean: 0.02, shape: 2.0 };

    fn units(rates: impl Iterator<Item = f64>) -> Vec<Count> {
        rates.map(|rate| Count { events: 100.0 * rate, exposure: 100.0 }).collect()
    }

    #[test]
    fn alike_units_share_one_rate_and_unlike_ones_keep_their_own() {
        let alike = GUESS.learn(&units((0..100).map(|_| 0.3)));
        assert!((alike.mean - 0.3).abs() < 0.01 && alike.shape >= 20.0, "{alike:?}");
        let unlike = GUESS.learn(&units((0..100).map(|i| [0.001, 0.6][i % 2])));
        assert!(unlike.estimate(Count { events: 0.0, exposure: 100.0 }) < 0.005, "{unlike:?}");
    }

    #[test]
    fn a_rate_goes_to_zero_without_events() {
        assert!(GUESS.learn(&units((0..100).map(|_| 0.0))).mean < 1e-4);
    }
}
