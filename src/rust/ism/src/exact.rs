//! The exact likelihood, by a dense sweep.
//!
//! The gene tree is cut in two: a subtree, and the trunk with a stump in its place. Until the
//! subtree is down to one tip, a configuration is any state of the one with any state of the other.
//! So only the two parts' states are listed, and their product is swept as dense blocks.

mod layers;
mod sweep;

use monitor::Monitor;
use statrs::function::factorial::ln_factorial;

use crate::configuration::Configuration;
use crate::recursion::{Recursion, MAX_SHAPES};
use crate::shape::{Reach, ShapeId, Shapes};
use crate::{Error, GeneTree};
use layers::Layer;
use sweep::{sweep, Logged};

/// Work is counted in cells of the sweep. This much takes about ten seconds and a gigabyte.
const MAX_WORK: f64 = 2e9;
/// The work of listing one shape, and of starting one block.
const SHAPE_WORK: f64 = 200.0;
const BLOCK_WORK: f64 = 30.0;

/// Where to cut a tree, and what the sum will then cost.
pub struct Plan {
    shapes: Shapes,
    subtree: ShapeId,
    trunk: ShapeId,
    /// The work for one theta: infinite if the parts are too large to list.
    pub work: f64,
}

impl Plan {
    /// Tries each cut on the way down through the largest subtrees.
    pub fn new(tree: &GeneTree) -> Self {
        let mut shapes = Shapes::new();
        let root = shapes.of(&Configuration::new(tree));
        let mut reach = Vec::new();
        shapes.measure(&mut reach);
        let whole = reach[root.index()];
        let mut best = (work(reach[ShapeId::TIP.index()], whole), ShapeId::TIP, root);

        let (mut path, mut subtree) = (Vec::new(), root);
        while whole.states < 10.0 * MAX_WORK && path.len() < 100 {
            let form = shapes[subtree].form.clone();
            let size = |at: &usize| reach[form.children[*at].0.index()].states as u64;
            let Some(at) = (0..form.children.len()).max_by_key(size) else { break };
            subtree = form.children[at].0;
            path.push((form, at));
            let trunk = (path.iter().rev()).fold(ShapeId::STUMP, |child, (form, at)| {
                shapes.intern(form.replacing(*at, child))
            });
            shapes.measure(&mut reach);
            let work = work(reach[subtree.index()], reach[trunk.index()]);
            if work < best.0 {
                best = (work, subtree, trunk);
            }
        }
        let (work, subtree, trunk) = best;
        Self { shapes, subtree, trunk, work }
    }
}

fn work(subtree: Reach, trunk: Reach) -> f64 {
    let stored = subtree.stored + trunk.stored;
    if stored > 0.9 * MAX_SHAPES as f64 {
        return f64::INFINITY;
    }
    // About half of the trunk's states still have the stump.
    subtree.states * trunk.states / 2.0
        + BLOCK_WORK * subtree.events * trunk.events
        + SHAPE_WORK * stored
}

/// A tree made ready for any number of thetas.
pub struct Exact {
    plan: Plan,
    subtree: Vec<Layer>,
    trunk: Vec<Layer>,
    sequences: usize,
    sites: usize,
}

impl Exact {
    pub fn new(tree: &GeneTree, mut plan: Plan, monitor: &Monitor) -> Result<Self, Error> {
        if plan.work > MAX_WORK {
            return Err(Error::TooLarge);
        }
        let subtree = layers::list(&mut plan.shapes, plan.subtree, monitor)?;
        let trunk = layers::list(&mut plan.shapes, plan.trunk, monitor)?;
        Ok(Self { plan, subtree, trunk, sequences: tree.sequences(), sites: tree.sites() })
    }

    /// The units of progress that one theta reports.
    pub fn steps(&self) -> usize {
        self.subtree.len() + self.trunk.len() - 1
    }

    pub fn log_likelihood(&mut self, theta: f64, monitor: &Monitor) -> Result<f64, Error> {
        // Once the subtree is one tip, the stump is that tip and the trunk is the whole tree.
        let mut recursion = Recursion::new(theta);
        let mut solve = |&shape| recursion.log_u(&mut self.plan.shapes, shape, monitor);
        let border = (self.trunk.iter())
            .map(|layer| layer.shapes.iter().map(&mut solve).collect())
            .collect::<Result<Vec<Vec<f64>>, _>>()?;

        let problem = sweep::Problem {
            subtree: &self.subtree,
            trunk: &self.trunk,
            border: &border,
            sequences: self.sequences as u32,
            theta,
        };
        let log_u = match sweep::<f64>(&problem, monitor)? {
            Some(log_u) => log_u,
            None => sweep::<Logged>(&problem, monitor)?.expect("logarithms have the range"),
        };
        Ok(log_u + ln_factorial(self.sequences as u64) + self.sites as f64 * theta.ln())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network;
    use crate::testing::{exact, random_tree, star, tree};

    #[test]
    fn agrees_with_the_labelled_network_on_random_trees() {
        for seed in 0..60 {
            let tree = random_tree(2 + seed as usize % 9, 2.5, seed);
            for theta in [0.01, 2.0, 300.0] {
                let Ok(network) = network(&tree, theta) else { continue };
                assert_eq!(network.vertices.len() as f64, tree.configurations());
                assert!((exact(&tree, theta) - network.vertices[0].log_likelihood).abs() < 1e-10);
            }
        }
    }

    #[test]
    fn keeps_its_digits_where_floats_would_underflow() {
        let (left, right) =
            ("1".repeat(150) + &"0".repeat(150), "0".repeat(150) + &"1".repeat(150));
        let tree = tree(&[(&left, 120), (&right, 1), (&"0".repeat(300), 2)]);
        for theta in [1e-6, 1e6] {
            let mut shapes = Shapes::new();
            let root = shapes.of(&Configuration::new(&tree));
            let log_u =
                Recursion::new(theta).log_u(&mut shapes, root, &Monitor::default()).unwrap();
            let expected = log_u + ln_factorial(123) + 300.0 * f64::ln(theta);
            assert!((exact(&tree, theta) - expected).abs() < 1e-8);
        }
    }

    #[test]
    fn a_star_of_like_tips_is_cheap() {
        let tree = star(20, &[(1, 1); 40]);
        assert!(tree.configurations() > 1e13);
        assert!(Plan::new(&tree).work < 1e6);
    }
}
