//! The order in which the search takes a sample's loci (2.7.2.2).

use std::cmp::Reverse;

use crate::data::{Reading, Sample};
use crate::order::Order;

/// How many loci of a block are picked one by one. The rest follow by their distance to these,
/// which keeps the cost linear; that deep in the tree, the order no longer matters.
const CLUSTERED: usize = 100;

/// The sample's readings in blocks, the most alleles first, and within a block the most alike first.
pub fn locus_order(sample: &Sample) -> Vec<Reading<'_>> {
    let mut readings: Vec<_> = sample.readings().collect();
    readings.sort_by_key(|reading| Reverse(reading.alleles.len()));
    for block in readings.chunk_by_mut(|a, b| a.alleles.len() == b.alleles.len()) {
        if block.len() > 2 && block[0].alleles.len() > 1 {
            let ordered: Vec<_> = cluster(block).into_iter().map(|at| block[at]).collect();
            block.copy_from_slice(&ordered);
        }
    }
    readings
}

/// The closest pair, then always the locus closest to those taken, by complete linkage.
fn cluster(block: &[Reading]) -> Vec<usize> {
    let profile = |reading: &Reading| {
        let mut profile = reading.proportions.to_vec();
        profile.sort_unstable_by(|a, b| b.total_cmp(a));
        profile
    };
    let profiles: Vec<_> = block.iter().map(profile).collect();
    let mut taken = closest_pair(&profiles).to_vec();
    let between = |a: usize, b: usize| squared_distance(&profiles[a], &profiles[b]);
    let mut rest: Vec<_> = (0..block.len())
        .filter(|at| !taken.contains(at))
        .map(|at| (between(at, taken[0]).max(between(at, taken[1])), at))
        .collect();
    while taken.len() < CLUSTERED {
        let closest = (0..rest.len()).min_by(|&a, &b| rest[a].0.total_cmp(&rest[b].0));
        let Some((_, next)) = closest.map(|at| rest.remove(at)) else { break };
        taken.push(next);
        for (distance, at) in &mut rest {
            *distance = distance.max(between(*at, next));
        }
    }
    rest.sort_rising(|item| item.0);
    taken.extend(rest.into_iter().map(|(_, at)| at));
    taken
}

/// Sweeps along the largest proportion, which alone rules out most pairs.
fn closest_pair(profiles: &[Vec<f64>]) -> [usize; 2] {
    let mut sweep: Vec<_> = (0..profiles.len()).collect();
    sweep.sort_rising(|&at| profiles[at][0]);
    let (mut least, mut pair) = (f64::INFINITY, [0, 1]);
    for (at, &a) in sweep.iter().enumerate() {
        for &b in &sweep[at + 1..] {
            if (profiles[a][0] - profiles[b][0]).powi(2) >= least {
                break;
            }
            let distance = squared_distance(&profiles[a], &profiles[b]);
            if distance < least {
                (least, pair) = (distance, [a.min(b), a.max(b)]);
            }
        }
    }
    pair
}

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}
