//! Keeps the table of a branch with many children small.
//!
//! A table tells children apart only by their pool, and counts how many of each pool have joined.
//! Children of one shape share a pool at no loss. On a star-like branch, children that tend to join
//! at like times are pooled too, and a tilt gives each back its own timing when it is drawn.

use super::grid::Grid;
use crate::logs::log_sum;

/// Pools are merged until a branch has at most this many states.
const MAX_STATES: f64 = 4000.0;

/// The children of one shape.
pub struct Kind<'a> {
    pub table: usize,
    pub copies: u32,
    /// The weight of a child that joins at each time.
    pub row: &'a [f64],
}

pub struct Member {
    pub table: usize,
    pub copies: u32,
    /// Its hazard of joining over the pool's, in each cell. Empty if it is the pool's only member.
    pub tilt: Vec<f64>,
}

pub struct Pool {
    pub members: Vec<Member>,
    pub size: u32,
    pub row: Vec<f64>,
}

/// A kind, with the log distribution function of the time at which it joins.
struct Timed<'a> {
    kind: Kind<'a>,
    joined: Vec<f64>,
    /// The mean of that distribution, in cells.
    mean: f64,
}

/// Pools the children of a branch that has `count` sequences of its own.
pub fn pool(kinds: Vec<Kind>, count: u32, grid: &Grid, survival: &[f64]) -> Vec<Pool> {
    let children: u32 = kinds.iter().map(|kind| kind.copies).sum();
    let max_sets = MAX_STATES / (f64::from(count) + f64::from(children) / 2.0);
    if kinds.iter().map(|kind| f64::from(kind.copies + 1)).product::<f64>() <= max_sets {
        return kinds.iter().map(alone).collect();
    }
    let mut timed: Vec<_> = kinds.into_iter().map(|kind| time(kind, grid, survival)).collect();
    timed.sort_by(|a, b| a.mean.total_cmp(&b.mean));
    let mut groups: Vec<_> = timed.into_iter().map(|kind| vec![kind]).collect();
    while groups.len() > 1 && groups.iter().map(|g| size(g) + 1.0).product::<f64>() > max_sets {
        // Ward's criterion, for each halving of the table.
        let loss = |&i: &usize| {
            let (a, b) = (size(&groups[i - 1]), size(&groups[i]));
            let distance = centre(&groups[i]) - centre(&groups[i - 1]);
            a * b / (a + b) * distance * distance / ((a + 1.0) * (b + 1.0) / (a + b + 1.0)).ln()
        };
        let cheapest = (1..groups.len()).min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or(1);
        let merged = groups.remove(cheapest);
        groups[cheapest - 1].extend(merged);
    }
    groups.iter().map(|group| mix(group)).collect()
}

fn time<'a>(kind: Kind<'a>, grid: &Grid, survival: &[f64]) -> Timed<'a> {
    let mut joined: Vec<_> = kind.row.iter().zip(survival).map(|(b, g)| b + g).collect();
    grid.integrate(&mut joined);
    let total = joined[joined.len() - 1];
    let mean = joined.iter().map(|so_far| 1.0 - (so_far - total).exp()).sum();
    Timed { kind, joined, mean }
}

fn size(group: &[Timed]) -> f64 {
    group.iter().map(|timed| f64::from(timed.kind.copies)).sum()
}

fn centre(group: &[Timed]) -> f64 {
    group.iter().map(|timed| f64::from(timed.kind.copies) * timed.mean).sum::<f64>() / size(group)
}

fn alone(&Kind { table, copies, row }: &Kind) -> Pool {
    Pool {
        members: vec![Member { table, copies, tilt: Vec::new() }],
        size: copies,
        row: row.to_vec(),
    }
}

/// A pool whose time of joining is the mixture of its members' times.
fn mix(group: &[Timed]) -> Pool {
    if let [only] = group {
        return alone(&only.kind);
    }
    let points = group[0].joined.len();
    let mixture = |value: &dyn Fn(&Timed, usize) -> f64| -> Vec<f64> {
        let term =
            |t: &Timed, i| f64::from(t.kind.copies).ln() + value(t, i) - t.joined[points - 1];
        (0..points)
            .map(|i| log_sum(&group.iter().map(|t| term(t, i)).collect::<Vec<_>>()))
            .collect()
    };
    let (row, joined) = (mixture(&|t, i| t.kind.row[i]), mixture(&|t, i| t.joined[i]));
    let member = |timed: &Timed| {
        let log_tilt = |i: usize| (timed.kind.row[i] - timed.joined[i]) - (row[i] - joined[i]);
        let tilt = (1..points).map(|i| ((log_tilt(i - 1) + log_tilt(i)) / 2.0).exp().max(1e-30));
        Member { table: timed.kind.table, copies: timed.kind.copies, tilt: tilt.collect() }
    };
    Pool { members: group.iter().map(member).collect(), size: size(group) as u32, row }
}
