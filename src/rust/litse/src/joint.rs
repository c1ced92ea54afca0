//! Joint phasing: search, imputation and EM as one loop, in which the population guides each
//! sample's search. `vignette("model")` has the model; this is the map of its code.
//!
//! - [`assay`]: what the assay does to true proportions, and how that is learnt.
//! - [`population`]: the strains that samples share, each a profile over alleles.
//! - [`likelihood`]: one sample's readings given a set of strains, with their alleles summed out.
//! - [`search`]: the climb over sets of strains for one sample.
//! - [`turn`]: one sample's turn, and what it tells the population and the assay.
//! - [`sweep`]: the loop over samples.
//! - [`odd_loci`]: the search for large biases, between sweeps.
//! - [`posterior`]: ranked solutions and probabilities, once the loop has settled.

mod assay;
mod likelihood;
mod odd_loci;
mod population;
mod posterior;
mod reference;
mod search;
mod sweep;
mod turn;

use monitor::{Monitor, Stopped};

use self::assay::Assay;
use self::population::profile::Evidence;
use self::population::Founder;
pub use self::reference::{Reference, ReferenceStrain};
use self::sweep::Loop;
use crate::data::{Data, KnownStrain, Panel};
use crate::fit::Fit;

/// The most that [`Settings::max_moi`] can be. A sample's cost triples with each strain.
pub const MAX_MOI: usize = 12;

/// The log likelihood ratio of an allele that is given, which no number of samples outweighs.
const CERTAIN: f32 = 1e7;

#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
pub struct Settings {
    /// From 1 to [`MAX_MOI`].
    pub max_moi: usize,
    /// How many solutions to list for each sample. May be infinite.
    pub max_solutions: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_moi: 8, max_solutions: 10.0 }
    }
}

/// Phases all the samples together. They may hold the `known` strains, and others.
pub fn fit(
    data: &Data,
    known: &[KnownStrain],
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Fit, Stopped> {
    let founders = known.iter().map(|strain| founder(strain, &data.panel)).collect();
    Loop::new(data, Assay::new(data), founders, vec![0.0; settings.max_moi], settings, monitor)
        .run()
}

/// Phases new samples against a fitted population. They may hold its strains, and others.
pub fn predict(
    data: &Data,
    reference: &Reference,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Fit, Stopped> {
    let (founders, moi) = (reference.founders(&data.panel), reference.moi_counts(settings.max_moi));
    let assay = Assay::new(data).calibrated(&reference.concentration, &reference.bias);
    Loop::new(data, assay, founders, moi, settings, monitor).run()
}

fn founder(strain: &KnownStrain, panel: &Panel) -> Founder {
    let given = panel.loci().zip(strain).filter_map(|(locus, &allele)| Some((locus, allele?)));
    let terms = given.map(|(locus, allele)| (panel.slot(locus, allele) as u32, CERTAIN));
    Founder { evidence: Evidence::sum(terms), count: 1.0 }
}

#[cfg(test)]
mod tests;
