//! The estimate of theta (section 5.1), and its likelihood interval.
//!
//! The log-likelihood is smooth in `ln theta`. So it is evaluated at a few points across its peak,
//! and the estimate and interval are read from a polynomial through them.

use monitor::Monitor;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::chebyshev::Chebyshev;
use crate::likelihood::Evaluator;
use crate::{Error, Estimate, GeneTree, Method, Settings};

/// The nodes and degree of the polynomial. It interpolates exact values, and smooths sampled ones.
const EXACT: (usize, usize) = (22, 21);
const SAMPLED: (usize, usize) = (10, 6);
/// The search for the peak stays within these values of `ln theta`.
const BOUNDS: (f64, f64) = (-25.0, 25.0);
const CURVE_POINTS: usize = 101;

#[derive(Debug, Clone)]
pub struct Fit {
    pub method: Method,
    pub estimate: f64,
    pub interval: (f64, f64),
    /// The log-likelihood at the estimate, and its standard error.
    pub peak: (f64, f64),
    /// The smallest effective sample size of any run.
    pub ess: Option<f64>,
    /// Theta, the log-likelihood and its standard error, across the interval and a little beyond.
    pub curve: Vec<[f64; 3]>,
}

/// Maximises the likelihood. `level` is the interval's confidence, by the chi-squared rule.
pub fn fit(
    tree: &GeneTree,
    level: f64,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Fit, Error> {
    let drop = Normal::standard().inverse_cdf(0.5 + level / 2.0).powi(2) / 2.0;
    let mut evaluator = Evaluator::new(tree, EXACT.0 + 6, settings, monitor)?;
    let range = bracket(tree, drop.max(2.0) + 1.0, &mut evaluator)?;

    let (nodes, degree) = if evaluator.method == Method::Exact { EXACT } else { SAMPLED };
    evaluator.begin("Tracing the likelihood", nodes);
    let estimates: Vec<Estimate> =
        Chebyshev::nodes(range, nodes).map(|x| evaluator.at(x.exp())).collect::<Result<_, _>>()?;
    let points = estimates.iter().map(|e| (e.log_likelihood, e.se)).collect();
    let polynomial = Chebyshev::new(range, degree, points);
    let height = |x| polynomial.at(x).0;

    let step = (range.1 - range.0) / (CURVE_POINTS - 1) as f64;
    let xs = (0..CURVE_POINTS).map(|i| range.0 + step * i as f64);
    let near = xs.clone().max_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap_or(range.0);
    let top = bisect(near - step, near + step, |x| height(x + 1e-4) > height(x - 1e-4));
    // With no sites, the likelihood is 1 at theta = 0 and falls from there.
    let is_flat = tree.sites() == 0;
    let peak = if is_flat { (0.0, 0.0) } else { polynomial.at(top) };
    let limit = |end| bisect(top, end, |x| height(x) > peak.0 - drop).exp();
    Ok(Fit {
        method: evaluator.method,
        estimate: if is_flat { 0.0 } else { top.exp() },
        interval: (if is_flat { 0.0 } else { limit(range.0) }, limit(range.1)),
        peak,
        ess: estimates.iter().filter_map(|estimate| estimate.ess).reduce(f64::min),
        curve: xs.map(|x| [x.exp(), height(x), polynomial.at(x).1]).collect(),
    })
}

/// Steps out from Watterson's estimate until the log-likelihood has fallen by `drop` on each side.
fn bracket(tree: &GeneTree, drop: f64, evaluator: &mut Evaluator) -> Result<(f64, f64), Error> {
    evaluator.begin("Finding the peak", 6);
    let mut height = |x: f64| evaluator.at(x.exp()).map(|estimate| (x, estimate.log_likelihood));
    let is_flat = tree.sites() == 0;
    let start = if is_flat { -4.0 } else { tree.watterson().ln() };
    // About two standard errors of ln theta.
    let step = 2.0 * (1.0 / tree.sites().max(1) as f64 + 1.0 / tree.sequences() as f64).sqrt();
    let mut low = height(start)?;
    let (mut high, mut best) = (low, low.1);
    loop {
        if high.1 > best - drop && high.0 < BOUNDS.1 {
            high = height(high.0 + step)?;
        } else if !is_flat && low.1 > best - drop && low.0 > BOUNDS.0 {
            low = height(low.0 - step)?;
        } else {
            return Ok((low.0, high.0));
        }
        best = best.max(low.1).max(high.1);
    }
}

/// The point between `inside` and `outside` at which `holds` stops holding.
fn bisect(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..45 {
        let middle = (inside + outside) / 2.0;
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{data_a, data_b, exact, toy, tree};

    fn fit_by(tree: &GeneTree, method: Method) -> Fit {
        fit(tree, 0.95, &Settings { method, ..Settings::default() }, &Monitor::default()).unwrap()
    }

    #[test]
    fn finds_the_estimates_and_limits_of_the_reports_data() {
        for (tree, estimate) in [(toy(), 1.225_491), (data_a(), 2.078_936), (data_b(), 4.089_683)] {
            let fit = fit_by(&tree, Method::Auto);
            assert!((fit.estimate - estimate).abs() < 2e-6, "{}", fit.estimate);
            for limit in [fit.interval.0, fit.interval.1] {
                assert!((fit.peak.0 - exact(&tree, limit) - 3.841_459 / 2.0).abs() < 1e-5);
            }
        }
    }

    #[test]
    fn a_sampled_curve_lies_within_its_band() {
        let fit = fit_by(&data_b(), Method::MeanField);
        assert!((fit.estimate - 4.089_683).abs() < 0.05);
        for [theta, height, se] in fit.curve {
            assert!(se < 0.02 && (height - exact(&data_b(), theta)).abs() < 4.0 * se);
        }
    }

    #[test]
    fn no_sites_give_an_estimate_of_zero() {
        // Two like sequences have likelihood 1 / (1 + theta).
        let fit = fit_by(&tree(&[("0", 2)]), Method::Auto);
        assert_eq!((fit.estimate, fit.interval.0), (0.0, 0.0));
        assert!((fit.interval.1 - f64::exp_m1(3.841_459 / 2.0)).abs() < 1e-4);
    }
}
