//! Ranks a sample's solutions. Sets that spell the same haplotypes add up.

use std::collections::HashMap;
use std::f64::consts::LN_2;

use super::Set;
use crate::order::Order;
use crate::solution::{Haplotype, Solution, Strain};

/// A solution under this probability does not lead the list unless its MOI is the likeliest.
const LONG_SHOT: f64 = 0.25;

/// A solution, and the set that gave it the most.
#[derive(Clone)]
pub struct Ranked {
    ln_probability: f64,
    /// One for each part of that set.
    pub haplotypes: Vec<Haplotype>,
    pub set: usize,
}

impl Ranked {
    /// Whether a part repeats the haplotype of an earlier one.
    fn repeats(&self, part: usize) -> bool {
        self.haplotypes[..part].contains(&self.haplotypes[part])
    }

    pub fn solution(&self, sets: &[Set], sized: bool) -> Solution {
        let mixture = &sets[self.set].scored.mixture;
        let mut strains: Vec<Strain> = Vec::new();
        for part in mixture.by_size().into_iter().rev() {
            let haplotype = &self.haplotypes[part];
            let proportion = if sized { mixture.parts[part].proportion } else { f64::NAN };
            match strains.iter_mut().find(|strain| strain.haplotype == *haplotype) {
                Some(twin) => twin.proportion += proportion,
                None => strains.push(Strain { haplotype: haplotype.clone(), proportion }),
            }
        }
        Solution { strains, probability: self.ln_probability.exp().min(1.0) }
    }
}

/// At least one solution and at most `most`, the best first. `moi` is the posterior of the MOI.
pub fn rank(sets: &[Set], moi: &[f64], most: usize) -> Vec<Ranked> {
    let mut ranked = add_up((0..sets.len()).flat_map(|at| solutions_of(sets, at, most)).collect());
    if ranked.is_empty() {
        // Every listed spelling repeats a haplotype, so the likeliest stands with no weight.
        let haplotypes = sets[0].spelling.best(1).swap_remove(0).1;
        return vec![Ranked { ln_probability: f64::MIN, haplotypes, set: 0 }];
    }
    // Where every solution is a long shot, those with too few strains lead only because they have
    // fewer alleles to get wrong. The list then opens with the likeliest MOI.
    let chance = |solution: &Ranked| moi[solution.haplotypes.len() - 1];
    let best = ranked.iter().map(chance).fold(0.0, f64::max);
    let first = ranked.iter().position(|r| chance(r) == best || r.ln_probability > LONG_SHOT.ln());
    ranked.drain(first.unwrap_or(0)..).take(most).collect()
}

/// The likeliest solutions that one set spells.
fn solutions_of(sets: &[Set], at: usize, most: usize) -> Vec<Ranked> {
    let Set { probability, scored, spelling } = &sets[at];
    let ranked = |(ln, haplotypes): (f64, _)| Ranked {
        ln_probability: ln - scored.ln_distinct,
        haplotypes,
        set: at,
    };
    let mut all: Vec<Ranked> = spelling.best(most + 2).into_iter().map(ranked).collect();
    // A spelling with one haplotype twice belongs to a smaller set.
    all.retain(|one| !(0..one.haplotypes.len()).any(|part| one.repeats(part)));
    let mut solutions = add_up(all.clone());
    // The other orders of new strains with like proportions spell the same, but may not be listed.
    for solution in solutions.iter_mut().filter(|_| scored.ln_symmetry > 0.95 * LN_2) {
        let first = all.iter().find(|one| one.haplotypes == solution.haplotypes);
        let every_order = first.map_or(f64::MIN, |first| first.ln_probability + scored.ln_symmetry);
        solution.ln_probability = solution.ln_probability.max(every_order);
    }
    // Both corrections are approximate, and must not add to the set's whole weight.
    let total: f64 = solutions.iter().map(|solution| solution.ln_probability.exp()).sum();
    let ln_weight = (probability / total.max(1.0)).ln();
    solutions.iter_mut().for_each(|solution| solution.ln_probability += ln_weight);
    solutions
}

/// Adds up the solutions that have the same haplotypes, and sorts them.
fn add_up(mut all: Vec<Ranked>) -> Vec<Ranked> {
    all.sort_falling(|one| one.ln_probability);
    let (mut ranked, mut places) = (Vec::<Ranked>::new(), HashMap::new());
    for next in all {
        let mut key = next.haplotypes.clone();
        key.sort_unstable();
        let place = *places.entry(key).or_insert(ranked.len());
        match ranked.get_mut(place) {
            Some(old) => {
                old.ln_probability += (next.ln_probability - old.ln_probability).exp().ln_1p()
            }
            None => ranked.push(next),
        }
    }
    ranked.sort_falling(|one| one.ln_probability);
    ranked
}
