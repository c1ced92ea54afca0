//! From the settled population to each sample's answers.
//!
//! The sets that a last search visits give the posterior over sets. Each is spelt out into
//! haplotypes, and sets that spell the same ones add up.

mod spell;

use std::collections::HashMap;
use std::f64::consts::LN_2;

use monitor::Stopped;
use rayon::prelude::*;

use self::spell::Spelling;
use super::likelihood::{Detail, Workspace};
use super::odd_loci;
use super::search::mixture::{Mixture, Source};
use super::search::score::Scored;
use super::search::{Effort, Search};
use super::sweep::Loop;
use super::visit::Context;
use crate::fit::{AlleleChance, Carriage, SampleFit, SampleNoise, Status};
use crate::ids::{AlleleId, LocusId, SampleId, StrainId};
use crate::solution::{Haplotype, Solution, Strain};

/// Sets are spelt out down to this probability, and up to this number.
const LEAST_SET: f64 = 0.003;
const MOST_SETS: usize = 8;

/// A solution under this probability does not lead the list unless its MOI is the likeliest.
const LONG_SHOT: f64 = 0.25;

/// No sample lists more solutions than this, whatever was asked.
const MOST_SOLUTIONS: usize = 1000;

/// Under this concentration, an even mixture of two strains reads as anything from 1:4 to 4:1.
const NOISY_CONCENTRATION: f64 = 10.0;

/// A set of strains, spelt out.
struct Set {
    probability: f64,
    ln_distinct: f64,
    ln_symmetry: f64,
    mixture: Mixture,
    spelling: Spelling,
}

/// A solution, and the set that gave it the most.
#[derive(Clone)]
struct Ranked {
    ln_probability: f64,
    haplotypes: Vec<Haplotype>,
    set: usize,
}

/// A sample's answers, and which strain of the population each of its carriages is.
type Conclusion = (SampleFit, Vec<Option<StrainId>>);

pub fn conclude(state: &Loop) -> Result<Vec<SampleFit>, Stopped> {
    let Loop { population, monitor, settings, .. } = state;
    monitor.begin("Ranking solutions", state.data.samples.len());
    let setting = &state.setting();
    let context = Context { population, setting, max_moi: settings.max_moi, monitor };
    let most = (settings.max_solutions as usize).clamp(1, MOST_SOLUTIONS);
    let doubts = odd_loci::doubts(state);
    let answer = |work: &mut Workspace, at: usize| {
        let turn = state.turn(SampleId::new(at));
        monitor.advance(1)?;
        if turn.sample.is_empty() {
            return Ok((SampleFit { status: Status::Empty, ..SampleFit::default() }, Vec::new()));
        }
        turn.search(context, Effort::Climb, work, |search, detail| {
            summarise(search, detail, &doubts, most)
        })
    };
    let samples = (0..state.data.samples.len()).into_par_iter().with_max_len(8);
    let mut conclusions: Vec<Conclusion> =
        samples.map_init(Workspace::default, answer).collect::<Result<_, _>>()?;
    agree_on_spellings(&mut conclusions);
    Ok(conclusions.into_iter().map(|(fit, _)| fit).collect())
}

fn summarise(search: &mut Search, detail: Detail, doubts: &[f64], most: usize) -> Conclusion {
    let mut moi = vec![0.0; search.max_moi];
    let posterior = search.posterior();
    posterior.iter().for_each(|(chance, set)| moi[set.mixture.moi() - 1] += chance);
    let likely = posterior
        .iter()
        .take(MOST_SETS)
        .enumerate()
        .filter(|(at, set)| *at == 0 || set.0 > LEAST_SET);
    let likely: Vec<(f64, Scored)> =
        likely.map(|(_, &(chance, set))| (chance, set.clone())).collect();
    let noise = sample_noise(search, &likely[0].1.mixture, &detail);
    let mut detail = Some(detail);
    let spell = |(probability, Scored { mixture, ln_distinct, ln_symmetry, .. })| {
        let detail = detail.take().unwrap_or_else(|| search.detail(&mixture));
        Set {
            probability,
            ln_distinct,
            ln_symmetry,
            spelling: Spelling::new(search, &mixture, &detail, doubts, most + 2),
            mixture,
        }
    };
    let sets: Vec<Set> = likely.into_iter().map(spell).collect();
    let mut ranked = rank(&sets, &moi, most);
    if ranked.is_empty() {
        // Every listed spelling repeats a haplotype, so the likeliest stands with no weight.
        let haplotypes = sets[0].spelling.best(1).swap_remove(0).1;
        ranked.push(Ranked { ln_probability: f64::MIN, haplotypes, set: 0 });
    }
    let (call_chances, carriages, strains) = describe_strains(search, &sets, &ranked[0]);
    let sized = search.setting.assay.is_sized();
    let mut solutions: Vec<Solution> =
        ranked.into_iter().map(|r| solution(r, &sets, sized)).collect();
    solutions.truncate(most);
    let status = status(search, &solutions[0], &noise);
    (SampleFit { status, solutions, moi, call_chances, carriages, noise: Some(noise) }, strains)
}

/// The places of a mixture's strains, the largest first.
fn by_size(mixture: &Mixture) -> Vec<usize> {
    let mut order: Vec<usize> = (0..mixture.moi()).collect();
    order.sort_by(|&a, &b| mixture.parts[b].proportion.total_cmp(&mixture.parts[a].proportion));
    order
}

/// Adds up the solutions that have the same haplotypes, and sorts them.
fn add_up(mut all: Vec<Ranked>) -> Vec<Ranked> {
    let falling = |a: &Ranked, b: &Ranked| b.ln_probability.total_cmp(&a.ln_probability);
    let within = |a: &Ranked, b: &Ranked| a.haplotypes.iter().all(|h| b.haplotypes.contains(h));
    all.sort_by(falling);
    let mut ranked: Vec<Ranked> = Vec::new();
    for next in all {
        match ranked.iter_mut().find(|old| within(old, &next) && within(&next, old)) {
            Some(old) => {
                old.ln_probability += (next.ln_probability - old.ln_probability).exp().ln_1p()
            }
            None => ranked.push(next),
        }
    }
    ranked.sort_by(falling);
    ranked
}

/// The likeliest solutions that one set spells.
fn solutions_of(sets: &[Set], at: usize, most: usize) -> Vec<Ranked> {
    let set = &sets[at];
    let weight = set.probability.ln() - set.ln_distinct;
    let ranked =
        |(ln, haplotypes): (f64, _)| Ranked { ln_probability: ln + weight, haplotypes, set: at };
    let mut all: Vec<Ranked> = set.spelling.best(most + 2).into_iter().map(ranked).collect();
    // A spelling with one haplotype twice belongs to a smaller set.
    all.retain(|one| {
        (0..one.haplotypes.len()).all(|at| !one.haplotypes[..at].contains(&one.haplotypes[at]))
    });
    let mut solutions = add_up(all.clone());
    // The other orders of new strains with like proportions spell the same, but may not be listed.
    for solution in solutions.iter_mut().filter(|_| set.ln_symmetry > 0.95 * LN_2) {
        let first = all.iter().find(|one| one.haplotypes == solution.haplotypes);
        let every_order = first.map_or(f64::MIN, |first| first.ln_probability + set.ln_symmetry);
        solution.ln_probability =
            solution.ln_probability.max(every_order.min(set.probability.ln()));
    }
    solutions
}

fn rank(sets: &[Set], moi: &[f64], most: usize) -> Vec<Ranked> {
    let mut ranked = add_up((0..sets.len()).flat_map(|at| solutions_of(sets, at, most)).collect());
    // Where every solution is a long shot, those with too few strains lead only because they have
    // fewer alleles to get wrong. The list then opens with the likeliest MOI.
    let chance = |solution: &Ranked| moi[solution.haplotypes.len() - 1];
    let best = ranked.iter().map(chance).fold(0.0, f64::max);
    let first = ranked.iter().position(|r| chance(r) == best || r.ln_probability > LONG_SHOT.ln());
    ranked.split_off(first.unwrap_or(0))
}

fn solution(ranked: Ranked, sets: &[Set], sized: bool) -> Solution {
    let mixture = &sets[ranked.set].mixture;
    let mut strains: Vec<Strain> = Vec::new();
    for at in by_size(mixture) {
        let proportion = if sized { mixture.parts[at].proportion } else { f64::NAN };
        match strains.iter_mut().find(|strain| strain.haplotype == ranked.haplotypes[at]) {
            Some(twin) => twin.proportion += proportion,
            None => strains.push(Strain { haplotype: ranked.haplotypes[at].clone(), proportion }),
        }
    }
    Solution { strains, probability: ranked.ln_probability.exp().min(1.0) }
}

/// For the strains of the best solution, the chance of each allele over all the sets. Then every
/// strain that the sample may hold, and which of the population's it is.
fn describe_strains(
    search: &Search,
    sets: &[Set],
    best: &Ranked,
) -> (Vec<f32>, Vec<Carriage>, Vec<Option<StrainId>>) {
    let identity = |source: Source| search.shortlist.strain(source);
    let total: f64 = sets.iter().map(|set| set.probability).sum();
    let (mut calls, mut carriages, mut strains) = (Vec::new(), Vec::new(), Vec::new());
    let mut claimed = vec![0usize; sets.len()];
    let own = &sets[best.set];
    for at in by_size(&own.mixture) {
        let (haplotype, strain) = (&best.haplotypes[at], identity(own.mixture.parts[at].source));
        if carriages.iter().any(|carriage: &Carriage| carriage.haplotype == *haplotype) {
            continue;
        }
        let (mut chances, mut probability) = (vec![0.0; haplotype.len()], 0.0);
        for (number, set) in sets.iter().enumerate() {
            let agreement = |part: usize| agreement(&set.spelling.chances[part], haplotype);
            let scores: Vec<f64> =
                (0..set.mixture.moi()).map(|part| agreement(part).sum()).collect();
            let nearest = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
            let part = if number == best.set { at } else { nearest.unwrap_or(0) };
            chances
                .iter_mut()
                .zip(agreement(part))
                .for_each(|(sum, p)| *sum += p * set.probability / total);
            if identity(set.mixture.parts[part].source) == strain
                && claimed[number] >> part & 1 == 0
            {
                claimed[number] |= 1 << part;
                probability += set.probability / total;
            }
        }
        calls.extend(chances.into_iter().map(|chance| chance.min(1.0) as f32));
        carriages.push(carriage(strain, haplotype.clone(), probability, &own.spelling.chances[at]));
        strains.push(strain);
    }
    for (set, claimed) in sets.iter().zip(claimed) {
        for (at, part) in
            set.mixture.parts.iter().enumerate().filter(|(at, _)| claimed >> at & 1 == 0)
        {
            let (strain, chances) = (identity(part.source), &set.spelling.chances[at]);
            let haplotype: Haplotype = chances.iter().map(|locus| locus[0].0).collect();
            let same = |old: usize| {
                (strain.is_some() && strains[old] == strain)
                    || carriages[old].haplotype == haplotype
            };
            match (0..carriages.len()).find(|&old| same(old)) {
                Some(old) => {
                    carriages[old].probability =
                        (carriages[old].probability + set.probability / total).min(1.0)
                }
                None if strain.is_some() || set.probability > 0.05 => {
                    carriages.push(carriage(strain, haplotype, set.probability / total, chances));
                    strains.push(strain);
                }
                None => {}
            }
        }
    }
    (calls, carriages, strains)
}

/// The chance, at each locus, that a strain has the allele of `haplotype`.
fn agreement<'a>(
    chances: &'a [spell::Chances],
    haplotype: &'a [AlleleId],
) -> impl Iterator<Item = f64> + 'a {
    let chance = |(locus, allele): (&spell::Chances, &AlleleId)| {
        locus.iter().find(|(other, _)| other == allele).map_or(0.0, |&(_, chance)| chance)
    };
    chances.iter().zip(haplotype).map(chance)
}

fn carriage(
    strain: Option<StrainId>,
    haplotype: Haplotype,
    probability: f64,
    chances: &[spell::Chances],
) -> Carriage {
    let mut doubts = Vec::new();
    for (locus, chances) in chances.iter().enumerate() {
        if chances[0].1 < 0.995 || chances[0].0 != haplotype[locus] {
            let likely = || chances.iter().take_while(|(_, chance)| *chance > 0.005 * chances[0].1);
            let total: f64 = likely().map(|(_, chance)| chance).sum();
            doubts.extend(likely().map(|&(allele, chance)| AlleleChance {
                locus: LocusId::new(locus),
                allele,
                probability: (chance / total) as f32,
            }));
        }
    }
    Carriage { haplotype, probability: probability.min(1.0), novel: strain.is_none(), doubts }
}

/// Gives all the carriages of a shared strain the spelling of its surest holder.
fn agree_on_spellings(conclusions: &mut [Conclusion]) {
    let mut spellings: HashMap<StrainId, (f64, Haplotype)> = HashMap::new();
    for (fit, strains) in conclusions.iter() {
        for (carriage, strain) in fit.carriages.iter().zip(strains) {
            let Some(strain) = strain else { continue };
            if spellings.get(strain).map_or(true, |(surest, _)| carriage.probability > *surest) {
                spellings.insert(*strain, (carriage.probability, carriage.haplotype.clone()));
            }
        }
    }
    for (fit, strains) in conclusions {
        for (carriage, strain) in fit.carriages.iter_mut().zip(strains) {
            let Some((_, agreed)) = strain.and_then(|strain| spellings.get(&strain)) else {
                continue;
            };
            for (locus, (own, &agreed)) in carriage.haplotype.iter_mut().zip(agreed).enumerate() {
                let locus = LocusId::new(locus);
                // The sample's own view of a locus where it disagrees stays in its doubts.
                if let (true, Err(at)) =
                    (*own != agreed, carriage.doubts.binary_search_by_key(&locus, |d| d.locus))
                {
                    carriage
                        .doubts
                        .insert(at, AlleleChance { locus, allele: *own, probability: 1.0 });
                }
                *own = agreed;
            }
        }
    }
}

fn sample_noise(search: &Search, mixture: &Mixture, detail: &Detail) -> SampleNoise {
    let (peaks, sized) = (search.peaks, search.setting.assay.is_sized());
    let mut false_chances = vec![1.0; peaks.peaks.len()];
    for (site, block, lane) in peaks.lanes() {
        let rows = &detail.unclaimed[peaks.blocks[block].rows.start + 1..];
        for (peak, unclaimed) in peaks.laid(site).iter().zip(rows) {
            false_chances[peak.place] = unclaimed[lane].min(1.0) as f32;
        }
    }
    SampleNoise {
        concentration: if sized { mixture.noise.concentration } else { f64::NAN },
        false_rate: mixture.noise.false_rate,
        floor: if sized { peaks.floor.proportion } else { f64::NAN },
        false_chances,
    }
}

fn status(search: &Search, best: &Solution, noise: &SampleNoise) -> Status {
    let peaks = search.peaks;
    // Peaks that no strain is left to explain, though they do not look false.
    let surplus =
        peaks.peaks.iter().filter(|p| p.suspicion < 0.5 && noise.false_chances[p.place] > 0.5);
    if best.moi() == search.max_moi && surplus.count() as f64 > 0.15 * peaks.sites.len() as f64 {
        Status::TooComplex
    } else if best.moi() > 1 && noise.concentration < NOISY_CONCENTRATION {
        Status::TooNoisy
    } else {
        Status::Ok
    }
}
