//! The report's own proposal: random blocks of sites are solved exactly (section 8).

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Mutex, PoisonError};

use monitor::Monitor;
use rand::rngs::SmallRng;
use rand::RngCore;
use rustc_hash::FxHashMap;
use statrs::function::factorial::ln_factorial;

use super::block::{Marginal, Solver, MAX_CACHED};
use super::Proposal;
use crate::configuration::{Configuration, Remnant};
use crate::{Error, GeneTree};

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

#[derive(Default)]
pub struct Cache {
    /// The branch of each remaining site.
    sites: Vec<u32>,
    /// What a site on each branch adds to the fingerprint of its block.
    prints: Vec<u64>,
    /// Where each block's gains start, by its fingerprint.
    blocks: FxHashMap<u64, usize>,
    gains: Vec<(u32, f32)>,
    /// The starts of this step's blocks. Finding them all first lets their reads overlap.
    starts: Vec<usize>,
    marginal: Marginal,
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
        Self {
            theta,
            block_size,
            width,
            sites: sites.collect(),
            salts,
            solver: Mutex::new(Solver::new(theta)),
            monitor,
        }
    }

    /// Lists the remaining sites' branches, so that their chunks are a random partition.
    fn deal(&self, configuration: &Configuration, sites: &mut Vec<u32>, rng: &mut SmallRng) {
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
        marginal: &mut Marginal,
        gains: &mut Vec<(u32, f32)>,
    ) -> Result<(), Error> {
        let Marginal { configuration: marginal, origins } = marginal.take(whole, block);
        let mut solver = self.solver.lock().unwrap_or_else(PoisonError::into_inner);
        let chances = solver.chances(marginal, self.monitor)?;
        let end = gains.len() + self.width;
        gains.push((0, chances[0] as f32));
        for (index, branch) in marginal.branches.iter().enumerate().skip(1) {
            gains.push((origins[index], (chances[index] - chances[branch.parent]) as f32));
        }
        gains.resize(end, (0, 0.0));
        Ok(())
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
        rng: &mut SmallRng,
    ) -> Result<(), Error> {
        let Cache { sites, prints, blocks, gains, starts, marginal, .. } = cache;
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
        starts.clear();
        for block in sites.chunks(self.block_size) {
            let fingerprint =
                block.iter().fold(prints[0], |sum, &b| sum.wrapping_add(prints[b as usize]));
            let start = match blocks.entry(fingerprint) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(unknown) => {
                    self.solve(configuration, block, marginal, gains)?;
                    *unknown.insert(gains.len() - self.width)
                }
            };
            starts.push(start);
        }
        for &start in starts.iter() {
            for &(branch, gain) in &gains[start..start + self.width] {
                scores[branch as usize] += f64::from(gain);
            }
        }
        Ok(())
    }
}
