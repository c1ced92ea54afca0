//! The classic search on its own, against known truth (3.2.4).

use monitor::{Monitor, Stopped};
use rayon::prelude::*;

use super::{l2_distance, Accuracy};
use crate::classic::{attempts, Settings, Tree, Verdict};
use crate::data::Data;
use crate::ids::AlleleId;

/// The solutions of one sample at one MOI, by rising error.
#[derive(Debug, Clone, PartialEq)]
pub struct ScoredTree {
    pub sample: usize,
    pub moi: usize,
    pub errors: Vec<f64>,
    pub accuracies: Vec<Accuracy>,
    /// The ways down to the first solution and to the correct one.
    pub paths: Vec<PathStep>,
}

/// One level on the way to a solution (3.2.1.4 and 3.2.4.4.3).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PathStep {
    pub solution: usize,
    pub level: usize,
    /// The node's rank by error in its level, from 1.
    pub rank: usize,
    /// The L2 distance from the proportions of the level above. NaN at the first level.
    pub shift: f64,
}

/// Searches every sample, and scores the trees that are kept. `truth` has each sample's haplotypes.
pub fn score_search(
    data: &Data,
    truth: &[Vec<&[Option<AlleleId>]>],
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Vec<ScoredTree>, Stopped> {
    monitor.begin("Searching for solutions", data.samples.len());
    let search = |at: usize| {
        let attempts = attempts(&data.samples[at], &data.panel, settings, monitor)?;
        let kept = attempts.iter().filter(|attempt| attempt.verdict == Verdict::Kept);
        monitor.advance(1)?;
        Ok(kept.map(|attempt| score_tree(at, &attempt.tree, &truth[at])).collect())
    };
    let samples: Vec<Vec<_>> =
        (0..data.samples.len()).into_par_iter().map(search).collect::<Result<_, _>>()?;
    Ok(samples.into_iter().flatten().collect())
}

fn score_tree(sample: usize, tree: &Tree, truth: &[&[Option<AlleleId>]]) -> ScoredTree {
    let accuracy = |solution| {
        let strains = tree.solution(solution).strains;
        Accuracy::new(&strains.iter().map(|s| s.haplotype.as_slice()).collect::<Vec<_>>(), truth)
    };
    let solutions = 0..tree.n_solutions();
    let accuracies: Vec<_> = solutions.clone().map(accuracy).collect();
    let errors = solutions.clone().map(|solution| tree.error(solution)).collect();
    let followed = solutions.filter(|&solution| solution == 0 || accuracies[solution].correct);
    let paths = followed.flat_map(|solution| path(tree, solution)).collect();
    ScoredTree { sample, moi: tree.moi(), errors, accuracies, paths }
}

fn path(tree: &Tree, solution: usize) -> Vec<PathStep> {
    let steps = tree.path(solution);
    let step = |level: usize| {
        let shift = level.checked_sub(1).map_or(f64::NAN, |above| {
            l2_distance(&steps[above].proportions, &steps[level].proportions)
        });
        PathStep { solution, level, rank: steps[level].rank, shift }
    };
    (0..steps.len()).map(step).collect()
}
