use statrs::statistics::Statistics;

use super::*;
use crate::data::{Measure, Reading};
use crate::ids::{AlleleId, LocusId};

fn run(design: &Design) -> Trial {
    simulate(design, &Monitor::default()).unwrap()
}

/// 400 samples of two strains that differ at all 20 loci, as alleles 1 and 4 of six.
fn pairs(assay: Assay) -> Trial {
    let strains = [1, 4].map(|allele| vec![Some(AlleleId(allele)); 20]).to_vec();
    run(&Design { n_samples: 400, n_strains: 2, strains, moi: vec![2], assay, ..Design::default() })
}

fn exact() -> Assay {
    Assay { concentration: vec![f64::INFINITY], ..Assay::default() }
}

/// Each reading of [`pairs`], with the true proportion of allele 1.
fn readings(trial: &Trial) -> impl Iterator<Item = (Reading<'_>, f64)> {
    trial.data.samples.iter().zip(&trial.mixtures).flat_map(|(sample, mixture)| {
        let truth = mixture.iter().find(|(id, _)| id.0 == 0).unwrap().1;
        sample.readings().map(move |reading| (reading, truth))
    })
}

/// The squared error of a reading, over its variance under Beta(c u + 1, c (1 - u) + 1).
fn scaled_error((reading, truth): (Reading, f64), c: f64) -> f64 {
    let mean = (c * truth + 1.0) / (c + 2.0);
    (reading.proportions[0] - mean).powi(2) * (c + 3.0) / (mean * (1.0 - mean))
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

#[test]
fn the_seed_fixes_the_trial_and_the_assay_leaves_the_mixtures_alone() {
    let design = Design::default();
    assert_eq!(run(&design), run(&design));
    assert_ne!(run(&design).mixtures, run(&Design { seed: 2, ..design.clone() }).mixtures);
    assert_eq!(run(&design).mixtures, run(&Design { assay: exact(), ..design }).mixtures);
}

#[test]
fn strains_are_as_frequent_as_the_product_of_their_alleles() {
    let allele_weights = vec![1.0, 3.0, 1.0, 4.0];
    let (allele_counts, moi) = (vec![2, 2], vec![1]);
    let design = Design { n_samples: 4000, n_strains: 4, ..Design::default() };
    let trial = run(&Design { allele_counts, allele_weights, moi, ..design });
    for (at, strain) in trial.strains.iter().enumerate() {
        let expected = [0.25, 0.75][strain[0].index()] * [0.2, 0.8][strain[1].index()];
        let drawn = trial.mixtures.iter().map(|mixture| f64::from(mixture[0].0.index() == at));
        assert_near(trial.frequencies[at], expected, 1e-12);
        assert_near(drawn.mean(), expected, 0.03);
    }
}

#[test]
fn moi_follows_p_and_proportions_are_uniform_on_the_simplex() {
    let design = Design { n_samples: 4000, allele_counts: vec![6; 4], ..Design::default() };
    let trial = run(&Design { moi: vec![3, 1], moi_weights: vec![3.0, 1.0], ..design });
    assert_eq!(trial.moi, [0.25, 0.0, 0.75]);
    let triples: Vec<_> = trial.mixtures.iter().filter(|mixture| mixture.len() == 3).collect();
    assert_near(triples.len() as f64, 3000.0, 100.0);
    // The shortest piece of a stick broken into z has mean 1 / z^2.
    assert_near(triples.iter().map(|mixture| mixture[2].1).mean(), 1.0 / 9.0, 0.005);
}

#[test]
fn impossible_populations_are_refused() {
    let refusal = |design| simulate(&design, &Monitor::default()).unwrap_err();
    let small = Design { allele_counts: vec![2, 2], n_strains: 5, ..Design::default() };
    assert_eq!(refusal(small), SimulateError::PanelTooSmall(5));
    let few = Design { n_strains: 3, ..Design::default() };
    assert_eq!(refusal(few), SimulateError::TooFewStrains { moi: 4, n_strains: 3 });
}

#[test]
fn siblings_share_their_part_of_the_loci() {
    let strains = [0, 1].map(|allele| vec![Some(AlleleId(allele)); 20]).to_vec();
    let design = Design { n_samples: 300, n_strains: 2, moi: vec![2], ..Design::default() };
    let trial = run(&Design { strains, siblings: 1.0, relatedness: 0.7, ..design });
    let shared = (0..300).map(|sample| trial.solution(sample).strains).map(|pair| {
        pair[0].haplotype.iter().zip(&pair[1].haplotype).map(|(a, b)| f64::from(a == b)).mean()
    });
    assert_near(shared.mean(), 0.7, 0.02);
}

#[test]
fn readings_scatter_by_each_locus_s_concentration() {
    let trial = pairs(Assay { concentration: vec![30.0], locus_spread: 1.0, ..Assay::default() });
    let errors =
        readings(&trial).map(|at| scaled_error(at, trial.concentration[at.0.locus.index()]));
    assert_near(errors.mean(), 1.0, 0.06);
    assert_near(trial.concentration.iter().map(|c| c.ln()).std_dev(), 1.0, 0.45);
}

#[test]
fn samples_differ_in_precision_when_asked() {
    let spread = |sample_spread| {
        let trial = pairs(Assay { sample_spread, ..Assay::default() });
        let errors: Vec<_> = readings(&trial).map(|at| scaled_error(at, 200.0)).collect();
        errors.chunks(20).map(|sample| sample.mean().ln()).std_dev()
    };
    // The log of a mean of 20 squares has a variance of about 0.1 by chance alone.
    assert_near(spread(0.0), 0.33, 0.06);
    assert_near(spread(1.0), 1.05, 0.15);
}

#[test]
fn loci_go_missing_at_their_rates_but_no_sample_is_empty() {
    let trial = pairs(Assay { missing: vec![0.0, 0.3], ..Assay::default() });
    let read = |l| trial.data.samples.iter().filter_map(|s| s.reading(LocusId(l))).count() as f64;
    assert_eq!(read(0), 400.0);
    assert_near(read(1), 280.0, 30.0);
    assert_eq!(readings(&pairs(Assay { missing: vec![1.0], ..Assay::default() })).count(), 400);
}

#[test]
fn bias_multiplies_the_odds_and_follows_length() {
    let odds = |(reading, truth): (Reading, f64)| {
        reading.proportions[0] / reading.proportions[1] * (1.0 - truth) / truth
    };
    let trial = pairs(Assay { length_bias: -0.05, ..exact() });
    readings(&trial).for_each(|at| assert_near(odds(at), (0.05f64 * 9.0).exp(), 1e-6));
    let trial = pairs(Assay { bias: 0.5, ..exact() });
    for at in readings(&trial) {
        let bias = &trial.bias[trial.data.panel.slots(at.0.locus)];
        assert_near(odds(at), bias[1] / bias[4], 1e-6);
    }
    assert_near(trial.bias.iter().map(|bias| bias.ln()).std_dev(), 0.46, 0.1);
}

#[test]
fn stutter_falls_one_repeat_below() {
    let trial = pairs(Assay { stutter: 0.1, ..exact() });
    assert!(readings(&trial).all(|(reading, _)| reading.alleles == [0, 1, 3, 4].map(AlleleId)));
    let ratios = readings(&trial).map(|(at, _)| at.proportions[0] / at.proportions[1]);
    assert_near(ratios.mean(), 0.1, 0.005);
}

#[test]
fn false_alleles_come_at_their_rate_and_the_floor_hides_faint_ones() {
    let trial = pairs(Assay { false_rate: 0.2, ..exact() });
    assert_near(readings(&trial).map(|(at, _)| at.alleles.len() as f64).mean(), 2.2, 0.02);
    for (reading, truth) in readings(&pairs(Assay { floor: 0.1, ..exact() })) {
        assert_eq!(reading.alleles.len() == 2, (0.1..=0.9).contains(&truth));
    }
}

#[test]
fn reads_are_binomial_and_presence_has_no_numbers() {
    let trial = pairs(Assay { measure: Measure::Reads, depth: 400.0, ..exact() });
    assert_near(readings(&trial).map(|(reading, _)| reading.total).mean(), 400.0, 1.0);
    let errors = readings(&trial)
        .filter(|(_, truth)| (0.1..0.9).contains(truth))
        .map(|(at, truth)| (at.proportions[0] - truth).powi(2) * at.total / truth / (1.0 - truth));
    assert_near(errors.mean(), 1.0, 0.06);
    let trial = pairs(Assay { measure: Measure::Presence, ..Assay::default() });
    assert!(readings(&trial).all(|(reading, _)| reading.proportions == [0.5, 0.5]));
}
