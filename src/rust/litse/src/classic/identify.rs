//! Solution set identification: a sample's trees, MOI by MOI (Algorithm 2).

use std::time::{Duration, Instant};

use monitor::{Monitor, Stopped};

use super::order::locus_order;
use super::search::Search;
use super::tree::Tree;
use super::{Settings, MAX_MOI};
use crate::data::{Panel, Sample};
use crate::fit::Status;
use crate::noise::possible_alleles;

/// What became of an MOI (2.7.2.5). No higher one is attempted after one that is not kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Kept,
    NoValidSolution,
    /// Its least error is more than `mer` times that of the MOI before.
    TooLittleGain,
}

/// The search at one MOI, and its outcome.
#[derive(Debug, Clone)]
pub struct Attempt {
    pub tree: Tree,
    pub verdict: Verdict,
    pub elapsed: Duration,
}

/// Every MOI attempted for a sample, the least first. None if no locus was read, or if one has more
/// alleles than `max_moi`.
pub fn attempts(
    sample: &Sample,
    panel: &Panel,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Vec<Attempt>, Stopped> {
    if obstacle(sample, settings.max_moi).is_some() {
        return Ok(Vec::new());
    }
    let least = sample.most_alleles();
    let most = least.saturating_add(settings.am).min(settings.max_moi).min(MAX_MOI);
    let mut start = Instant::now();
    let search = Search::new(sample, panel, settings, monitor);
    let mut attempts: Vec<Attempt> = Vec::new();
    for moi in least..=most {
        let tree = search.tree(moi)?;
        let verdict = assess(&tree, attempts.last().map(|before| &before.tree), settings.mer);
        attempts.push(Attempt { tree, verdict, elapsed: start.elapsed() });
        if verdict != Verdict::Kept {
            break;
        }
        start = Instant::now();
    }
    Ok(attempts)
}

/// A sample's tree at one MOI, with up to `shown` nodes of each level on record beyond or among
/// those chosen. None if the MOI is not feasible.
pub fn tree(
    sample: &Sample,
    panel: &Panel,
    moi: usize,
    shown: usize,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Option<Tree>, Stopped> {
    if obstacle(sample, moi).is_some() || moi > MAX_MOI {
        return Ok(None);
    }
    Search { shown, ..Search::new(sample, panel, settings, monitor) }.tree(moi).map(Some)
}

/// Why a sample cannot be searched, if it cannot.
pub fn obstacle(sample: &Sample, max_moi: usize) -> Option<Status> {
    match sample.most_alleles() {
        0 => Some(Status::Empty),
        least if least > max_moi.min(MAX_MOI) => Some(Status::TooComplex),
        _ => None,
    }
}

fn assess(tree: &Tree, before: Option<&Tree>, mer: f64) -> Verdict {
    let Some(error) = tree.least_error() else { return Verdict::NoValidSolution };
    // Nothing improves on an exact fit.
    let ratio =
        |before: &Tree| if before.fits_exactly() { f64::INFINITY } else { error / before.error(0) };
    if before.is_some_and(|before| ratio(before) > mer) {
        Verdict::TooLittleGain
    } else {
        Verdict::Kept
    }
}

impl<'a> Search<'a> {
    fn new(
        sample: &'a Sample,
        panel: &Panel,
        settings: &'a Settings,
        monitor: &'a Monitor,
    ) -> Self {
        Self {
            readings: locus_order(sample),
            possible_alleles: possible_alleles(sample, panel),
            n_loci: panel.n_loci(),
            settings,
            monitor,
            shown: 0,
        }
    }
}
