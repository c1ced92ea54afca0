//! The likelihood of one locus's readings as a function of its concentration, and its maximum.

use statrs::function::gamma::digamma;

use crate::noise::{divergence, ln_dirichlet_peak};

/// Estimates stay within these. The likelihood of an exact fit rises without end, and that of a fit
/// no better than chance peaks at 0.
const RANGE: (f64, f64) = (1e-3, 1e12);

/// A reading beside the proportions that some solution implies for it.
#[derive(Debug, Clone)]
pub struct Comparison {
    implied: Vec<f64>,
    divergence: f64,
}

impl Comparison {
    pub fn new(observed: &[f64], implied: &[f64]) -> Self {
        Self { implied: implied.to_vec(), divergence: divergence(observed, implied) }
    }

    /// Eq. 2.59.
    pub fn ln_density(&self, concentration: f64) -> f64 {
        ln_dirichlet_peak(&self.implied, concentration) - concentration * self.divergence
    }

    /// The slope of eq. 2.61 without the divergence: positive, and falling about as 1 / c.
    fn peak_slope(&self, c: f64) -> f64 {
        let rising: f64 = (1..self.implied.len()).map(|j| 1.0 / (c + j as f64)).sum();
        let parts = self.implied.iter().filter(|&&share| share > 0.0);
        rising + digamma_rest(c) - parts.map(|share| share * digamma_rest(c * share)).sum::<f64>()
    }
}

/// digamma(t + 1) less its large part, ln(t).
fn digamma_rest(t: f64) -> f64 {
    if t < 12.0 {
        return digamma(t + 1.0) - t.ln();
    }
    let s = 1.0 / (t * t);
    0.5 / t - s * (1.0 / 12.0 - s * (1.0 / 120.0 - s * (1.0 / 252.0 - s / 240.0)))
}

/// The concentration that best explains readings of the same implied proportions.
pub fn estimate_concentration(observed: &[Vec<f64>], implied: &[f64]) -> f64 {
    let comparisons: Vec<_> =
        observed.iter().map(|observed| Comparison::new(observed, implied)).collect();
    maximise(&comparisons.iter().map(|comparison| (comparison, 1.0)).collect::<Vec<_>>())
}

/// The concentration that maximises a weighted sum of log densities (eq. 2.58). NaN if no reading
/// has two alleles.
///
/// The slope is 0 where the peaks' slopes add up to the divergences. On log scales that is nearly a
/// straight line, which the secant method, kept within a bracket, solves in a few steps.
pub fn maximise(terms: &[(&Comparison, f64)]) -> f64 {
    let sum = |f: &dyn Fn(&Comparison) -> f64| {
        terms.iter().map(|(term, weight)| weight * f(term)).sum::<f64>()
    };
    let freedom = sum(&|term| (term.implied.len() - 1) as f64);
    let divergence = sum(&|term| term.divergence);
    if freedom == 0.0 {
        return f64::NAN;
    }
    // The root as c grows large.
    let guess = 0.5 * freedom / divergence;
    if divergence <= 0.0 || guess >= RANGE.1 {
        return RANGE.1;
    }
    let excess = |ln_c: f64| (sum(&|term| term.peak_slope(ln_c.exp())) / divergence).ln();
    let (mut low, mut high) = (RANGE.0.ln(), RANGE.1.ln());
    let (mut at, mut slope) = (guess.ln().max(low), -1.0);
    let mut value = excess(at);
    for _ in 0..100 {
        *if value > 0.0 { &mut low } else { &mut high } = at;
        let mut next = at - value / slope;
        if !(low..=high).contains(&next) {
            next = 0.5 * (low + high);
        }
        if (next - at).abs() < 1e-7 {
            return next.exp();
        }
        let next_value = excess(next);
        (slope, at, value) = ((next_value - value) / (next - at), next, next_value);
    }
    at.exp()
}
