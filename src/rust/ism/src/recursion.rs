//! Recursion (5), a shape at a time.
//!
//! With n lineages and s sites the likelihood is `n! theta^s u`, and `u` is the sum over a shape's
//! moves of `rate * u(ancestor)`, divided by `n (n - 1 + theta)`.

use monitor::Monitor;

use crate::logs::log_sum;
use crate::shape::{ShapeId, Shapes};
use crate::Error;

/// The most shapes that are kept, at about 250 bytes each.
pub const MAX_SHAPES: usize = 3_000_000;

/// Twice the rate of all events among `lineages`.
pub fn total_rate(lineages: u32, theta: f64) -> f64 {
    f64::from(lineages) * (f64::from(lineages) - 1.0 + theta)
}

/// Remembers `ln u` of each shape at one theta.
pub struct Recursion {
    theta: f64,
    known: Vec<Option<f64>>,
}

impl Recursion {
    pub fn new(theta: f64) -> Self {
        Self { theta, known: Vec::new() }
    }

    /// `ln u` of a whole tree.
    pub fn log_u(
        &mut self,
        shapes: &mut Shapes,
        tree: ShapeId,
        monitor: &Monitor,
    ) -> Result<f64, Error> {
        if let Some(&Some(value)) = self.known.get(tree.index()) {
            return Ok(value);
        }
        let (mut pending, mut terms) = (vec![tree], Vec::new());
        while let Some(&shape) = pending.last() {
            monitor.check()?;
            shapes.moves(shape);
            if shapes.len() > MAX_SHAPES {
                return Err(Error::TooLarge);
            }
            self.known.resize(shapes.len(), None);
            let lineages = shapes[shape].lineages;
            let moves = shapes.moves(shape);
            if let Some(unknown) = moves.iter().find(|m| self.known[m.to.index()].is_none()) {
                pending.push(unknown.to);
                continue;
            }
            terms.clear();
            terms
                .extend(moves.iter().filter_map(|m| Some(self.known[m.to.index()]? + m.rate.ln())));
            // Moves are listed as their shapes were met, an order that must not show in the sum.
            terms.sort_unstable_by(f64::total_cmp);
            self.known[shape.index()] = Some(match lineages {
                1 => 0.0,
                _ => log_sum(&terms) - total_rate(lineages, self.theta).ln(),
            });
            pending.pop();
        }
        Ok(self.known[tree.index()].expect("the last shape solved is the tree"))
    }
}
