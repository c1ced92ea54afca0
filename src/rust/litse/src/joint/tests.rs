//! Whole fits, on data with known truth.

mod brute_force;
mod faults;

use monitor::Monitor;

use super::{fit, Settings};
use crate::data::{Data, KnownStrain, Measure, Panel, Sample};
use crate::fit::{Fit, Status};
use crate::ids::{AlleleId, LocusId};
use crate::simulate::{simulate, Assay, Design, Trial};
use crate::solution::Solution;

fn phase(data: &Data, known: &[KnownStrain]) -> Fit {
    fit(data, known, &Settings::default(), &Monitor::default()).unwrap()
}

/// 60 samples of up to three strains, at 20 loci, from `n_strains` that are equally common.
fn design(n_strains: usize, assay: Assay) -> Design {
    let (moi, moi_weights, strain_weights) = (vec![1, 2, 3], vec![1.0; 3], vec![1.0; n_strains]);
    Design {
        n_samples: 60,
        n_strains,
        strain_weights,
        moi,
        moi_weights,
        assay,
        ..Design::default()
    }
}

fn trial(design: &Design) -> Trial {
    simulate(design, &Monitor::default()).unwrap()
}

fn same_haplotypes(a: &Solution, b: &Solution) -> bool {
    let found = |x: &crate::solution::Strain| b.strains.iter().any(|y| y.haplotype == x.haplotype);
    a.moi() == b.moi() && a.strains.iter().all(found)
}

/// The share of samples whose best solution is right, and its mean stated probability.
fn accuracy(fit: &Fit, trial: &Trial) -> (f64, f64) {
    let best = || fit.samples.iter().map(|sample| &sample.solutions[0]);
    let right = best().enumerate().filter(|&(at, best)| same_haplotypes(best, &trial.solution(at)));
    let n = fit.samples.len() as f64;
    (right.count() as f64 / n, best().map(|best| best.probability).sum::<f64>() / n)
}

/// A sample of these haplotypes in these proportions, read without scatter.
fn mix(strains: &[(&[u16], f64)]) -> Sample {
    let mut values = std::collections::BTreeMap::new();
    for (haplotype, proportion) in strains {
        for (locus, &allele) in haplotype.iter().enumerate() {
            *values.entry((LocusId::new(locus), AlleleId(allele))).or_insert(0.0) += proportion;
        }
    }
    Sample::new(values.into_iter().map(|((locus, allele), value)| (locus, allele, value)))
}

fn data(loci: usize, samples: Vec<Sample>) -> Data {
    Data { panel: Panel::new(vec![6; loci]), measure: Measure::Proportion, samples }
}

#[test]
fn recurring_strains_are_phased_and_their_gaps_filled() {
    let trial = trial(&design(15, Assay { missing: vec![0.15], ..Assay::default() }));
    let fit = phase(&trial.data, &[]);
    assert!(fit.converged && accuracy(&fit, &trial).0 > 0.95);
    let concentration = &fit.trace.last().unwrap().concentration;
    assert!(concentration.iter().all(|c| (120.0..330.0).contains(c)), "{concentration:?}");
}

#[test]
fn probabilities_come_true_where_strains_are_seen_once() {
    let assay = Assay { missing: vec![0.02], ..Assay::default() };
    let trial = trial(&Design { n_samples: 300, ..design(5000, assay) });
    let (right, stated) = accuracy(&phase(&trial.data, &[]), &trial);
    assert!((0.2..0.8).contains(&right) && (right - stated).abs() < 0.06, "{right} {stated}");
}

#[test]
fn an_even_mixture_seen_once_is_not_phased_until_a_strain_recurs() {
    let even = mix(&[(&[0; 8], 0.5), (&[1; 8], 0.5)]);
    let alone = &phase(&data(8, vec![even.clone()]), &[]).samples[0];
    assert!((alone.solutions[0].probability * 128.0 - 1.0).abs() < 0.1);
    assert!(alone.moi[1] > 0.95 && alone.call_chances.iter().all(|p| (p - 0.5).abs() < 0.05));
    let helped = phase(&data(8, vec![even, mix(&[(&[0; 8], 1.0)])]), &[]);
    assert!(helped.samples[0].solutions[0].probability > 0.9);
}

#[test]
fn a_known_strain_with_gaps_phases_a_sample_and_its_partner_is_new() {
    let known: KnownStrain = (0..10).map(|l| (l < 8).then_some(AlleleId(l % 2))).collect();
    let (first, second) = ([0, 1, 0, 1, 0, 1, 0, 1, 4, 4], [1, 0, 1, 0, 1, 0, 1, 0, 4, 4]);
    let fit = phase(&data(10, vec![mix(&[(&first, 0.5), (&second, 0.5)])]), &[known]);
    let best = &fit.samples[0].solutions[0];
    let found = |h: [u16; 10]| best.strains.iter().any(|s| s.haplotype == h.map(AlleleId));
    assert!(found(first) && found(second) && best.probability > 0.9);
}

#[test]
fn presence_alone_gives_haplotypes_and_no_proportions() {
    let trial = trial(&design(15, Assay { measure: Measure::Presence, ..Assay::default() }));
    let fit = phase(&trial.data, &[]);
    assert!(accuracy(&fit, &trial).0 > 0.9);
    let mut strains = fit.samples.iter().flat_map(|s| &s.solutions).flat_map(|s| &s.strains);
    assert!(strains.all(|strain| strain.proportion.is_nan()));
}

#[test]
fn loci_that_never_vary_mean_one_strain_and_an_empty_sample_stays() {
    let samples = vec![mix(&[(&[0; 3], 1.0)]), Sample::default()];
    let fit = phase(&Data { panel: Panel::new([1; 3]), ..data(3, samples) }, &[]);
    assert!(fit.samples[0].moi[0] > 0.99 && fit.samples[0].solutions[0].probability > 0.99);
    assert_eq!(fit.samples[1].status, Status::Empty);
}

#[test]
fn more_strains_than_can_be_fitted_are_flagged() {
    let alleles = (0..5).flat_map(|l| (0..12).map(move |a| (LocusId(l), AlleleId(a), 1.0)));
    let fit =
        phase(&Data { panel: Panel::new([12; 5]), ..data(5, vec![Sample::new(alleles)]) }, &[]);
    assert_eq!(fit.samples[0].status, Status::TooComplex);
}

#[test]
fn listed_probabilities_fall_with_rank_and_sum_to_no_more_than_one() {
    for (seed, measure) in (0..12).zip([Measure::Proportion, Measure::Presence].into_iter().cycle())
    {
        let assay = Assay { measure, missing: vec![0.2], ..Assay::default() };
        let tiny = Design { seed, n_samples: 5, allele_counts: vec![3; 3], ..design(6, assay) };
        for sample in phase(&trial(&tiny).data, &[]).samples {
            let chances: Vec<f64> = sample.solutions.iter().map(|one| one.probability).collect();
            assert!(chances.windows(2).all(|pair| pair[0] >= pair[1]));
            assert!(chances.iter().sum::<f64>() < 1.0 + 1e-9);
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let assay = Assay { false_rate: 0.05, floor: 0.02, bias: 0.6, ..Assay::default() };
    let trial = trial(&design(40, assay));
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        format!("{:?}", pool.install(|| phase(&trial.data, &[])))
    };
    assert!(on(1) == on(3));
}
