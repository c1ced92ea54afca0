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

use self::candidates::Candidates;
pub use self::column::MAX_MOI;
pub use self::concentration::estimate_concentration;
pub use self::identify::{attempts, tree, Attempt, Verdict};
pub use self::settings::Settings;
pub use self::tree::{Level, Node, Step, Tree, GAP};
use crate::data::{Data, Sample};
use crate::fit::Fit;

/// Algorithm 1.
pub fn fit(data: &Data, settings: &Settings, monitor: &Monitor) -> Result<Fit, Stopped> {
    fit_best(data, settings, usize::MAX, monitor)
}

/// Algorithm 1, with at most `most` solutions from a tree, and at most `most` completions of each.
pub(crate) fn fit_best(
    data: &Data,
    settings: &Settings,
    most: usize,
    monitor: &Monitor,
) -> Result<Fit, Stopped> {
    monitor.begin("Searching for solutions", data.samples.len());
    let identify = |sample: &Sample| {
        let attempts = attempts(sample, &data.panel, settings, monitor)?;
        let kept = attempts.iter().filter(|attempt| attempt.verdict == Verdict::Kept);
        monitor.advance(1)?;
        Ok(Candidates::from_trees(kept.map(|attempt| &attempt.tree), most))
    };
    // Samples differ a thousandfold in cost, so each is a task of its own.
    let found: Vec<_> =
        data.samples.par_iter().with_max_len(1).map(identify).collect::<Result<_, _>>()?;
    let mut candidates = Candidates::default();
    for sample in found {
        monitor.check()?;
        candidates.append(sample);
    }
    let candidates = complete::complete(candidates, most.min(complete::MAX_SPLIT), monitor)?;
    let refined = refine::refine(data, &candidates, settings, monitor)?;
    summary::summarise(data, &candidates, refined, settings, monitor)
}
