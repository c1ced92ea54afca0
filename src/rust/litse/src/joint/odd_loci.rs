//! The search for large amplification biases, of an allele or of a strain.
//!
//! EM finds a small bias. A large one traps it: the weak allele is given to a minor strain, or the
//! locus passes for an outlier, and either way there is no slope to follow. But the reading tracks
//! its strain's proportion from sample to sample. So at a locus that fits badly, we try biases one
//! by one, and learn the strains' alleles afresh under each.

mod trial;

use monitor::Stopped;
use rayon::prelude::*;

use self::trial::{Cause, Change, Trial};
use super::likelihood::model::Model;
use super::population::Quirk;
use super::sweep::Loop;
use crate::ids::{LocusId, SampleId};

/// Samples with more strains cost too much for what they add.
const MOST_STRAINS: usize = 5;

/// No bias can hide the allele of a strain that makes up this much of its sample.
const DOMINANT: f64 = 0.97;

/// Mends the loci that fit worst, and returns those that changed.
pub fn mend(state: &mut Loop, wary: bool) -> Result<Vec<LocusId>, Stopped> {
    let suspects = state.assay.suspects(wary);
    if suspects.is_empty() {
        return Ok(suspects);
    }
    state.monitor.begin("Looking for biased alleles", suspects.len());
    // The trials judge a suspect as they would a typical locus.
    let mut assay = state.assay.clone();
    suspects.iter().for_each(|&locus| assay.acquit(locus, &state.data.panel));

    let model = Model::new(&assay, &state.population, state.settings);
    let witnesses = witnesses(state);
    let search = |&locus: &LocusId| Trial::new(state, &model, locus, &witnesses).search();
    let found: Vec<Vec<Change>> = suspects.par_iter().map(search).collect::<Result<_, _>>()?;
    let mut changed = Vec::new();
    for (&locus, changes) in suspects.iter().zip(found).filter(|(_, changes)| !changes.is_empty()) {
        for (cause, ln) in changes {
            match cause {
                Cause::Allele(slot) => state.assay.bias.set_ln(slot, ln),
                Cause::Strain(strain) => {
                    let quirks = &mut state.population.strains[strain.index()].quirks;
                    quirks.retain(|quirk| quirk.locus != locus);
                    quirks.extend((ln != 0.0).then_some(Quirk { locus, ln_yield: ln }));
                }
            }
        }
        state.assay.acquit(locus, &state.data.panel);
        changed.push(locus);
    }

    Ok(changed)
}

/// For each strain, the chance that a mixed locus gives it the wrong allele in all its samples at
/// once. We take it that as many oddities were missed as were found. One can mislead only about a
/// strain that is never the greater part of a sample, and more samples do not cure it.
pub fn misleads(state: &Loop) -> Vec<f64> {
    let strains = &state.population.strains;
    let mut largest = vec![0.0f64; strains.len()];
    largest[..state.population.n_founders()].fill(1.0);
    for (memory, holdings) in state.memories.iter().zip(&state.population.holdings) {
        for (part, held) in memory.parts.iter().zip(holdings) {
            largest[held.strain.index()] = largest[held.strain.index()].max(part.proportion);
        }
    }
    let tried = strains.iter().filter(|strain| strain.count > 2.0).count().max(5);
    let rate = state.odd_loci.len() as f64 / (state.data.panel.n_loci() * tried) as f64;
    largest.into_iter().map(|largest| rate * (1.0 - 2.0 * largest).max(0.0)).collect()
}

fn is_pure(state: &Loop, id: SampleId) -> bool {
    state.memories[id.index()].parts.iter().any(|part| part.proportion > DOMINANT)
}

/// The mixed samples, those whose strains are best known first.
fn witnesses(state: &Loop) -> Vec<SampleId> {
    let holdings = |id: SampleId| &state.population.holdings[id.index()];
    let mixed = |id: &SampleId| !is_pure(state, *id) && holdings(*id).len() <= MOST_STRAINS;
    let mut samples: Vec<SampleId> = state.order.iter().copied().filter(mixed).collect();
    let alone = |id| {
        holdings(id).iter().filter(|held| state.population.strain(held.strain).count < 2.0).count()
    };
    samples.sort_by_cached_key(|&id| alone(id));
    samples
}
