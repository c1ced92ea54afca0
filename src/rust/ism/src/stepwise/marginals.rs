//! The report's own proposal: random blocks of sites are solved exactly (section 8).

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use monitor::Monitor;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use super::Proposal;
use crate::configuration::{Configuration, Remnant};
use crate::logs::log_sum;
use crate::recursion::{Recursion, MAX_SHAPES};
use crate::shape::{Reach, Shapes};
use crate::Error;

/// A thread forgets its blocks when they hold this many gains.
const MAX_CACHED: usize = 2_000_000;

pub struct Marginals<'a> {
    block_size: usize,
    /// A random odd number for each branch, to make the fingerprints of blocks.
    salts: Vec<u64>,
    solver: Mutex<Solver>,
    monitor: &'a Monitor,
}

/// The exact likelihoods of blocks, shared by all threads.
struct Solver {
    shapes: Shapes,
    reach: Vec<Reach>,
    recursion: Recursion,
    /// For each block met, the chance for each lineage of each of its branches.
    chances: FxHashMap<Configuration, Vec<f64>>,
}

#[derive(Default)]
pub struct Cache {
    /// The branch of each remaining site.
    sites: Vec<u32>,
    /// Where each block's gains are, by its fingerprint.
    blocks: FxHashMap<u64, Range<u32>>,
    gains: Vec<(u32, f64)>,
}

impl<'a> Marginals<'a> {
    pub fn new(branches: usize, block_size: usize, theta: f64, monitor: &'a Monitor) -> Self {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let salts = (0..branches as u64).map(|branch| hasher.hash_one(branch) | 1).collect();
        let solver = Solver {
            shapes: Shapes::new(),
            reach: Vec::new(),
            recursion: Recursion::new(theta),
            chances: FxHashMap::default(),
        };
        Self { block_size: block_size.max(1), salts, solver: Mutex::new(solver), monitor }
    }

    /// A block is fixed by its sites' branches and carriers, in any order, and by the lineages.
    fn fingerprint(&self, configuration: &Configuration, block: &[u32]) -> u64 {
        let term = |branch: usize| {
            // The high bit counts the site; with it, sums of different carriers stay apart.
            let carriers = u64::from(configuration.branches[branch].below) | 1 << 32;
            self.salts[branch].wrapping_mul(carriers).rotate_left(32).wrapping_mul(self.salts[0])
        };
        block.iter().fold(term(0), |sum, &branch| sum.wrapping_add(term(branch as usize)))
    }

    /// Appends the gains that one block gives to the branches of the whole configuration.
    fn solve(
        &self,
        whole: &Configuration,
        block: &[u32],
        gains: &mut Vec<(u32, f64)>,
    ) -> Result<(), Error> {
        let (marginal, origins) = marginal(whole, block);
        let mut solver = self.solver.lock().unwrap_or_else(PoisonError::into_inner);
        let chances = solver.chances(&marginal, self.monitor)?;
        gains.push((0, chances[0]));
        for (index, branch) in marginal.branches.iter().enumerate().skip(1) {
            gains.push((origins[index], chances[index] - chances[branch.parent]));
        }
        Ok(())
    }
}

/// The configuration as seen at the sites of `block` alone, and where its branches came from.
fn marginal(whole: &Configuration, block: &[u32]) -> (Configuration, Vec<u32>) {
    let mut origins = [&[0], block].concat();
    origins.sort_unstable();
    origins.dedup();
    let mut branches: Vec<Remnant> = Vec::with_capacity(origins.len());
    for &origin in &origins {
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
    (Configuration { branches }, origins)
}

impl Solver {
    /// The backward probabilities by Bayes' theorem, shared among each type's lineages.
    fn chances(&mut self, block: &Configuration, monitor: &Monitor) -> Result<&[f64], Error> {
        if !self.chances.contains_key(block) {
            let mut terms = vec![f64::NEG_INFINITY; block.branches.len()];
            for branch in block.movable() {
                let mut ancestor = block.clone();
                let factor = f64::from(ancestor.undo(branch));
                let shape = self.shapes.of(&ancestor);
                self.shapes.measure(&mut self.reach);
                if self.reach[shape.index()].stored > MAX_SHAPES as f64 {
                    return Err(Error::TooLarge);
                }
                terms[branch] =
                    factor.ln() + self.recursion.log_u(&mut self.shapes, shape, monitor)?;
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

impl Proposal for Marginals<'_> {
    type Scratch = Cache;

    fn score(
        &self,
        configuration: &Configuration,
        scores: &mut [f64],
        cache: &mut Cache,
        rng: &mut StdRng,
    ) -> Result<(), Error> {
        let Cache { sites, blocks, gains } = cache;
        if gains.len() > MAX_CACHED {
            gains.clear();
            blocks.clear();
        }
        sites.clear();
        for (index, branch) in (0..).zip(&configuration.branches) {
            sites.extend((0..branch.stem).map(|_| index));
        }
        // The last block is whatever the others leave, so it needs no shuffling.
        let shuffled = (sites.len() - 1) / self.block_size * self.block_size;
        sites.partial_shuffle(rng, shuffled);
        for block in sites.rchunks(self.block_size) {
            let fingerprint = self.fingerprint(configuration, block);
            let range = match blocks.get(&fingerprint) {
                Some(range) => range.clone(),
                None => {
                    let start = gains.len() as u32;
                    self.solve(configuration, block, gains)?;
                    blocks.insert(fingerprint, start..gains.len() as u32);
                    start..gains.len() as u32
                }
            };
            for &(branch, gain) in &gains[range.start as usize..range.end as usize] {
                scores[branch as usize] += gain;
            }
        }
        Ok(())
    }
}
