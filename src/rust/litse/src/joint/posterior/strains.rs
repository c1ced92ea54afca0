//! The posterior strain by strain: the chance of each called allele, and of holding each strain.

use std::collections::HashMap;

use super::rank::Ranked;
use super::ways::Chances;
use super::Set;
use crate::fit::{AlleleChance, Carriage};
use crate::ids::{AlleleId, LocusId, StrainId};
use crate::joint::search::shortlist::Shortlist;
use crate::solution::Haplotype;

/// An allele that is likelier than this is not in doubt.
const SURE: f64 = 0.995;

/// A new strain that only a set less likely than this holds is not worth a carriage.
const LEAST_NEW: f64 = 0.05;

/// A carriage, and which of the population's strains it is, unless it is new.
pub struct Held {
    pub strain: Option<StrainId>,
    pub carriage: Carriage,
    /// Whether it is in the best solution.
    called: bool,
}

/// The chance of each allele of the `best` solution, over all the sets, and every strain that the
/// sample may hold.
pub fn describe(sets: &[Set], best: &Ranked, shortlist: &Shortlist) -> (Vec<f32>, Vec<Held>) {
    let strain = |set: &Set, part: usize| shortlist.strain(set.scored.mixture.parts[part].source);
    let total: f64 = sets.iter().map(|set| set.probability).sum();
    let (own, mut calls, mut held) = (&sets[best.set], Vec::new(), Vec::<Held>::new());
    // For each set, a bit for each part that is one of the best solution's strains.
    let mut matched = vec![0usize; sets.len()];
    for called in own.scored.mixture.by_size().into_iter().rev() {
        let haplotype = &best.haplotypes[called];
        if held.iter().any(|held| held.carriage.haplotype == *haplotype) {
            continue;
        }
        let (mut chances, mut probability) = (vec![0.0; haplotype.len()], 0.0);
        for (at, set) in sets.iter().enumerate() {
            let part = if at == best.set { called } else { nearest(set, haplotype) };
            let weight = set.probability / total;
            for (sum, chance) in chances.iter_mut().zip(agreement(set, part, haplotype)) {
                *sum += weight * chance;
            }
            if strain(set, part) == strain(own, called) && matched[at] >> part & 1 == 0 {
                matched[at] |= 1 << part;
                probability += weight;
            }
        }
        calls.extend(chances.into_iter().map(|chance| chance.min(1.0) as f32));
        let chances = &own.spelling.chances[called];
        held.push(Held {
            called: true,
            ..Held::new(strain(own, called), haplotype.clone(), probability, chances)
        });
    }
    for (set, matched) in sets.iter().zip(matched) {
        for part in (0..set.scored.mixture.moi()).filter(|part| matched >> part & 1 == 0) {
            add(&mut held, strain(set, part), set.probability / total, &set.spelling.chances[part]);
        }
    }
    (calls, held)
}

/// Counts a strain of a set that is not among the best solution's.
fn add(held: &mut Vec<Held>, strain: Option<StrainId>, probability: f64, chances: &[Chances]) {
    let haplotype: Haplotype = chances.iter().map(|locus| locus[0].0).collect();
    let same = |old: &Held| {
        (strain.is_some() && old.strain == strain) || old.carriage.haplotype == haplotype
    };
    if let Some(Held { carriage, .. }) = held.iter_mut().find(|old| same(old)) {
        carriage.probability = (carriage.probability + probability).min(1.0);
    } else if strain.is_some() || probability > LEAST_NEW {
        held.push(Held::new(strain, haplotype, probability, chances));
    }
}

/// The part of a set that is most like `haplotype`.
fn nearest(set: &Set, haplotype: &[AlleleId]) -> usize {
    let likeness = |part: usize| (agreement(set, part, haplotype).sum::<f64>(), part);
    let parts = (0..set.scored.mixture.moi()).map(likeness);
    parts.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, part)| part)
}

/// The chance, at each locus, that a part of a set has the allele of `haplotype`.
fn agreement<'a>(
    set: &'a Set,
    part: usize,
    haplotype: &'a [AlleleId],
) -> impl Iterator<Item = f64> + 'a {
    let chance = |(locus, allele): (&Chances, &AlleleId)| {
        locus.iter().find(|(other, _)| other == allele).map_or(0.0, |&(_, chance)| chance)
    };
    set.spelling.chances[part].iter().zip(haplotype).map(chance)
}

impl Held {
    fn new(
        strain: Option<StrainId>,
        haplotype: Haplotype,
        probability: f64,
        chances: &[Chances],
    ) -> Self {
        let mut doubts = Vec::new();
        for (at, chances) in chances.iter().enumerate() {
            let (likeliest, most) = chances[0];
            if most < SURE || likeliest != haplotype[at] {
                let likely = || chances.iter().take_while(|&&(_, p)| p > (1.0 - SURE) * most);
                let total: f64 = likely().map(|(_, chance)| chance).sum();
                doubts.extend(likely().map(|&(allele, chance)| AlleleChance {
                    locus: LocusId::new(at),
                    allele,
                    probability: (chance / total) as f32,
                }));
            }
        }
        let (probability, novel) = (probability.min(1.0), strain.is_none());
        Self { strain, called: false, carriage: Carriage { haplotype, probability, novel, doubts } }
    }

    /// Takes another spelling. Its own view of a locus where they disagree stays in its doubts.
    fn respell(&mut self, agreed: &Haplotype) {
        let Carriage { haplotype, doubts, .. } = &mut self.carriage;
        for at in (0..agreed.len()).filter(|&at| haplotype[at] != agreed[at]) {
            let (locus, allele) = (LocusId::new(at), haplotype[at]);
            if let Err(place) = doubts.binary_search_by_key(&locus, |doubt| doubt.locus) {
                doubts.insert(place, AlleleChance { locus, allele, probability: 1.0 });
            }
        }
        haplotype.clone_from(agreed);
    }
}

/// A strain that a sample may hold, outside its best solution, takes the spelling of its surest
/// holder. One in the best solution keeps that solution's spelling.
pub fn agree_on_spellings(samples: &mut [Vec<Held>]) {
    let mut surest: HashMap<StrainId, (f64, Haplotype)> = HashMap::new();
    for held in samples.iter().flatten() {
        let (Some(strain), Carriage { haplotype, probability, .. }) = (held.strain, &held.carriage)
        else {
            continue;
        };
        let standing = probability + f64::from(held.called);
        if surest.get(&strain).map_or(true, |(most, _)| standing > *most) {
            surest.insert(strain, (standing, haplotype.clone()));
        }
    }
    for held in samples.iter_mut().flatten().filter(|held| !held.called) {
        if let Some(strain) = held.strain {
            held.respell(&surest[&strain].1);
        }
    }
}
