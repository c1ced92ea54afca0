//! Simulating.

use extendr_api::deserializer::from_robj;
use extendr_api::prelude::*;
use litse::ids::AlleleId;
use litse::simulate::{simulate, Design, Trial};

use crate::fit::columns::{counts, from_r, indexes, reals};
use crate::guard::guard;
use crate::job::Job;

/// Starts a simulation. `strains` has a column of alleles for each given strain; it and `lengths`
/// may hold NA.
#[extendr]
fn simulate_start(design: Robj, lengths: &[f64], strains: &[i32]) -> List {
    guard(|| {
        let mut design: Design = from_robj(&design)?;
        design.lengths = lengths.iter().map(|&l| l.is_finite().then_some(l)).collect();
        let allele = |&code: &i32| (code > 0).then(|| AlleleId::new(from_r(code)));
        design.strains = (strains.chunks(design.allele_counts.len()))
            .map(|strain| strain.iter().map(allele).collect())
            .collect();
        Job::start(1, move |monitor| Ok(simulate(&design, monitor)?), trial_columns)
    })
}

fn trial_columns(trial: Trial) -> Robj {
    let (mut sample, mut slot, mut value) = (Vec::new(), Vec::new(), Vec::new());
    for (at, readings) in trial.data.samples.iter().enumerate() {
        for reading in readings.readings() {
            for (&allele, proportion) in reading.alleles.iter().zip(reading.proportions) {
                sample.push(at);
                slot.push(trial.data.panel.slot(reading.locus, allele));
                value.push(proportion * reading.total);
            }
        }
    }
    let held = || trial.mixtures.iter().flatten();
    list!(
        obs = list!(sample = indexes(sample), slot = indexes(slot), value = value),
        moi = counts(trial.mixtures.iter().map(Vec::len)),
        strain = indexes(held().map(|(id, _)| id.index())),
        proportion = reals(held().map(|&(_, proportion)| proportion)),
        alleles = indexes(trial.strains.iter().flatten().map(|allele| allele.index())),
        p = trial.moi,
        pi = trial.frequencies,
        c = trial.concentration,
        bias = trial.bias
    )
    .into()
}

extendr_module! {
    mod simulate;
    fn simulate_start;
}
