//! Tunes the proposal on short pilot runs, whose draws are then thrown away.

use monitor::Monitor;
use rand::rngs::SmallRng;

use super::draw::Genealogy;
use super::field::{Field, Pilot};
use super::grid::Grid;
use super::table::Tables;
use crate::configuration::Configuration;
use crate::logs::log_sum;
use crate::shape::Shapes;
use crate::{Error, GeneTree};

const PILOT_DRAWS: usize = 200;
const MAX_PILOTS: usize = 30;
/// The states that one branch may have: at first, and if pooling proves costly.
const BUDGETS: [usize; 3] = [4000, 24_000, 128_000];
/// A pilot with a smaller effective sample size than this is worth the second budget. The third
/// takes seconds, and needs a pilot half as good.
const POOR_ESS: f64 = 40.0;

/// A later trial has the better curve, so it must look worse by more than this to lose.
const NOISE: f64 = 0.2;

struct Trial {
    tables: Tables,
    /// The mean log weight, which falls short of the log-likelihood by the proposal's divergence.
    quality: f64,
    ess: f64,
}

/// Refits the curve `m(t)` until it settles, and then pools fewer children while that may help.
pub fn tune(
    tree: &GeneTree,
    theta: f64,
    grid: &Grid,
    rng: &mut SmallRng,
    monitor: &Monitor,
) -> Result<Tables, Error> {
    let mut shapes = Shapes::new();
    shapes.of(&Configuration::new(tree));
    let mut field = Field::guess(tree, theta, grid);
    let mut genealogy = Genealogy::default();
    let mut attempt = |max_states| -> Result<(Trial, bool), Error> {
        let tables = Tables::new(&shapes, max_states, grid, &field.survival(grid), monitor)?;
        let (mut pilot, mut log_weights) = (Pilot::new(grid), Vec::new());
        for _ in 0..PILOT_DRAWS {
            monitor.check()?;
            genealogy.draw(&tables, grid, rng);
            pilot.record(&genealogy.coalescences, grid);
            log_weights.push(genealogy.log_weight - theta / 2.0 * genealogy.length);
        }
        let quality = log_weights.iter().sum::<f64>() / PILOT_DRAWS as f64;
        let log_squares: Vec<_> = log_weights.iter().map(|log| 2.0 * log).collect();
        let ess = (2.0 * log_sum(&log_weights) - log_sum(&log_squares)).exp();
        Ok((Trial { tables, quality, ess }, field.refit(&pilot, grid)))
    };

    let (mut best, mut is_settled) = attempt(BUDGETS[0])?;
    for (round, budget) in BUDGETS.into_iter().enumerate() {
        if round > 0 {
            let has_room = best.tables.smallest_tilted().is_some_and(|states| 2 * states <= budget);
            is_settled = !has_room || best.ess >= POOR_ESS / round as f64;
        }
        for _ in 0..MAX_PILOTS {
            if is_settled {
                break;
            }
            let trial;
            (trial, is_settled) = match attempt(budget) {
                Err(Error::TooLarge) => return Ok(best.tables),
                result => result?,
            };
            if trial.quality > best.quality - NOISE {
                best = trial;
            }
        }
    }
    Ok(best.tables)
}
