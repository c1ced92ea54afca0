//! Importance sampling (section 6): runs any proposal in parallel, and judges its weights.

use std::sync::{Mutex, PoisonError};

use monitor::Monitor;
use rand::rngs::{SmallRng, StdRng};
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::Error;

/// The likelihood at one theta.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub log_likelihood: f64,
    /// The standard error of the logarithm: 0 if exact, and infinite if the weights collapsed.
    pub se: f64,
    /// The effective sample size (10), if it was sampled.
    pub ess: Option<f64>,
}

/// Draws histories of the data.
pub trait Sampler: Sync {
    /// A thread's buffers and caches, which never change what is drawn.
    type Scratch: Default + Send;

    /// Draws one history, and writes its log weight at each of the sampler's thetas.
    fn draw(
        &self,
        scratch: &mut Self::Scratch,
        rng: &mut SmallRng,
        log_weights: &mut [f64],
    ) -> Result<(), Error>;
}

/// Names the independent random streams of one run.
#[derive(Debug, Clone, Copy)]
pub struct Streams {
    pub seed: u64,
    pub run: u64,
}

impl Streams {
    /// The stream that no batch of draws uses.
    pub const PILOT: u64 = u64::MAX;

    pub fn rng(self, stream: u64) -> SmallRng {
        let mut key = [0; 32];
        key[..24].copy_from_slice(&[self.seed, self.run, stream].map(u64::to_le_bytes).concat());
        // The fast generator wants a well-mixed seed.
        SmallRng::from_rng(&mut StdRng::from_seed(key))
    }
}

/// Picks an index in proportion to its weight, and gives one over its chance.
pub fn choose(weights: &[f64], rng: &mut SmallRng) -> (usize, f64) {
    if weights.len() == 1 {
        return (0, 1.0);
    }
    let total: f64 = weights.iter().sum();
    let mut left = rng.random::<f64>() * total;
    let passed = weights[..weights.len() - 1].iter().filter(|&weight| {
        left -= weight;
        left >= 0.0
    });
    let index = passed.count();
    (index, total / weights[index])
}

/// The sums of weights and of their squares, over the largest weight.
#[derive(Debug, Clone, Copy)]
struct Sums {
    log_largest: f64,
    weights: f64,
    squares: f64,
}

impl Sums {
    const EMPTY: Self = Self { log_largest: f64::MIN, weights: 0.0, squares: 0.0 };

    fn add(&mut self, mut other: Self) {
        if other.log_largest > self.log_largest {
            std::mem::swap(self, &mut other);
        }
        let ratio = (other.log_largest - self.log_largest).exp();
        self.weights += ratio * other.weights;
        self.squares += ratio * ratio * other.squares;
    }

    /// Sound weights have an ESS in proportion to the draws. Under a tail so heavy that the sample
    /// variance misleads (a Pareto shape over 3/4), it grows more slowly than their square root.
    /// A short run can miss such a tail altogether, hence the floor.
    fn estimate(self, draws: f64) -> Estimate {
        let ess = (self.weights * self.weights / self.squares).min(draws);
        let is_sound = ess >= (2.0 * draws.sqrt()).max(100.0).min(0.3 * draws);
        Estimate {
            log_likelihood: self.log_largest + (self.weights / draws).ln(),
            se: if is_sound { ((draws / ess - 1.0) / (draws - 1.0)).sqrt() } else { f64::INFINITY },
            ess: Some(ess),
        }
    }
}

/// Averages the weights (7) at each of `thetas` values. Draws come in fixed batches with a stream
/// each, so the number of threads does not matter.
pub fn sample<S: Sampler>(
    sampler: &S,
    thetas: usize,
    draws: usize,
    streams: Streams,
    monitor: &Monitor,
) -> Result<Vec<Estimate>, Error> {
    let size = draws.div_ceil(256).max(100);
    let scratches: Vec<Mutex<S::Scratch>> =
        (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
    let batch = |batch: usize| {
        let thread = rayon::current_thread_index().unwrap_or(0) % scratches.len();
        let mut scratch = scratches[thread].lock().unwrap_or_else(PoisonError::into_inner);
        let mut rng = streams.rng(batch as u64);
        let (mut sums, mut log_weights) = (vec![Sums::EMPTY; thetas], vec![0.0; thetas]);
        let draws = size.min(draws - batch * size);
        for _ in 0..draws {
            monitor.check()?;
            sampler.draw(&mut scratch, &mut rng, &mut log_weights)?;
            for (sums, &log_largest) in sums.iter_mut().zip(&log_weights) {
                sums.add(Sums { log_largest, weights: 1.0, squares: 1.0 });
            }
        }
        monitor.advance(draws)?;
        Ok(sums)
    };
    let batches: Vec<_> =
        (0..draws.div_ceil(size)).into_par_iter().map(batch).collect::<Result<_, Error>>()?;
    let estimate = |theta: usize| {
        let mut total = Sums::EMPTY;
        batches.iter().for_each(|sums| total.add(sums[theta]));
        total.estimate(draws as f64)
    };
    Ok((0..thetas).map(estimate).collect())
}
