//! The mean-field sampler, which draws whole genealogies with their times.
//!
//! A gene tree's subtrees affect each other only through the factor `exp(-∫ n (n - 1) / 2 dt)`,
//! for n lineages in all. With `n^2 / 2` replaced by its tangent at a curve `m(t)` they are
//! independent, and each can be tabulated from its tips and then drawn from its root. A draw is
//! weighted by its true density over the density really drawn from, so the tangent, the grid and
//! the pooling of children cost variance and never bias.

mod draw;
mod field;
mod grid;
mod pool;
mod table;
mod tuning;

use monitor::Monitor;
use rand::rngs::SmallRng;
use statrs::function::factorial::ln_factorial;

use crate::importance::Sampler;
use crate::{Error, GeneTree};
use draw::Genealogy;
use grid::Grid;
use table::Tables;

pub struct MeanField<'a> {
    grid: Grid,
    tables: Tables,
    thetas: &'a [f64],
    /// At each theta, the log of `(theta / 2)^s` times the ways to order the sequences.
    shared: Vec<f64>,
}

impl<'a> MeanField<'a> {
    /// Tunes the proposal to `driving`. Its draws are then weighted at each of `thetas`.
    pub fn new(
        tree: &GeneTree,
        driving: f64,
        thetas: &'a [f64],
        mut rng: SmallRng,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let grid = Grid::new(tree.sequences(), tree.sites(), driving);
        let tables = tuning::tune(tree, driving, &grid, &mut rng, monitor)?;
        let ties: f64 = tree.branches.iter().map(|branch| ln_factorial(branch.count.into())).sum();
        let (orders, sites) = (ln_factorial(tree.sequences() as u64) - ties, tree.sites() as f64);
        let shared = thetas.iter().map(|theta| orders + sites * (theta / 2.0).ln()).collect();
        Ok(Self { grid, tables, thetas, shared })
    }
}

impl Sampler for MeanField<'_> {
    type Scratch = Genealogy;

    fn draw(
        &self,
        genealogy: &mut Genealogy,
        rng: &mut SmallRng,
        log_weights: &mut [f64],
    ) -> Result<(), Error> {
        genealogy.draw(&self.tables, &self.grid, rng);
        for ((log_weight, theta), shared) in
            log_weights.iter_mut().zip(self.thetas).zip(&self.shared)
        {
            *log_weight = shared + genealogy.log_weight - theta / 2.0 * genealogy.length;
        }
        Ok(())
    }
}
