//! The strains that the samples share, and what each sample has told them.

pub mod index;
pub mod process;
pub mod profile;
mod twins;

use std::collections::BTreeMap;

use rayon::prelude::*;

use self::index::Index;
use self::process::{Kinship, MoiPrior};
use self::profile::{Evidence, Profile};
use crate::data::Panel;
use crate::fit::PitmanYor;
use crate::ids::{LocusId, SampleId, StrainId};
use crate::order::Order;

/// A strain that was known before any sample was read.
#[derive(Debug, Clone, PartialEq)]
pub struct Founder {
    pub evidence: Evidence,
    /// The number of samples that it counts for.
    pub count: f64,
}

/// One strain of one sample, and the message that the sample sends it.
#[derive(Debug, Clone, PartialEq)]
pub struct Holding {
    pub strain: StrainId,
    pub message: Evidence,
}

/// A strain that amplifies unlike the others at one locus, whatever its allele: it has a mutation
/// under a primer, or lacks the locus altogether.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quirk {
    pub locus: LocusId,
    /// The log of the factor on its proportion there.
    pub ln_yield: f64,
}

impl Quirk {
    /// Whether the strain yields under 1% of the usual.
    pub fn is_null(self) -> bool {
        self.ln_yield < -4.6
    }
}

#[derive(Debug, Clone, Default)]
pub struct Strain {
    /// The number of samples that hold it, with its founder's.
    pub count: f64,
    pub evidence: Evidence,
    pub profile: Profile,
    pub quirks: Vec<Quirk>,
    /// The slots that it stands under in the index.
    entries: Vec<u32>,
}

pub struct Population<'a> {
    pub panel: &'a Panel,
    /// The founders come first. A strain that nobody holds stays until [`Self::renew`].
    pub strains: Vec<Strain>,
    founders: Vec<Founder>,
    /// For each sample.
    pub holdings: Vec<Vec<Holding>>,
    pub index: Index,
    /// The frequency of each allele among distinct strains.
    pub frequencies: Vec<f64>,
    pub process: PitmanYor,
    pub moi: MoiPrior,
    pub kinship: Kinship,
    /// Where readings have no sizes, the share of a sample's further strains that are faint.
    pub faint_share: f64,
    /// The number of strains that somebody holds, and the sum of their counts.
    pub n_strains: f64,
    pub n_draws: f64,
}

/// A sample's new answer: for each strain, which one it is, unless it is new, and the message.
pub type Answer = Vec<(Option<StrainId>, Evidence)>;

impl<'a> Population<'a> {
    /// `seen` is how often each allele was seen, as a first guess at its frequency.
    pub fn new(
        panel: &'a Panel,
        n_samples: usize,
        founders: Vec<Founder>,
        seen: Vec<f64>,
        moi: MoiPrior,
    ) -> Self {
        let mut population = Self {
            panel,
            strains: vec![Strain::default(); founders.len()],
            founders,
            holdings: vec![Vec::new(); n_samples],
            index: Index::default(),
            frequencies: smooth(seen, panel),
            process: PitmanYor::GUESS,
            moi,
            kinship: Kinship::NONE,
            faint_share: 0.0,
            n_strains: 0.0,
            n_draws: 0.0,
        };
        population.rebuild();
        population
    }

    pub fn strain(&self, id: StrainId) -> &Strain {
        &self.strains[id.index()]
    }

    /// Whether relatives are not yet allowed.
    pub fn is_warming_up(&self) -> bool {
        self.kinship == Kinship::NONE
    }

    pub fn n_founders(&self) -> usize {
        self.founders.len()
    }

    /// Takes back what these samples said before, and enters their new answers.
    pub fn commit(&mut self, answers: impl IntoIterator<Item = (SampleId, Answer)>) {
        let mut changes: BTreeMap<StrainId, (f64, Vec<(u32, f32)>)> = BTreeMap::new();
        for (sample, answer) in answers {
            let holdings = &mut self.holdings[sample.index()];
            for old in holdings.drain(..) {
                let change = changes.entry(old.strain).or_default();
                change.0 -= 1.0;
                change.1.extend(old.message.negated());
            }
            for (strain, message) in answer {
                let strain = strain.unwrap_or_else(|| {
                    self.strains.push(Strain::default());
                    StrainId::new(self.strains.len() - 1)
                });
                let change = changes.entry(strain).or_default();
                change.0 += 1.0;
                change.1.extend(message.terms());
                holdings.push(Holding { strain, message });
            }
        }
        let changed: Vec<(StrainId, Strain)> = (changes.into_par_iter())
            .map(|(id, (count, terms))| {
                let old = self.strain(id);
                (id, self.make_strain(id, old.count + count, old.evidence.terms().chain(terms)))
            })
            .collect();
        for (id, strain) in changed {
            self.put(id, strain);
        }
    }

    /// Between sweeps: merges twins, drops the strains that nobody holds, and learns the allele
    /// frequencies and the strains' process. Twins are sought for the strains of `restless`
    /// samples and for every shared strain. Returns the samples whose strains were merged.
    pub fn renew(&mut self, restless: &[SampleId]) -> Vec<SampleId> {
        let merged = twins::merge(self, restless);
        self.frequencies = smooth(self.allele_counts(), self.panel);
        self.renumber();
        self.rebuild();
        merged
    }

    pub fn founders(&self) -> impl Iterator<Item = (StrainId, &Evidence)> {
        self.founders.iter().enumerate().map(|(id, founder)| (StrainId::new(id), &founder.evidence))
    }

    fn make_strain(
        &self,
        id: StrainId,
        count: f64,
        terms: impl Iterator<Item = (u32, f32)>,
    ) -> Strain {
        if count < 1e-6 {
            return Strain::default();
        }
        let evidence = Evidence::sum(terms);
        let profile = Profile::new(&evidence, self.panel, &self.frequencies);
        // A strain that is mostly gaps would match every sample. Its own sample finds its partners,
        // but a founder has none.
        let gaps = self.panel.loci().filter(|&locus| profile.at(locus).1.is_empty()).count();
        let gaps_match = id.index() < self.founders.len() || 4 * gaps <= self.panel.n_loci();
        let mut entries = Vec::with_capacity(self.panel.n_loci());
        for locus in self.panel.loci() {
            let likely = profile.listed(locus, &self.frequencies).filter(|&(_, p)| p > 0.2);
            entries.extend(likely.map(|(slot, _)| slot as u32));
            if gaps_match && profile.at(locus).1.is_empty() {
                let common = self.panel.slots(locus).filter(|&slot| self.frequencies[slot] > 0.01);
                entries.extend(common.map(|slot| slot as u32));
            }
        }
        Strain { count, evidence, profile, entries, quirks: self.strain(id).quirks.clone() }
    }

    fn put(&mut self, id: StrainId, strain: Strain) {
        let old = &mut self.strains[id.index()];
        if old.entries != strain.entries {
            self.index.toggle(id, &old.entries);
            self.index.toggle(id, &strain.entries);
        }
        self.n_strains += f64::from(strain.count > 0.0) - f64::from(old.count > 0.0);
        self.n_draws += strain.count - old.count;
        *old = strain;
    }

    /// The expected number of distinct strains with each allele, as far as the evidence goes.
    fn allele_counts(&self) -> Vec<f64> {
        let mut counts = vec![0.0; self.panel.n_slots()];
        for strain in self.strains.iter().filter(|strain| strain.count > 0.0) {
            for locus in self.panel.loci() {
                strain.profile.listed(locus, &self.frequencies).for_each(|(s, p)| counts[s] += p);
            }
        }
        counts
    }

    /// Numbers the strains that are held by falling count, after the founders.
    fn renumber(&mut self) {
        let mut counts = vec![0; self.strains.len()];
        self.holdings.iter().flatten().for_each(|held| counts[held.strain.index()] += 1);
        let first = self.founders.len();
        let mut order: Vec<usize> = (first..counts.len()).filter(|&id| counts[id] > 0).collect();
        order.sort_falling(|&id| counts[id] as f64);
        let mut numbers: Vec<usize> = (0..counts.len()).collect();
        order.iter().enumerate().for_each(|(place, &id)| numbers[id] = first + place);
        for held in self.holdings.iter_mut().flatten() {
            held.strain = StrainId::new(numbers[held.strain.index()]);
        }
        let kept = (0..first).chain(order);
        self.strains = kept.map(|id| std::mem::take(&mut self.strains[id])).collect();
    }

    /// Makes every strain from its founder and its messages.
    fn rebuild(&mut self) {
        let mut messages = vec![Vec::new(); self.strains.len()];
        self.holdings
            .iter()
            .flatten()
            .for_each(|held| messages[held.strain.index()].push(&held.message));
        let strains: Vec<Strain> = (messages.into_par_iter().enumerate())
            .map(|(id, messages)| {
                let founder = self.founders.get(id);
                let count = messages.len() as f64 + founder.map_or(0.0, |founder| founder.count);
                let sources = messages.into_iter().chain(founder.map(|founder| &founder.evidence));
                self.make_strain(StrainId::new(id), count, sources.flat_map(Evidence::terms))
            })
            .collect();
        self.strains.fill(Strain::default());
        (self.index, self.n_strains, self.n_draws) = (Index::new(self.panel.n_slots()), 0.0, 0.0);
        for (id, strain) in strains.into_iter().enumerate() {
            self.put(StrainId::new(id), strain);
        }
        let mut counts: Vec<f64> = self.strains.iter().map(|s| s.count.round().max(1.0)).collect();
        counts.sort_falling(|&value| value);
        self.process = PitmanYor::learn(&counts);
    }
}

/// Allele frequencies from counts, with a few strains' worth spread over each locus's alleles.
pub fn smooth(mut counts: Vec<f64>, panel: &Panel) -> Vec<f64> {
    for locus in panel.loci() {
        let counts = &mut counts[panel.slots(locus)];
        let spread = (counts.len() as f64).min(8.0);
        let (each, total) = (spread / counts.len() as f64, spread + counts.iter().sum::<f64>());
        counts.iter_mut().for_each(|count| *count = (*count + each) / total);
    }
    counts
}
