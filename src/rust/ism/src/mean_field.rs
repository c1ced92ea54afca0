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

use monitor::Monitor;
use rand::rngs::StdRng;
use statrs::function::factorial::ln_factorial;

use crate::configuration::Configuration;
use crate::importance::Sampler;
use crate::shape::Shapes;
use crate::{Error, GeneTree};
use draw::Genealogy;
use field::{Field, Pilot};
use grid::Grid;
use table::Tables;

const PILOT_DRAWS: usize = 200;
const MAX_PILOTS: usize = 30;

pub struct MeanField<'a> {
    grid: Grid,
    tables: Tables,
    thetas: &'a [f64],
    /// At each theta, the log of `(theta / 2)^s` times the ways to order the sequences.
    shared: Vec<f64>,
}

impl<'a> MeanField<'a> {
    /// Fits the curve `m(t)` to short pilot runs at `driving`, and keeps the best one tried.
    pub fn new(
        tree: &GeneTree,
        driving: f64,
        thetas: &'a [f64],
        mut rng: StdRng,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let mut shapes = Shapes::new();
        shapes.of(&Configuration::new(tree));
        let grid = Grid::new(tree.sequences(), tree.sites(), driving);
        let mut field = Field::guess(tree, driving, &grid);
        let mut genealogy = Genealogy::default();
        let mut best: Option<(f64, Tables)> = None;
        for _ in 0..MAX_PILOTS {
            let tables = Tables::new(&shapes, &grid, &field.survival(&grid), monitor)?;
            let mut pilot = Pilot::new(&grid);
            let mut quality = 0.0;
            for _ in 0..PILOT_DRAWS {
                monitor.check()?;
                genealogy.draw(&tables, &grid, &mut rng);
                pilot.record(&genealogy.coalescences, &grid);
                quality += genealogy.log_weight - driving / 2.0 * genealogy.length;
            }
            // The mean log weight falls short of the log-likelihood by the proposal's divergence.
            let is_settled = field.refit(&pilot, &grid);
            if is_settled || best.as_ref().map_or(true, |(best, _)| quality > *best) {
                best = Some((quality, tables));
            }
            if is_settled {
                break;
            }
        }
        let (_, tables) = best.expect("at least one pilot ran");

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
        rng: &mut StdRng,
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
