//! The report's own proposal: random blocks of sites are solved exactly (section 8).

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Mutex, PoisonError};

use monitor::Monitor;
use rand::rngs::StdRng;
use rand::RngCore;
use rustc_hash::FxHashMap;
use statrs::function::factorial::ln_factorial;

use super::Proposal;
use crate::configuration::{Configuration, Remnant};
use crate::logs::log_sum;
use crate::recursion::{Recursion, MAX_SHAPES};
use crate::shape::{Reach, Shapes};
use crate::{Error, GeneTree};

/// A thread forgets its blocks when they hold this many gains.
const MAX_CACHED: usize = 2_000_000;

pub struct Marginals<'a> {
    theta: f64,
    block_size: usize,
    /// The gains kept for each block: the most branches that one can have.
    width: usize,
    /// Each site's branch, and its place on that branch's stem.
    sites: Vec<(u32, u32)>,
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
    /// What a site on each branch adds to the fingerprint of its block.
    prints: Vec<u64>,
    /// Where each block's gains start, by its fingerprint.
    blocks: FxHashMap<u64, usize>,
    gains: Vec<(u32, f32)>,
    /// The log-likelihood of each configuration met that is one block.
    endings: FxHashMap<Configuration, f64>,
}

impl<'a> Marginals<'a> {
    pub fn new(tree: &GeneTree, block_size: usize, theta: f64, monitor: &'a Monitor) -> Self {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let branches = (0_u32..).zip(&tree.branches);
        let salts = branches.clone().map(|(index, _)| hasher.hash_one(index) | 1).collect();
        let sites =
            branches.flat_map(|(index, b)| (0..b.sites.len() as u32).map(move |at| (index, at)));
        let block_size = block_size.max(1);
        let width = tree.branches.len().min(block_size + 1);
        let solver = Solver {
            shapes: Shapes::new(),
            reach: Vec::new(),
            recursion: Recursion::new(theta),
            chances: FxHashMap::default(),
        };
        Self {
            theta,
            block_size,
            width,
            sites: sites.collect(),
            salts,
            solver: Mutex::new(solver),
            monitor,
        }
    }

    /// Lists the remaining sites' branches, so that their chunks are a random partition.
    fn deal(&self, configuration: &Configuration, sites: &mut Vec<u32>, rng: &mut StdRng) {
        sites.resize(self.sites.len(), 0);
        let mut left = 0;
        for &(branch, place) in &self.sites {
            sites[left] = branch;
            left += usize::from(place < configuration.branches[branch as usize].stem);
        }
        sites.truncate(left);
        // Fisher-Yates, four places to a random number. The last block is what the others leave.
        let mut fraction = 0;
        for place in 0..(left - 1) / self.block_size * self.block_size {
            if place % 4 == 0 {
                fraction = rng.next_u64();
            }
            let scaled = u128::from(fraction) * (left - place) as u128;
            sites.swap(place, place + (scaled >> 64) as usize);
            fraction = scaled as u64;
        }
    }

    /// Appends the gains that one block gives to the branches of the whole configuration.
    fn solve(
        &self,
        whole: &Configuration,
        block: &[u32],
        gains: &mut Vec<(u32, f32)>,
    ) -> Result<(), Error> {
        let (marginal, origins) = marginal(whole, block);
        let mut solver = self.solver.lock().unwrap_or_else(PoisonError::into_inner);
        let chances = solver.chances(&marginal, self.monitor)?;
        let end = gains.len() + self.width;
        gains.push((0, chances[0] as f32));
        for (index, branch) in marginal.branches.iter().enumerate().skip(1) {
            gains.push((origins[index], (chances[index] - chances[branch.parent]) as f32));
        }
        gains.resize(end, (0, 0.0));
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
    fn log_u(&mut self, block: &Configuration, monitor: &Monitor) -> Result<f64, Error> {
        let shape = self.shapes.of(block);
        self.shapes.measure(&mut self.reach);
        if self.reach[shape.index()].stored > MAX_SHAPES as f64 {
            return Err(Error::TooLarge);
        }
        self.recursion.log_u(&mut self.shapes, shape, monitor)
    }

    /// The backward probabilities by Bayes' theorem, shared among each type's lineages.
    fn chances(&mut self, block: &Configuration, monitor: &Monitor) -> Result<&[f64], Error> {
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

impl Proposal for Marginals<'_> {
    type Scratch = Cache;

    /// Once one block holds every site the proposal is optimal, and every way on weighs the same.
    fn ending(
        &self,
        configuration: &Configuration,
        sites: usize,
        thetas: &[f64],
        cache: &mut Cache,
    ) -> Result<Option<f64>, Error> {
        if sites > self.block_size || thetas != [self.theta] {
            return Ok(None);
        }
        if let Some(&known) = cache.endings.get(configuration) {
            return Ok(Some(known));
        }
        let mut solver = self.solver.lock().unwrap_or_else(PoisonError::into_inner);
        let value = solver.log_u(configuration, self.monitor)?
            + ln_factorial(configuration.lineages().into())
            + sites as f64 * self.theta.ln();
        if cache.endings.len() * configuration.branches.len() < MAX_CACHED {
            cache.endings.insert(configuration.clone(), value);
        }
        Ok(Some(value))
    }

    fn score(
        &self,
        configuration: &Configuration,
        scores: &mut [f64],
        cache: &mut Cache,
        rng: &mut StdRng,
    ) -> Result<(), Error> {
        let Cache { sites, prints, blocks, gains, .. } = cache;
        if gains.len() > MAX_CACHED {
            gains.clear();
            blocks.clear();
        }
        self.deal(configuration, sites, rng);
        // A block is fixed by the lineages and by its sites' branches and carriers, in any order.
        let print = |(branch, salt): (&Remnant, &u64)| {
            let mixed = salt.wrapping_add(branch.below.into()).wrapping_mul(self.salts[0]);
            let mixed = (mixed ^ mixed >> 32).wrapping_mul(*salt);
            mixed ^ mixed >> 29
        };
        prints.clear();
        prints.extend(configuration.branches.iter().zip(&self.salts).map(print));
        for block in sites.chunks(self.block_size) {
            let fingerprint =
                block.iter().fold(prints[0], |sum, &b| sum.wrapping_add(prints[b as usize]));
            let start = match blocks.entry(fingerprint) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(unknown) => {
                    self.solve(configuration, block, gains)?;
                    *unknown.insert(gains.len() - self.width)
                }
            };
            for &(branch, gain) in &gains[start..start + self.width] {
                scores[branch as usize] += f64::from(gain);
            }
        }
        Ok(())
    }
}
