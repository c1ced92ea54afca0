//! The search for large amplification biases.
//!
//! EM finds a small bias. A large one traps it: the weak allele is given to a minor strain, or the
//! locus passes for an outlier, and either way there is no slope to follow. But the reading tracks
//! its strain's proportion from sample to sample. So at a locus that fits badly, we forget what the
//! mixed samples said, try biases one by one, and learn the strains' alleles afresh under each.

use std::collections::{BTreeMap, HashMap};

use monitor::Stopped;
use rayon::prelude::*;

use super::assay::Noise;
use super::likelihood::peaks::{Peaks, Setting};
use super::likelihood::prior::{ln_product, Prior};
use super::likelihood::{Likelihood, Member, Workspace};
use super::population::profile::Evidence;
use super::population::Quirk;
use super::search::moves::message;
use super::search::score::subsets;
use super::sweep::Loop;
use crate::data::Sample;
use crate::ids::{LocusId, SampleId, StrainId};

/// A locus is tried on this many samples, for this many causes, and up to this many changes.
const MOST_SAMPLES: usize = 48;
const MOST_CAUSES: usize = 12;
const MOST_CHANGES: usize = 3;

/// Samples with more strains cost too much for what they add.
const MOST_STRAINS: usize = 5;

/// The changes of a log bias that are tried, and the changes to the best of those.
const BIAS_JUMPS: [f64; 6] = [-2.3, -1.3, -0.5, 0.5, 1.3, 2.3];
const YIELD_JUMPS: [f64; 5] = [-7.0, -2.8, -1.7, -0.8, 0.6];
const NUDGES: [f64; 5] = [-0.6, -0.3, 0.0, 0.3, 0.6];

/// No bias can hide the allele of a strain that makes up this much of its sample.
const DOMINANT: f64 = 0.97;

/// The highest concentration in a jump's trial, so that one near the truth shows a gain, and in a
/// nudge's, which must tell rival causes apart.
const BLURRED: f64 = 60.0;
const SHARP: f64 = 300.0;

/// The log evidence that a change must gain, which stands for its prior.
const THRESHOLD: f64 = 7.0;

/// What may amplify oddly at a locus: an allele, by its slot, or a strain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Allele(usize),
    Strain(StrainId),
}

/// A cause, and the log of its factor.
type Change = (Cause, f64);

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
    let frequencies = state.population.frequencies.clone();
    let setting = Setting::new(&state.data.panel, &assay, frequencies, state.settings.max_moi);
    let witnesses = witnesses(state);
    let search = |&locus: &LocusId| Trial::new(state, &setting, locus, &witnesses).search();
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
pub fn doubts(state: &Loop) -> Vec<f64> {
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

/// One locus, in the samples that can speak of its bias.
#[derive(Clone)]
struct Trial<'a> {
    state: &'a Loop<'a>,
    setting: Setting<'a>,
    locus: LocusId,
    /// Each with this locus alone.
    samples: Vec<(SampleId, Sample)>,
    /// What is known of their strains' alleles from elsewhere than mixed samples.
    known: HashMap<StrainId, Vec<(u32, f32)>>,
    /// The log yield of the strains that have a quirk here.
    yields: BTreeMap<StrainId, f64>,
    work: Workspace,
}

impl<'a> Trial<'a> {
    fn new(state: &'a Loop, setting: &Setting<'a>, locus: LocusId, witnesses: &[SampleId]) -> Self {
        let alone = |&id: &SampleId| {
            let reading = state.data.sample(id).reading(locus)?;
            let values = reading.alleles.iter().zip(reading.proportions);
            Some((
                id,
                Sample::new(values.map(|(&allele, share)| (locus, allele, share * reading.total))),
            ))
        };
        let samples: Vec<_> = witnesses.iter().filter_map(alone).take(MOST_SAMPLES).collect();
        let held = samples.iter().flat_map(|(id, _)| &state.population.holdings[id.index()]);
        let mut known: HashMap<StrainId, Vec<_>> =
            held.map(|held| (held.strain, Vec::new())).collect();
        let slots = state.data.panel.slots(locus);
        let pure = state.order.iter().filter(|&&id| is_pure(state, id));
        let messages = pure
            .flat_map(|id| &state.population.holdings[id.index()])
            .map(|held| (held.strain, &held.message));
        for (strain, evidence) in state.population.founders().chain(messages) {
            if let Some(terms) = known.get_mut(&strain) {
                terms.extend(evidence.terms().filter(|term| slots.contains(&(term.0 as usize))));
            }
        }
        let quirk = |&strain: &StrainId| {
            let mut quirks = state.population.strain(strain).quirks.iter();
            Some((strain, quirks.find(|quirk| quirk.locus == locus)?.ln_yield))
        };
        let yields = known.keys().filter_map(quirk).collect();
        Self {
            state,
            setting: setting.clone(),
            locus,
            samples,
            known,
            yields,
            work: Workspace::default(),
        }
    }

    /// The changes that are worth making. An earlier round may have blamed the wrong cause, so its
    /// changes are also taken back, to see whether others do better.
    fn search(mut self) -> Result<Vec<Change>, Stopped> {
        let slots = self.setting.panel.slots(self.locus);
        let biased =
            slots.filter(|&slot| self.setting.ln_bias(slot).abs() > 1.0).map(Cause::Allele);
        let earlier: Vec<Cause> =
            biased.chain(self.yields.keys().copied().map(Cause::Strain)).collect();
        let (score, mut changes) = self.clone().improve()?;
        if !earlier.is_empty() {
            let undone: Vec<Change> = earlier.iter().map(|&cause| (cause, 0.0)).collect();
            for &change in &undone {
                self.apply(change);
            }
            let (afresh, others) = self.clone().improve()?;
            if afresh > score - THRESHOLD * (earlier.len() as f64 - 0.5) {
                changes = [undone, others].concat();
            }
        }
        self.state.monitor.advance(1).map(|()| changes)
    }

    /// Makes changes one at a time while that pays. Returns the log evidence less their cost, and them.
    fn improve(mut self) -> Result<(f64, Vec<Change>), Stopped> {
        let (mut causes, mut changes) = (self.causes(), Vec::new());
        while changes.len() < MOST_CHANGES {
            let bar = self.ln_evidence(BLURRED) + THRESHOLD;
            let mut promising = Vec::new();
            for &cause in &causes {
                let jumps = match cause {
                    Cause::Allele(slot) => {
                        BIAS_JUMPS.map(|jump| self.setting.ln_bias(slot) + jump).to_vec()
                    }
                    Cause::Strain(_) => YIELD_JUMPS.to_vec(),
                };
                let best = self.best_of(jumps.into_iter().map(|ln| (cause, ln)), BLURRED)?;
                promising.extend(best.filter(|best| best.0 > bar));
            }
            promising.sort_by(|a, b| b.0.total_cmp(&a.0));
            let near = |&(_, (cause, ln)): &(f64, Change)| NUDGES.map(|nudge| (cause, ln + nudge));
            let Some((_, change)) = self.best_of(promising.iter().take(3).flat_map(near), SHARP)?
            else {
                break;
            };
            self.apply(change);
            causes.retain(|&other| other != change.0);
            changes.push(change);
        }
        Ok((self.ln_evidence(SHARP) - THRESHOLD * changes.len() as f64, changes))
    }

    /// The best of these changes, with its log evidence.
    fn best_of(
        &mut self,
        changes: impl Iterator<Item = Change>,
        most_concentration: f64,
    ) -> Result<Option<(f64, Change)>, Stopped> {
        let mut scored = Vec::new();
        for change in changes {
            self.state.monitor.check()?;
            let undo = self.apply(change);
            scored.push((self.ln_evidence(most_concentration), change));
            self.apply(undo);
        }
        Ok(scored.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)))
    }

    /// Makes a change, and returns the one that undoes it.
    fn apply(&mut self, (cause, ln): Change) -> Change {
        let old = match cause {
            Cause::Allele(slot) => self.setting.set_bias(self.locus, slot, ln),
            Cause::Strain(strain) => self.yields.insert(strain, ln).unwrap_or(0.0),
        };
        (cause, old)
    }

    /// The alleles that show most often beside another, and the strains that are held most often.
    fn causes(&self) -> Vec<Cause> {
        let mut counts: BTreeMap<Cause, usize> = BTreeMap::new();
        for (id, sample) in &self.samples {
            let mixed = sample.readings().filter(|reading| reading.alleles.len() > 1);
            let alleles = mixed
                .flat_map(|r| r.alleles)
                .map(|&a| Cause::Allele(self.setting.panel.slot(self.locus, a)));
            let strains = self.state.population.holdings[id.index()]
                .iter()
                .map(|held| Cause::Strain(held.strain));
            alleles.chain(strains).for_each(|cause| *counts.entry(cause).or_default() += 1);
        }
        let mut causes: Vec<Cause> =
            counts.keys().copied().filter(|cause| counts[cause] > 2).collect();
        causes.sort_by_key(|cause| std::cmp::Reverse(counts[cause]));
        causes.truncate(MOST_CAUSES);
        causes
    }

    /// The log chance of the readings, each given those before it.
    fn ln_evidence(&mut self, most_concentration: f64) -> f64 {
        let Self { state, setting, samples, work, .. } = self;
        let (mut known, mut total) = (self.known.clone(), 0.0);
        for (id, sample) in samples.iter() {
            let (memory, holdings) =
                (&state.memories[id.index()], &state.population.holdings[id.index()]);
            let (floor, scale) = state.turn(*id).floor_and_scale(setting.assay);
            let peaks = Peaks::new(sample, setting, floor, scale, &[]);
            let prior = |strain: StrainId| {
                let evidence = Evidence::sum(known[&strain].iter().copied());
                let (base, excesses) = evidence
                    .at_one_locus(setting.panel.n_alleles(self.locus), &setting.frequencies);
                let quirk =
                    self.yields.get(&strain).map(|&ln_yield| Quirk { locus: self.locus, ln_yield });
                Prior::from_loci(|_| (base, &excesses), &peaks, setting)
                    .with_quirks(quirk.as_slice(), &peaks)
            };
            let priors: Vec<Prior> = holdings.iter().map(|held| prior(held.strain)).collect();
            let members: Vec<Member> =
                priors.iter().map(|prior| Member { prior, sibling: None }).collect();
            let subsets = subsets(&memory.parts, scale, setting.assay);
            let noise = Noise {
                concentration: memory.noise.concentration.min(most_concentration),
                ..memory.noise
            };
            let mut likelihood =
                Likelihood::new(&peaks, &members, setting.assay.samples.false_rate.mean, work);
            let detail = likelihood.detail(&subsets, noise);
            total += ln_product(detail.likelihood.iter().copied(), &peaks);
            for ((held, prior), posterior) in holdings.iter().zip(&priors).zip(&detail.alleles) {
                let told = peaks.evidence(&message(posterior, prior));
                known.entry(held.strain).or_default().extend(told.terms());
            }
        }
        total
    }
}
