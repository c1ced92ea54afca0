//! The published algorithm (2.7): identify each sample's solutions by a tree search, complete their
//! missing loci, and refine their probabilities by EM.

// Identification.
mod beam;
mod bound;
mod branch;
mod column;
mod identify;
mod order;
mod proportions;
mod search;
mod tree;

// Completion.
mod candidates;
mod complete;
mod donors;

// Refinement.
mod concentration;
mod evidence;
mod refine;
mod summary;

mod settings;
#[cfg(test)]
mod tests;

use monitor::{Monitor, Stopped};
use rayon::prelude::*;

pub(crate) use self::branch::best_column;
use self::candidates::Candidates;
pub use self::column::MAX_MOI;
pub use self::concentration::estimate_concentration;
pub(crate) use self::identify::obstacle;
pub use self::identify::{attempts, tree, Attempt, Verdict};
pub use self::settings::Settings;
pub use self::tree::{Level, Node, Step, Tree, GAP};
use crate::data::{Data, Sample};
use crate::fit::Fit;
use crate::solution::Solution;

/// Algorithm 1.
pub fn fit(data: &Data, settings: &Settings, monitor: &Monitor) -> Result<Fit, Stopped> {
    let identify = |sample: &Sample| {
        let attempts = attempts(sample, &data.panel, settings, monitor)?;
        let kept = attempts.into_iter().filter(|attempt| attempt.verdict == Verdict::Kept);
        Ok(kept.flat_map(|Attempt { tree, .. }| {
            (0..tree.n_solutions()).map(move |at| tree.solution(at))
        }))
    };
    fit_with(identify, complete::MAX_SPLIT, data, settings, monitor)
}

/// Algorithm 1 with any way to identify a sample's solutions, which come by MOI and then the best
/// first. Completion splits each into at most `max_split`.
pub(crate) fn fit_with<Solutions: IntoIterator<Item = Solution>>(
    identify: impl Fn(&Sample) -> Result<Solutions, Stopped> + Sync,
    max_split: usize,
    data: &Data,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Fit, Stopped> {
    monitor.begin("Searching for solutions", data.samples.len());
    let identify = |sample| {
        let candidates = Candidates::of_sample(identify(sample)?);
        monitor.advance(1).map(|()| candidates)
    };
    // Samples differ a thousandfold in cost, so each is a task of its own.
    let found: Vec<_> =
        data.samples.par_iter().with_max_len(1).map(identify).collect::<Result<_, _>>()?;
    let mut candidates = Candidates::default();
    for sample in found {
        monitor.check()?;
        candidates.append(sample);
    }
    let candidates = complete::complete(candidates, max_split, monitor)?;
    let refined = refine::refine(data, &candidates, settings, monitor)?;
    summary::summarise(data, &candidates, refined, settings, monitor)
}
