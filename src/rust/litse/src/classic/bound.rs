//! How little a child's error can be, known before its column is complete.

use super::column::{Shares, Strains, MAX_MOI};

/// What a node knows of its strains' proportions, as its child's column is filled allele by allele.
pub trait Bound {
    /// The least that the sum of squares gains if `carriers` have an allele seen at `observed`.
    fn cost(&self, carriers: Strains, observed: f64) -> f64;

    /// What is known once they do.
    fn given(&self, carriers: Strains, observed: f64) -> Self;
}

/// With fixed proportions, the bound is the error itself.
impl Bound for &Shares {
    #[inline]
    fn cost(&self, carriers: Strains, observed: f64) -> f64 {
        (carriers.total(self) - observed).powi(2)
    }

    #[inline]
    fn given(&self, _: Strains, _: f64) -> Self {
        self
    }
}

/// A pull towards equal proportions that makes least squares unique. It adds less than this to a
/// sum of squares.
const RIDGE: f64 = 1e-8;

/// The one set of proportions, of any sign but summing to 1, that best fits the alleles so far,
/// kept by recursive least squares. No proportions have a smaller error, so it bounds that of a
/// node whose proportions float.
#[derive(Clone)]
pub struct LeastSquares {
    moi: usize,
    squares: f64,
    proportions: Shares,
    covariance: [Shares; MAX_MOI],
}

impl LeastSquares {
    pub fn new(moi: usize) -> Self {
        let equal = 1.0 / moi as f64;
        let mut fit = Self {
            moi,
            squares: 0.0,
            proportions: Shares::default(),
            covariance: Default::default(),
        };
        fit.proportions[..moi].fill(equal);
        for (strain, row) in fit.covariance[..moi].iter_mut().enumerate() {
            row[..moi].fill(-equal / RIDGE);
            row[strain] += 1.0 / RIDGE;
        }
        fit
    }

    /// A sum of squares that no proportions get under, with room for the ridge and for rounding.
    pub fn floor(&self) -> f64 {
        self.squares * (1.0 - 1e-5) - RIDGE
    }

    /// Takes in a whole locus.
    pub fn add_locus(&mut self, column: &[u8], observed: &[f64]) {
        for (allele, &observed) in observed.iter().enumerate() {
            self.add(Strains::carrying(&column[..self.moi], allele), observed);
        }
    }

    fn add(&mut self, carriers: Strains, observed: f64) {
        let moi = self.moi;
        let mut gain = Shares::default();
        for strain in carriers {
            gain[..moi].iter_mut().zip(&self.covariance[strain]).for_each(|(sum, x)| *sum += x);
        }
        let weight = 1.0 / (1.0 + carriers.total(&gain));
        let residual = observed - carriers.total(&self.proportions);
        self.squares += weight * residual * residual;
        for strain in 0..moi {
            let pull = weight * gain[strain];
            self.proportions[strain] += pull * residual;
            let row = &mut self.covariance[strain][..moi];
            row.iter_mut().zip(&gain).for_each(|(entry, gain)| *entry -= pull * gain);
        }
    }
}

impl Bound for LeastSquares {
    #[inline]
    fn cost(&self, carriers: Strains, observed: f64) -> f64 {
        let variance: f64 = carriers.map(|strain| carriers.total(&self.covariance[strain])).sum();
        (carriers.total(&self.proportions) - observed).powi(2) / (1.0 + 1e-5 + variance)
    }

    fn given(&self, carriers: Strains, observed: f64) -> Self {
        let mut fit = self.clone();
        fit.add(carriers, observed);
        fit
    }
}
