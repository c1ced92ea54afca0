//! From weighted solutions to a [`Fit`].

use indexmap::IndexMap;
use monitor::{Monitor, Stopped};
use rayon::prelude::*;

use super::candidates::{Candidates, Leaf};
use super::identify::obstacle;
use super::refine::Refined;
use super::Settings;
use crate::data::Data;
use crate::fit::{Abundance, Carriage, Fit, SampleFit, Status};
use crate::haplotypes::Haplotypes;
use crate::ids::StrainId;
use crate::order::Order;
use crate::solution::{Haplotype, Solution, Strain};

/// Solutions less likely than this add nothing to carriages and call chances.
const NEGLIGIBLE: f64 = 1e-12;

struct Weighted<'a> {
    strains: &'a [StrainId],
    proportions: &'a [f64],
    probability: f64,
}

/// The fit names only the haplotypes that it lists or that some sample may carry. EM has taken the
/// frequencies of the others to 0.
pub fn summarise(
    data: &Data,
    candidates: &Candidates,
    refined: Refined,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Fit, Stopped> {
    let Refined { ln_probabilities, mut trace, converged } = refined;
    let haplotypes = &candidates.haplotypes;
    let ranked: Vec<_> = candidates
        .samples
        .par_iter()
        .zip(&ln_probabilities)
        .map(|(leaves, ln)| rank(leaves, ln))
        .collect();
    let guesses = guesses(data, &ranked);
    let sample_fit = |(sample, solutions): (_, &Vec<Weighted>)| {
        monitor.check()?;
        if solutions.is_empty() {
            let status = obstacle(sample, settings.max_moi).unwrap_or(Status::NoSolution);
            return Ok(SampleFit { status, ..SampleFit::default() });
        }
        let likely =
            &solutions[..solutions.partition_point(|solution| solution.probability > NEGLIGIBLE)];
        let listed = solutions.iter().take(settings.max_solutions);
        Ok(SampleFit {
            status: Status::Ok,
            solutions: listed.map(|solution| spell(solution, haplotypes)).collect(),
            moi: moi_posterior(solutions),
            call_chances: call_chances(likely, haplotypes, &guesses),
            carriages: carriages(likely, haplotypes),
            noise: None,
        })
    };
    let samples = data.samples.par_iter().zip(&ranked).map(sample_fit).collect::<Result<_, _>>()?;

    let mut named = vec![false; haplotypes.len()];
    for (rank, solution) in ranked.iter().flat_map(|solutions| solutions.iter().enumerate()) {
        if rank < settings.max_solutions || solution.probability > NEGLIGIBLE {
            solution.strains.iter().for_each(|strain| named[strain.index()] = true);
        }
    }
    let named: Vec<_> = (0..named.len()).filter(|&at| named[at]).collect();
    for iteration in &mut trace {
        iteration.frequencies = named.iter().map(|&at| iteration.frequencies[at]).collect();
    }
    let abundance = Abundance::Estimated(named.iter().map(|&at| haplotypes[at].clone()).collect());
    Ok(Fit { samples, trace, converged, abundance, bias: Vec::new() })
}

/// A sample's solutions, the likeliest first. Ties go to the lower MOI, then the lower error.
fn rank<'a>(leaves: &'a [Leaf], ln_probabilities: &[f64]) -> Vec<Weighted<'a>> {
    let solutions =
        leaves.iter().flat_map(|leaf| leaf.solutions().map(move |strains| (leaf, strains)));
    let mut solutions: Vec<_> = solutions.zip(ln_probabilities).collect();
    solutions.sort_falling(|item| *item.1);
    let weighted = |((leaf, strains), ln): ((&'a Leaf, _), &f64)| Weighted {
        strains,
        proportions: &leaf.proportions,
        probability: ln.exp(),
    };
    solutions.into_iter().map(weighted).collect()
}

/// For each locus that no fitted sample has read, the chance that a blind guess is right; else 1.
fn guesses(data: &Data, ranked: &[Vec<Weighted>]) -> Vec<f64> {
    let panel = &data.panel;
    let mut chances: Vec<_> =
        panel.loci().map(|locus| 1.0 / panel.n_alleles(locus) as f64).collect();
    for (sample, _) in
        data.samples.iter().zip(ranked).filter(|(_, solutions)| !solutions.is_empty())
    {
        sample.readings().for_each(|reading| chances[reading.locus.index()] = 1.0);
    }
    chances
}

fn spell(solution: &Weighted, haplotypes: &Haplotypes) -> Solution {
    let strain = |(id, &proportion): (&StrainId, _)| Strain {
        haplotype: haplotypes[id.index()].clone(),
        proportion,
    };
    let strains = solution.strains.iter().zip(solution.proportions).map(strain).collect();
    Solution { strains, probability: solution.probability }
}

fn moi_posterior(solutions: &[Weighted]) -> Vec<f64> {
    let mut posterior = Vec::new();
    for solution in solutions {
        let moi = solution.strains.len();
        posterior.resize(posterior.len().max(moi), 0.0);
        posterior[moi - 1] = f64::min(posterior[moi - 1] + solution.probability, 1.0);
    }
    posterior
}

fn carriages(solutions: &[Weighted], haplotypes: &Haplotypes) -> Vec<Carriage> {
    let mut totals = IndexMap::<StrainId, f64>::new();
    for solution in solutions {
        solution
            .strains
            .iter()
            .for_each(|&id| *totals.entry(id).or_default() += solution.probability);
    }
    let carriage = |(id, total): (StrainId, f64)| Carriage {
        novel: false,
        haplotype: haplotypes[id.index()].clone(),
        probability: total.min(1.0),
        doubts: Vec::new(),
    };
    totals.into_iter().map(carriage).collect()
}

/// For each allele of the best solution, the probability of the solutions in which the strain's
/// counterpart has it too.
fn call_chances(solutions: &[Weighted], haplotypes: &Haplotypes, guesses: &[f64]) -> Vec<f32> {
    let spelt = |solution: &Weighted| -> Vec<_> {
        solution.strains.iter().map(|id| &haplotypes[id.index()]).collect()
    };
    let best = spelt(&solutions[0]);
    let mut chances = vec![vec![0.0; guesses.len()]; best.len()];
    for solution in solutions {
        let other = spelt(solution);
        for (strain, counterpart) in pair_up(&best, &other) {
            for (chance, (a, b)) in
                chances[strain].iter_mut().zip(best[strain].iter().zip(other[counterpart]))
            {
                *chance += if a == b { solution.probability } else { 0.0 };
            }
        }
    }
    chances
        .iter()
        .flat_map(|strain| {
            strain.iter().zip(guesses).map(|(chance, guess)| (chance * guess) as f32)
        })
        .collect()
}

/// Pairs the strains of two solutions one to one, the most alike first.
fn pair_up(ours: &[&Haplotype], theirs: &[&Haplotype]) -> Vec<(usize, usize)> {
    let mut pairs: Vec<_> =
        (0..ours.len()).flat_map(|a| (0..theirs.len()).map(move |b| (a, b))).collect();
    pairs.sort_by_cached_key(|&(a, b)| {
        ours[a].iter().zip(theirs[b]).filter(|(x, y)| x != y).count()
    });
    let mut paired: Vec<(usize, usize)> = Vec::new();
    for (a, b) in pairs {
        if paired.iter().all(|&(x, y)| x != a && y != b) {
            paired.push((a, b));
        }
    }
    paired
}
