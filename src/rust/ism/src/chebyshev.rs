//! A least-squares polynomial through values at Chebyshev nodes, with its standard error.

use std::f64::consts::PI;

pub struct Chebyshev {
    range: (f64, f64),
    degree: usize,
    /// The value at each node, and its independent standard error.
    points: Vec<(f64, f64)>,
}

fn angle(node: usize, nodes: usize) -> f64 {
    PI * (node as f64 + 0.5) / nodes as f64
}

impl Chebyshev {
    /// Where to evaluate the function.
    pub fn nodes((low, high): (f64, f64), nodes: usize) -> impl Iterator<Item = f64> {
        (0..nodes).map(move |node| low + (high - low) * (1.0 + angle(node, nodes).cos()) / 2.0)
    }

    pub fn new(range: (f64, f64), degree: usize, points: Vec<(f64, f64)>) -> Self {
        Self { range, degree, points }
    }

    /// The value at `x`, and its standard error.
    pub fn at(&self, x: f64) -> (f64, f64) {
        let (low, high) = self.range;
        let here = (2.0 * (x - low) / (high - low) - 1.0).clamp(-1.0, 1.0).acos();
        let (mut sum, mut variance) = (0.0, 0.0);
        for (node, (value, se)) in self.points.iter().enumerate() {
            let there = angle(node, self.points.len());
            let product = |k: usize| (k as f64 * here).cos() * (k as f64 * there).cos();
            let kernel = 1.0 + 2.0 * (1..=self.degree).map(product).sum::<f64>();
            let weight = kernel / self.points.len() as f64;
            sum += weight * value;
            variance += (weight * se).powi(2);
        }
        (sum, variance.sqrt())
    }
}
