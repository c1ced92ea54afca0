//! The M step for a sample's proportions, and the width of their posterior.

use std::f64::consts::TAU;

use statrs::function::factorial::ln_factorial;

use crate::joint::assay::losses::Losses;
use crate::joint::likelihood::subsets::Subsets;
use crate::joint::MAX_MOI;

pub type Vector = [f64; MAX_MOI];
type Matrix = [Vector; MAX_MOI];

/// The log-likelihood near some proportions, as a quadratic.
pub struct Quadratic {
    moi: usize,
    /// The Newton step that keeps the sum at 1.
    step: Vector,
    /// Each proportion's precision, were the others known.
    pub precisions: Vector,
    /// The log of the posterior's volume, as a share of all the proportions that sum to 1.
    pub ln_volume: f64,
}

impl Quadratic {
    /// Gauss-Newton on the expected signals, from [`crate::joint::likelihood::Expectation`].
    pub fn new(at: &Subsets, readings: &[(f64, f64)]) -> Self {
        let moi = at.moi();
        if moi == 1 {
            return Self {
                moi,
                step: Vector::default(),
                precisions: Vector::default(),
                ln_volume: 0.0,
            };
        }
        // Each subset's slope and curvature, then summed over the subsets that contain each one.
        let mut sums = vec![(0.0, 0.0); readings.len()];
        for (subset, &(precision, weighted)) in readings.iter().enumerate().skip(1) {
            let signal = at.signals[subset];
            let slope = at.scale.slope(at.proportions[subset], signal);
            sums[subset] = (slope * (weighted - precision * signal), slope * slope * precision);
        }
        for strain in 0..moi {
            for pair in sums.chunks_exact_mut(2 << strain) {
                let (without, with) = pair.split_at_mut(1 << strain);
                without.iter_mut().zip(with).for_each(|(a, b)| *a = (a.0 + b.0, a.1 + b.1));
            }
        }
        // This ridge gives the whole simplex its true volume when there are no data.
        let (free, ln_simplex) = (moi as f64 - 1.0, -ln_factorial(moi as u64 - 1));
        let ridge = TAU * (-(2.0 * ln_simplex + (moi as f64).ln()) / free).exp();
        let (mut matrix, mut slopes, mut precisions) =
            (Matrix::default(), Vector::default(), Vector::default());
        for i in 0..moi {
            (0..=i).for_each(|j| matrix[i][j] = sums[1 << i | 1 << j].1);
            matrix[i][i] += ridge;
            (slopes[i], precisions[i]) = (sums[1 << i].0, matrix[i][i]);
        }
        let ln_determinant = cholesky(&mut matrix, moi, ridge);
        let (newton, shift) = (solve(&matrix, slopes, moi), solve(&matrix, [1.0; MAX_MOI], moi));
        let give: f64 = shift[..moi].iter().sum();
        let excess = newton[..moi].iter().sum::<f64>() / give;
        let step = std::array::from_fn(|i| newton[i] - excess * shift[i]);
        let ln_volume = 0.5 * (free * TAU.ln() - ln_determinant - give.ln()) - ln_simplex;
        Self { moi, step, precisions, ln_volume }
    }

    /// The proportions after `length` Newton steps, none under `least` nor cut too sharply.
    pub fn advance(&self, from: &Subsets, length: f64, least: f64, losses: &Losses) -> Subsets {
        let bound = |i: usize| least.max(0.2 * from.strain(i));
        let spare = |i: usize| (from.strain(i) + length * self.step[i] - bound(i)).max(1e-12);
        let room = 1.0 - (0..self.moi).map(bound).sum::<f64>();
        let factor = room / (0..self.moi).map(spare).sum::<f64>();
        Subsets::new((0..self.moi).map(|i| bound(i) + factor * spare(i)), from.scale, losses)
    }
}

/// Factors the lower triangle in place, and returns the log determinant. No pivot of a matrix with
/// this `ridge` is under it, but for rounding.
fn cholesky(matrix: &mut Matrix, n: usize, ridge: f64) -> f64 {
    let mut determinant = 1.0;
    for i in 0..n {
        for j in 0..=i {
            let rest = matrix[i][j] - (0..j).map(|k| matrix[i][k] * matrix[j][k]).sum::<f64>();
            matrix[i][j] = if i == j { rest.max(ridge).sqrt() } else { rest / matrix[j][j] };
        }
        determinant *= matrix[i][i];
    }
    2.0 * determinant.ln()
}

/// Solves a system from its Cholesky factor.
fn solve(factor: &Matrix, mut x: Vector, n: usize) -> Vector {
    for i in 0..n {
        x[i] = (x[i] - (0..i).map(|k| factor[i][k] * x[k]).sum::<f64>()) / factor[i][i];
    }
    for i in (0..n).rev() {
        x[i] = (x[i] - (i + 1..n).map(|k| factor[k][i] * x[k]).sum::<f64>()) / factor[i][i];
    }
    x
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::joint::assay::scale::Scale;

    fn subsets(proportions: &[f64]) -> Subsets {
        Subsets::new(proportions.iter().copied(), Scale::default(), &Losses::new(0, true))
    }

    #[test]
    fn steps_reach_the_proportions_that_made_the_readings() {
        let truth = subsets(&[0.6, 0.3, 0.1]);
        let readings: Vec<_> = truth.signals.iter().map(|signal| (1e4, 1e4 * signal)).collect();
        let mut at = subsets(&[0.2, 0.3, 0.5]);
        for _ in 0..8 {
            at = Quadratic::new(&at, &readings).advance(&at, 1.0, 1e-6, &Losses::new(0, true));
        }
        (0..3).for_each(|strain| assert!((at.strain(strain) - truth.strain(strain)).abs() < 1e-6));
    }

    #[test]
    fn without_data_the_volume_is_the_whole_simplex() {
        for moi in 2..=8 {
            let at = subsets(&vec![1.0 / moi as f64; moi]);
            assert!(Quadratic::new(&at, &vec![(0.0, 0.0); 1 << moi]).ln_volume.abs() < 1e-9);
        }
    }
}
