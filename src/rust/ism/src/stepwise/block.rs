//! One block of sites, and its exact solution (section 8).

use monitor::Monitor;
use rustc_hash::FxHashMap;

use crate::configuration::{Configuration, Remnant};
use crate::logs::log_sum;
use crate::recursion::{Recursion, MAX_SHAPES};
use crate::shape::{Reach, Shapes};
use crate::Error;

/// The most numbers that any one cache of blocks holds.
pub const MAX_CACHED: usize = 2_000_000;

/// A configuration as seen at some of its sites alone.
#[derive(Default)]
pub struct Marginal {
    pub configuration: Configuration,
    /// The branch of the whole that each of its branches is.
    pub origins: Vec<u32>,
}

impl Marginal {
    /// Becomes the marginal of `whole` at `block`, which lists each site's branch.
    pub fn take(&mut self, whole: &Configuration, block: &[u32]) -> &Self {
        let Self { configuration: Configuration { branches }, origins } = self;
        branches.clear();
        origins.clear();
        origins.extend([0].iter().chain(block));
        origins.sort_unstable();
        origins.dedup();
        for &origin in origins.iter() {
            let Remnant { parent: mut above, below, .. } = whole.branches[origin as usize];
            let parent = loop {
                match origins.binary_search(&(above as u32)) {
                    Ok(parent) => break parent,
                    Err(_) => above = whole.branches[above].parent,
                }
            };
            if let Some(parent) = branches.get_mut(parent) {
                parent.count -= below;
            }
            let stem = block.iter().filter(|&&branch| branch == origin).count() as u32;
            branches.push(Remnant { parent, stem, count: below, below });
        }
        self
    }
}

/// The exact likelihoods of blocks, shared by all threads.
pub struct Solver {
    shapes: Shapes,
    reach: Vec<Reach>,
    recursion: Recursion,
    /// For each block met, the chance for each lineage of each of its branches.
    chances: FxHashMap<Configuration, Vec<f64>>,
}

impl Solver {
    pub fn new(theta: f64) -> Self {
        let recursion = Recursion::new(theta);
        Self { shapes: Shapes::new(), reach: Vec::new(), recursion, chances: FxHashMap::default() }
    }

    pub fn log_u(&mut self, block: &Configuration, monitor: &Monitor) -> Result<f64, Error> {
        let shape = self.shapes.of(block);
        self.shapes.measure(&mut self.reach);
        if self.reach[shape.index()].stored > MAX_SHAPES as f64 {
            return Err(Error::TooLarge);
        }
        self.recursion.log_u(&mut self.shapes, shape, monitor)
    }

    /// The backward probabilities by Bayes' theorem, shared among each type's lineages.
    pub fn chances(&mut self, block: &Configuration, monitor: &Monitor) -> Result<&[f64], Error> {
        if !self.chances.contains_key(block) {
            let mut terms = vec![f64::NEG_INFINITY; block.branches.len()];
            for branch in block.movable() {
                let mut ancestor = block.clone();
                let factor = f64::from(ancestor.undo(branch));
                terms[branch] = factor.ln() + self.log_u(&ancestor, monitor)?;
            }
            let total = log_sum(&terms);
            let share = |(term, branch): (&f64, &Remnant)| {
                (term - total).exp() / f64::from(branch.count.max(1))
            };
            if self.chances.len() * block.branches.len() > MAX_CACHED {
                self.chances.clear();
            }
            self.chances
                .insert(block.clone(), terms.iter().zip(&block.branches).map(share).collect());
        }
        Ok(&self.chances[block])
    }
}
