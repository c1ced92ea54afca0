//! Scoring.

use extendr_api::deserializer::from_robj;
use extendr_api::prelude::*;
use litse::classic::estimate_concentration;
use litse::noise::ln_dirichlet;
use litse::score::{l2_distance, renkonen, score_search, Accuracy, ScoredTree};

use crate::fit::columns::{counts, from_r, indexes, reals};
use crate::fit::input::Input;
use crate::guard::{guard, Fallible};
use crate::job::Job;

/// Scores solutions. `proposed` and `truth` each hold a matrix of allele codes, one column a
/// haplotype, and for every solution a vector of its columns. NA in the truth is not known.
#[extendr]
fn score_solutions(
    proposed: RMatrix<i32>,
    proposed_sets: List,
    truth: RMatrix<i32>,
    true_sets: List,
) -> List {
    guard(|| {
        let known: Vec<_> = truth.data().iter().map(|&code| (code > 0).then_some(code)).collect();
        let haplotypes: Vec<_> = proposed.data().chunks(proposed.nrows()).collect();
        let strains: Vec<_> = known.chunks(truth.nrows()).collect();
        let score = |(a, b)| Ok(Accuracy::new(&pick(&haplotypes, a)?, &pick(&strains, b)?));
        let scores = proposed_sets.values().zip(true_sets.values()).map(score);
        Ok(accuracy_columns(&scores.collect::<Fallible<Vec<_>>>()?))
    })
}

fn pick<T: Copy>(items: &[T], places: Robj) -> Fallible<Vec<T>> {
    let places = places.as_integer_slice().ok_or("places must be integers")?;
    Ok(places.iter().map(|&place| items[from_r(place)]).collect())
}

fn accuracy_columns(scores: &[Accuracy]) -> List {
    let column = |measure: fn(&Accuracy) -> f64| reals(scores.iter().map(measure));
    list!(
        correct = scores.iter().map(|score| score.correct).collect_robj(),
        recall = column(|score| score.recall),
        precision = column(|score| score.precision),
        proportional_recall = column(|score| score.proportional_recall),
        proportional_precision = column(|score| score.proportional_precision)
    )
}

/// The L2 distance and the Renkonen similarity of two aligned vectors.
#[extendr]
fn score_vectors(estimate: &[f64], truth: &[f64]) -> List {
    guard(|| Ok(vec![l2_distance(estimate, truth), renkonen(estimate, truth)]))
}

/// Starts the classic search of `input`. `held` has, for each sample, the places of its true
/// strains among the input's known strains.
#[extendr]
fn score_search_start(input: Robj, held: List, control: Robj, threads: i32) -> List {
    guard(|| {
        let (input, settings) = (Input::read(&input)?, from_robj(&control)?);
        let places: Vec<_> = (0..input.known.len()).collect();
        let held = held.values().map(|own| pick(&places, own)).collect::<Fallible<Vec<_>>>()?;
        let work = move |monitor: &_| {
            let strains = |own: &Vec<usize>| own.iter().map(|&at| &input.known[at][..]).collect();
            let truth: Vec<_> = held.iter().map(strains).collect();
            Ok(score_search(&input.data, &truth, &settings, monitor)?)
        };
        Job::start(threads as usize, work, search_columns)
    })
}

fn search_columns(trees: Vec<ScoredTree>) -> Robj {
    let steps = || trees.iter().flat_map(|tree| &tree.paths);
    let accuracies: Vec<_> = trees.iter().flat_map(|tree| &tree.accuracies).copied().collect();
    list!(
        sample = indexes(trees.iter().map(|tree| tree.sample)),
        moi = counts(trees.iter().map(|tree| tree.moi)),
        n_solutions = counts(trees.iter().map(|tree| tree.errors.len())),
        n_steps = counts(trees.iter().map(|tree| tree.paths.len())),
        error = reals(trees.iter().flat_map(|tree| &tree.errors).copied()),
        accuracy = accuracy_columns(&accuracies),
        paths = list!(
            rank = indexes(steps().map(|step| step.solution)),
            level = indexes(steps().map(|step| step.level)),
            node_rank = counts(steps().map(|step| step.rank)),
            shift = reals(steps().map(|step| step.shift))
        )
    )
    .into()
}

/// The log-likelihood of readings, one a column, at each concentration of `at`, or else at the best.
#[extendr]
fn concentration_profile(observed: &[f64], expected: &[f64], at: &[f64]) -> List {
    guard(|| {
        let readings: Vec<_> = observed.chunks(expected.len()).map(<[f64]>::to_vec).collect();
        let best = || vec![estimate_concentration(&readings, expected)];
        let at = if at.is_empty() { best() } else { at.to_vec() };
        let sum = |&c: &f64| readings.iter().map(|x| ln_dirichlet(x, expected, c)).sum::<f64>();
        Ok(list!(concentration = &at, log_likelihood = reals(at.iter().map(sum))))
    })
}

extendr_module! {
    mod score;
    fn score_solutions;
    fn score_vectors;
    fn score_search_start;
    fn concentration_profile;
}
