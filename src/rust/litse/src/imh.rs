//! The comparator of 2.5.4.1, in its first variant.
//!
//! IMH takes the MOI to be the most alleles at a locus, and the proportions to be the mean of the
//! sorted proportions of the loci that have so many. Each other locus gets the column that fits those
//! best. That is the classic search at its greediest: one MOI, and one node a level.

use monitor::{Monitor, Stopped};

use crate::classic;
use crate::data::Data;
use crate::fit::Fit;

#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Samples with more alleles at a locus are not fitted.
    pub max_moi: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_moi: classic::Settings::default().max_moi }
    }
}

/// Gives each sample one solution, with its gaps filled as in the classic method, and the estimates
/// of p, pi and c that those solutions imply.
pub fn fit(data: &Data, settings: &Settings, monitor: &Monitor) -> Result<Fit, Stopped> {
    let greedy = classic::Settings {
        max_moi: settings.max_moi,
        am: 0,
        smnc: 1,
        hmnc: 1,
        mfl: usize::MAX,
        min_proportion: 0.0,
        mi: 1,
        ..classic::Settings::default()
    };
    // With one solution a sample, the first M step is final.
    Ok(Fit { converged: true, ..classic::fit_best(data, &greedy, 1, monitor)? })
}
