//! Keeps the table of a branch with many children small.
//!
//! A table tells children apart only by their pool, and counts how many of each pool have joined.
//! Children of one shape share a pool at no loss. On a star-like branch, children that tend to join
//! at like times are pooled too, and a tilt gives each back its own timing when it is drawn.

use super::grid::Grid;
use crate::logs::{log_add, log_sum};

const TIMING_ROUNDS: usize = 20;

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
    kind: &'a Kind<'a>,
    joined: Vec<f64>,
    /// The mean square root of that time. On this scale the early children, which join a crowd of
    /// lineages and matter little to the others, lie close together.
    mean: f64,
}

/// Pools the children of a branch that has `count` sequences of its own, until it has about
/// `max_states` states or one pool.
pub fn pool(
    kinds: Vec<Kind>,
    count: u32,
    max_states: usize,
    grid: &Grid,
    survival: &[f64],
) -> Vec<Pool> {
    let children: u32 = kinds.iter().map(|kind| kind.copies).sum();
    let max_sets = max_states as f64 / (f64::from(count) + f64::from(children) / 2.0);
    if kinds.iter().map(|kind| f64::from(kind.copies + 1)).product::<f64>() <= max_sets {
        return kinds.iter().map(alone).collect();
    }
    let mut timed = time_all(&kinds, count, grid, survival);
    timed.sort_by(|a, b| a.mean.total_cmp(&b.mean));
    let mut groups: Vec<_> = timed.into_iter().map(|kind| vec![kind]).collect();
    while groups.len() > 1 && sets(&groups) > max_sets {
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
    // Any room that is left goes to the latest children, which shape the top of the branch.
    while let Some(at) = groups.iter().rposition(|group| group.len() > 1) {
        let latest = groups[at].len() - 1;
        let latest = groups[at].split_off(latest);
        groups.insert(at + 1, latest);
        if sets(&groups) > max_sets {
            let latest = groups.remove(at + 1);
            groups[at].extend(latest);
            break;
        }
    }
    groups.iter().map(|group| mix(group)).collect()
}

/// Finds when each kind joins, with the branch's own lineages taken as a smooth curve `c(t)`.
///
/// A child that joins at t must later coalesce with one of them, which has weight
/// `h(t) = ∫ G c` from t on. In turn c grows as children join, and each pair of its lineages
/// coalesces at rate `G / h`. The two are solved in turns.
fn time_all<'a>(kinds: &'a [Kind], count: u32, grid: &Grid, survival: &[f64]) -> Vec<Timed<'a>> {
    let last = grid.len() - 1;
    let (mut welcome, mut timed) = (survival.to_vec(), Vec::new());
    // The integral of G over each cell.
    let spans: Vec<f64> = (survival.windows(2).zip(grid.times.windows(2)))
        .map(|(g, t)| g[0] + ((t[1] - t[0]) * (g[1] - g[0]).exp_m1() / (g[1] - g[0])).ln())
        .collect();
    let mut exposures: Vec<f64> = grid.times.windows(2).map(|t| t[1] - t[0]).collect();
    for _ in 0..TIMING_ROUNDS {
        timed = kinds.iter().map(|kind| time(kind, grid, &welcome)).collect();
        let joined_by = |i: usize| -> f64 {
            let share = |t: &Timed| f64::from(t.kind.copies) * (t.joined[i] - t.joined[last]).exp();
            timed.iter().map(share).sum()
        };
        let (mut lineages, mut joined) = (vec![f64::from(count) + joined_by(0)], joined_by(0));
        for i in 0..last {
            let half = (joined_by(i + 1) - joined) / 2.0;
            let c = lineages[i] + half;
            let left = c.min(1.0 / (1.0 - (1.0 - 1.0 / c).max(0.0) * (-exposures[i] / 2.0).exp()));
            lineages.push(left + half);
            joined += 2.0 * half;
        }
        welcome[last] = spans[last - 1];
        for i in (0..last).rev() {
            let c = ((lineages[i] + lineages[i + 1]) / 2.0).max(1e-6);
            welcome[i] = log_add(welcome[i + 1], spans[i] + c.ln());
            exposures[i] = (welcome[i] - welcome[i + 1]) / c;
        }
    }
    timed
}

fn time<'a>(kind: &'a Kind, grid: &Grid, welcome: &[f64]) -> Timed<'a> {
    let mut joined: Vec<_> = kind.row.iter().zip(welcome).map(|(b, h)| b + h).collect();
    grid.integrate(&mut joined);
    let total = joined[joined.len() - 1];
    let later =
        |(t, so_far): (&[f64], &f64)| (t[1].sqrt() - t[0].sqrt()) * (1.0 - (so_far - total).exp());
    let mean = grid.times.windows(2).zip(&joined).map(later).sum();
    Timed { kind, joined, mean }
}

fn size(group: &[Timed]) -> f64 {
    group.iter().map(|timed| f64::from(timed.kind.copies)).sum()
}

fn sets(groups: &[Vec<Timed>]) -> f64 {
    groups.iter().map(|group| size(group) + 1.0).product()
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
        return alone(only.kind);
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
