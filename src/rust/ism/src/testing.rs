//! Data for the tests.

use monitor::Monitor;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::{likelihood, GeneTree, Method, Settings, Sites};

fn from_columns(columns: &[Vec<i32>], counts: &[u32]) -> GeneTree {
    GeneTree::new(&Sites::new(&columns.concat(), counts.len()), counts).unwrap()
}

pub fn tree(rows: &[(&str, u32)]) -> GeneTree {
    let column =
        |site| rows.iter().map(|(row, _)| i32::from(row.as_bytes()[site] == b'1')).collect();
    let columns: Vec<_> = (0..rows[0].0.len()).map(column).collect();
    from_columns(&columns, &rows.iter().map(|&(_, count)| count).collect::<Vec<_>>())
}

pub fn toy() -> GeneTree {
    tree(&[("01", 2), ("10", 1)])
}

pub fn data_a() -> GeneTree {
    tree(&[("000111", 2), ("001001", 2), ("110000", 4)])
}

pub fn data_b() -> GeneTree {
    tree(&[
        ("000000000001", 4),
        ("000000000011", 1),
        ("000000000100", 2),
        ("000000011100", 1),
        ("011111100000", 3),
        ("100011100000", 3),
    ])
}

/// `centre` ancestral sequences, and tips of (sites, count).
pub fn star(centre: u32, tips: &[(usize, u32)]) -> GeneTree {
    let column = |tip| (0..=tips.len()).map(|row| i32::from(row == tip)).collect::<Vec<_>>();
    let columns: Vec<_> = (0..tips.len()).flat_map(|tip| vec![column(tip); tips[tip].0]).collect();
    from_columns(&columns, &tips.iter().map(|tip| tip.1).chain([centre]).collect::<Vec<_>>())
}

/// A sample from the coalescent.
pub fn random_tree(sequences: usize, theta: f64, seed: u64) -> GeneTree {
    let mut rng = StdRng::seed_from_u64(seed);
    let single = |i| (0..sequences).map(|row| i32::from(row == i)).collect::<Vec<_>>();
    let mut lineages: Vec<_> = (0..sequences).map(single).collect();
    let mut columns = Vec::new();
    while lineages.len() > 1 {
        let struck = rng.random_range(0..lineages.len());
        if rng.random_bool(theta / (lineages.len() as f64 - 1.0 + theta)) {
            columns.push(lineages[struck].clone());
        } else {
            let merged = lineages.swap_remove(struck);
            let other = rng.random_range(0..lineages.len());
            lineages[other].iter_mut().zip(merged).for_each(|(a, b)| *a |= b);
        }
    }
    from_columns(&columns, &vec![1; sequences])
}

pub fn exact(tree: &GeneTree, theta: f64) -> f64 {
    let settings = Settings { method: Method::Exact, ..Settings::default() };
    let curve = likelihood(tree, &[theta], None, &settings, &Monitor::default()).unwrap();
    curve.estimates[0].log_likelihood
}
