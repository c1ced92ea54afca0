//! Sweeps the product of a subtree's and a trunk's states from the oldest to the data.
//!
//! A level is the configurations with the same number of events left, and depends on the level
//! before it alone. It is a run of blocks, one for each pair of layers. A block has a row for each
//! of the trunk's states and a column for each of the subtree's.

use std::ops::RangeInclusive;

use monitor::{Monitor, Stopped};
use rayon::prelude::*;

use super::layers::Layer;
use crate::logs::log_add;
use crate::recursion::total_rate;

/// A thread takes at least this many cells at once.
const CELLS_PER_TASK: usize = 16_384;

pub struct Problem<'a> {
    pub subtree: &'a [Layer],
    pub trunk: &'a [Layer],
    /// `ln u` for each layer and state of the trunk, with the subtree down to one tip.
    pub border: &'a [Vec<f64>],
    pub sequences: u32,
    pub theta: f64,
}

/// A positive number. Plain floats are fast, and [`Logged`] ones have any range.
pub trait Number: Copy + PartialOrd + Send + Sync {
    const ZERO: Self;
    /// The logarithms that it holds with room to spare.
    const RANGE: RangeInclusive<f64>;
    fn exp(log: f64) -> Self;
    fn ln(self) -> f64;
    fn times(self, other: Self) -> Self;
    fn plus(self, rate: f64, other: Self) -> Self;
}

impl Number for f64 {
    const ZERO: Self = 0.0;
    const RANGE: RangeInclusive<f64> = -600.0..=600.0;
    fn exp(log: f64) -> Self {
        log.exp()
    }
    fn ln(self) -> f64 {
        self.ln()
    }
    fn times(self, other: Self) -> Self {
        self * other
    }
    fn plus(self, rate: f64, other: Self) -> Self {
        self + rate * other
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Logged(f64);

impl Number for Logged {
    const ZERO: Self = Self(f64::NEG_INFINITY);
    const RANGE: RangeInclusive<f64> = f64::MIN..=f64::MAX;
    fn exp(log: f64) -> Self {
        Self(log)
    }
    fn ln(self) -> f64 {
        self.0
    }
    fn times(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
    fn plus(self, rate: f64, other: Self) -> Self {
        Self(log_add(self.0, rate.ln() + other.0))
    }
}

/// The least and greatest of some numbers.
#[derive(Clone, Copy)]
struct Span<N>(N, N);

impl<N: Number> Span<N> {
    fn empty() -> Self {
        Self(N::exp(f64::INFINITY), N::ZERO)
    }

    fn join(self, other: Self) -> Self {
        Self(
            if other.0 < self.0 { other.0 } else { self.0 },
            if other.1 > self.1 { other.1 } else { self.1 },
        )
    }
}

struct Level<N> {
    cells: Vec<N>,
    /// Where the block of each of the subtree's layers starts.
    starts: Vec<usize>,
}

/// `ln u` of the data, or `None` if some level does not fit in the range of `N`.
pub fn sweep<N: Number>(problem: &Problem, monitor: &Monitor) -> Result<Option<f64>, Stopped> {
    let &Problem { subtree, trunk, border, sequences, theta } = problem;
    if subtree.len() == 1 {
        monitor.advance(trunk.len())?;
        return Ok(Some(border[trunk.len() - 1][0]));
    }
    let level = || Level { cells: Vec::<N>::new(), starts: vec![0; subtree.len()] };
    let (mut old, mut new) = (level(), level());
    let divisors: Vec<_> = (0..=sequences).map(|n| total_rate(n, theta).ln()).collect();
    // Each level is stored over a scale of its own, which centres the range of the one before.
    let (mut scale, mut shift) = (border[0][0], 0.0);
    for events in 0..subtree.len() + trunk.len() - 1 {
        scale += shift;
        let factors: Vec<_> = divisors.iter().map(|divisor| N::exp(-divisor - shift)).collect();
        let layers = (events + 1).saturating_sub(trunk.len())..subtree.len().min(events + 1);
        let size = |x: usize| subtree[x].len() * trunk[events - x].len();
        new.cells.resize(layers.clone().map(size).sum(), N::ZERO);

        let (mut blocks, mut rest, mut start) = (Vec::new(), &mut new.cells[..], 0);
        for x in layers {
            let block;
            (block, rest) = rest.split_at_mut(size(x));
            blocks.push((x, block));
            new.starts[x] = start;
            start += size(x);
        }
        let blocks_per_task = 1 + CELLS_PER_TASK * blocks.len() / (start + 16 * blocks.len());
        let spans = blocks.into_par_iter().with_min_len(blocks_per_task).map(|(x, block)| {
            let (y, width) = (events - x, subtree[x].len());
            let fill = |(state, row): (usize, &mut [N])| {
                if x == 0 {
                    row[0] = N::exp(border[y][state] - scale);
                    return Span(row[0], row[0]);
                }
                fill_row(problem, &old, (x, y, state), &factors, row)
            };
            if block.len() < CELLS_PER_TASK {
                return block
                    .chunks_mut(width)
                    .enumerate()
                    .map(fill)
                    .fold(Span::empty(), Span::join);
            }
            let rows = block.par_chunks_mut(width).with_min_len(1 + CELLS_PER_TASK / width);
            rows.enumerate().map(fill).reduce(Span::empty, Span::join)
        });
        let Span(least, greatest) = spans.reduce(Span::empty, Span::join);
        if !N::RANGE.contains(&least.ln()) || !N::RANGE.contains(&greatest.ln()) {
            return Ok(None);
        }
        shift = (least.ln() + greatest.ln()) / 2.0;
        std::mem::swap(&mut old, &mut new);
        monitor.advance(1)?;
    }
    Ok(Some(old.cells[0].ln() + scale))
}

/// Recursion (5) for one state of the trunk's layer `y`, across the subtree's layer `x`.
fn fill_row<N: Number>(
    problem: &Problem,
    old: &Level<N>,
    (x, y, state): (usize, usize, usize),
    factors: &[N],
    row: &mut [N],
) -> Span<N> {
    let (subtree, trunk) = (&problem.subtree[x], &problem.trunk[y]);
    row.fill(N::ZERO);
    let narrower = problem.subtree[x - 1].len();
    let source = &old.cells[old.starts[x - 1] + state * narrower..][..narrower];
    for link in &subtree.links {
        let cell = &mut row[link.from as usize];
        *cell = cell.plus(link.rate, source[link.to as usize]);
    }
    for link in trunk.links_of(state) {
        let source = &old.cells[old.starts[x] + link.to as usize * row.len()..];
        row.iter_mut().zip(source).for_each(|(cell, &from)| *cell = cell.plus(link.rate, from));
    }
    // The stump is no lineage of its own.
    let factors = &factors[trunk.lineages[state] as usize - 1..];
    row.iter_mut().zip(&subtree.lineages).fold(Span::empty(), |span, (cell, &lineages)| {
        *cell = cell.times(factors[lineages as usize]);
        span.join(Span(*cell, *cell))
    })
}
