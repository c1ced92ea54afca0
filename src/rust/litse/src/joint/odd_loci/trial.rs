//! Tries the causes that could make one locus fit badly.

use std::collections::BTreeMap;

use monitor::Stopped;

use super::is_pure;
use crate::data::Sample;
use crate::ids::{LocusId, SampleId, StrainId};
use crate::joint::likelihood::model::Model;
use crate::joint::likelihood::prior::Prior;
use crate::joint::likelihood::Workspace;
use crate::joint::population::profile::Evidence;
use crate::joint::population::{Holding, Quirk};
use crate::joint::sweep::Loop;
use crate::order::Order;

/// A locus is tried on this many samples, for this many causes, and up to this many changes.
const MOST_SAMPLES: usize = 48;
const MOST_CAUSES: usize = 12;
const MOST_CHANGES: usize = 3;

/// The changes of an allele's log bias that are tried, the log yields of a strain, and the changes
/// to the best of those.
const BIAS_JUMPS: [f64; 6] = [-2.3, -1.3, -0.5, 0.5, 1.3, 2.3];
const YIELD_JUMPS: [f64; 5] = [-7.0, -2.8, -1.7, -0.8, 0.6];
const NUDGES: [f64; 5] = [-0.6, -0.3, 0.0, 0.3, 0.6];

/// The highest concentration in a jump's trial, so that one near the truth shows a gain, and in a
/// nudge's, which must tell rival causes apart.
const BLURRED: f64 = 60.0;
const SHARP: f64 = 300.0;

/// The log evidence that a change must gain, which stands for its prior.
const THRESHOLD: f64 = 7.0;

/// What may amplify oddly at a locus: an allele, by its slot, or a strain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Allele(usize),
    Strain(StrainId),
}

/// A cause, and the log of its factor.
pub type Change = (Cause, f64);

/// One locus, in the samples that can speak of its bias.
#[derive(Clone)]
pub struct Trial<'a> {
    state: &'a Loop<'a>,
    model: Model<'a>,
    locus: LocusId,
    /// Each with this locus alone.
    samples: Vec<(SampleId, Sample)>,
    /// What is known of their strains' alleles from elsewhere than mixed samples.
    known: BTreeMap<StrainId, Evidence>,
    /// The log yield of the strains that have a quirk here.
    yields: BTreeMap<StrainId, f64>,
    work: Workspace,
}

impl<'a> Trial<'a> {
    pub fn new(state: &'a Loop, model: &Model<'a>, locus: LocusId, witnesses: &[SampleId]) -> Self {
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
        let mut known: BTreeMap<StrainId, Evidence> =
            held.map(|held| (held.strain, Evidence::default())).collect();
        let slots = state.data.panel.slots(locus);
        let pure = state.order.iter().filter(|&&id| is_pure(state, id));
        let messages = pure
            .flat_map(|id| &state.population.holdings[id.index()])
            .map(|held| (held.strain, &held.message));
        for (strain, evidence) in state.population.founders().chain(messages) {
            if let Some(terms) = known.get_mut(&strain) {
                terms.add(evidence.terms().filter(|term| slots.contains(&(term.0 as usize))));
            }
        }
        let quirk = |&strain: &StrainId| {
            let mut quirks = state.population.strain(strain).quirks.iter();
            Some((strain, quirks.find(|quirk| quirk.locus == locus)?.ln_yield))
        };
        let yields = known.keys().filter_map(quirk).collect();
        Self {
            state,
            model: model.clone(),
            locus,
            samples,
            known,
            yields,
            work: Workspace::default(),
        }
    }

    /// The changes that are worth making. An earlier round may have blamed the wrong cause, so its
    /// changes are also taken back, to see whether others do better.
    pub fn search(mut self) -> Result<Vec<Change>, Stopped> {
        let slots = self.model.panel.slots(self.locus);
        let biased = slots.filter(|&slot| self.model.ln_bias(slot).abs() > 1.0).map(Cause::Allele);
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
                        BIAS_JUMPS.map(|jump| self.model.ln_bias(slot) + jump).to_vec()
                    }
                    Cause::Strain(_) => YIELD_JUMPS.to_vec(),
                };
                let best = self.best_of(jumps.into_iter().map(|ln| (cause, ln)), BLURRED)?;
                promising.extend(best.filter(|best| best.0 > bar));
            }
            promising.sort_falling(|item| item.0);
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
            Cause::Allele(slot) => self.model.set_bias(self.locus, slot, ln),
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
                .map(|&a| Cause::Allele(self.model.panel.slot(self.locus, a)));
            let strains = self.state.population.holdings[id.index()]
                .iter()
                .map(|held| Cause::Strain(held.strain));
            alleles.chain(strains).for_each(|cause| *counts.entry(cause).or_default() += 1);
        }
        let mut causes: Vec<Cause> =
            counts.keys().copied().filter(|cause| counts[cause] > 2).collect();
        causes.sort_falling(|cause| counts[cause] as f64);
        causes.truncate(MOST_CAUSES);
        causes
    }

    /// The log chance of the readings, each given those before it.
    fn ln_evidence(&mut self, most_concentration: f64) -> f64 {
        let Self { state, model, locus, samples, yields, work, .. } = self;
        let (mut known, mut total) = (self.known.clone(), 0.0);
        for (id, sample) in samples.iter() {
            let (turn, holdings) = (state.turn(*id), &state.population.holdings[id.index()]);
            let peaks = turn.peaks(sample, &[], model);
            let prior = |held: &Holding| {
                let (base, excesses) = known[&held.strain]
                    .at_one_locus(model.panel.n_alleles(*locus), &model.frequencies);
                let quirk =
                    yields.get(&held.strain).map(|&ln_yield| Quirk { locus: *locus, ln_yield });
                Prior::from_loci(|_| (base, &excesses), &peaks, model)
                    .with_quirks(quirk.as_slice(), &peaks)
            };
            let priors: Vec<Prior> = holdings.iter().map(prior).collect();
            let (ln_likelihood, messages) =
                turn.replay(&peaks, &priors, most_concentration, model, work);
            total += ln_likelihood;
            for (held, message) in holdings.iter().zip(messages) {
                known.entry(held.strain).or_default().add(message.terms());
            }
        }
        total
    }
}
