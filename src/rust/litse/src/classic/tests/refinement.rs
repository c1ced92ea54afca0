//! EM, and the fit that comes of it.

use statrs::function::factorial::factorial;

use super::*;
use crate::classic::estimate_concentration;
use crate::fit::{Abundance, Status};
use crate::noise::{implied, ln_dirichlet};

#[test]
fn em_never_lowers_the_likelihood() {
    for (seed, concentration, missing) in [(1, 100.0, 0.0), (2, 1000.0, 0.1), (3, 1e9, 0.05)] {
        let data = trial(seed, 30, &[3; 8], concentration, missing).data;
        let trace = fit(&data, &Settings { qvd: 0.0, mi: 25, ..Settings::default() }).trace;
        assert_eq!(trace.len(), 25);
        for pair in trace.windows(2) {
            assert!(pair[1].log_likelihood >= pair[0].log_likelihood - 1e-7, "seed {seed}");
        }
    }
}

#[test]
fn probabilities_follow_eq_2_43() {
    let data = trial(6, 12, &[4; 6], 200.0, 0.1).data;
    let fit = fit(&data, &Settings { max_solutions: usize::MAX, mi: 2, ..Settings::default() });
    let Abundance::Estimated(haplotypes) = &fit.abundance else { panic!("classic estimates pi") };
    let last = &fit.trace[1];
    assert_close(&[last.frequencies.iter().sum(), last.moi.iter().sum()], &[1.0, 1.0], 1e-12);
    let mut log_likelihood = 0.0;
    for (sample, fitted) in data.samples.iter().zip(&fit.samples) {
        let joint = |solution: &Solution| {
            let mut joint = factorial(solution.moi() as u64) * last.moi[solution.moi() - 1];
            for strain in &solution.strains {
                joint *= last.frequencies
                    [haplotypes.iter().position(|h| *h == strain.haplotype).unwrap()];
            }
            for reading in sample.readings().filter(|reading| reading.alleles.len() > 1) {
                let u: Vec<_> = reading
                    .alleles
                    .iter()
                    .map(|&a| implied(&solution.strains, reading.locus, a))
                    .collect();
                joint *= ln_dirichlet(
                    reading.proportions,
                    &u,
                    last.concentration[reading.locus.index()],
                )
                .exp();
            }
            joint
        };
        let joints: Vec<_> = fitted.solutions.iter().map(joint).collect();
        let total: f64 = joints.iter().sum();
        let found: Vec<_> =
            fitted.solutions.iter().map(|solution| solution.probability * total).collect();
        assert_close(&found, &joints, 1e-9 * total);
        assert!(found.windows(2).all(|pair| pair[0] >= pair[1]));
        log_likelihood += total.ln();
    }
    assert_close(&[last.log_likelihood], &[log_likelihood], 1e-8);
}

#[test]
fn clean_data_give_the_true_strains_and_concentration() {
    let trial = trial(7, 60, &[10; 10], 1e9, 0.0);
    let fit = fit(&trial.data, &Settings::default());
    let right = |&at: &usize| {
        let best = fit.samples[at].solutions.first();
        best.is_some_and(|best| sorted_haplotypes(best) == sorted_haplotypes(&trial.solution(at)))
    };
    assert!(fit.converged && (0..60).filter(right).count() >= 57);
    let concentration = &fit.trace[fit.trace.len() - 1].concentration;
    assert!(concentration.iter().all(|c| (4e8..4e9).contains(c)), "{concentration:?}");
}

#[test]
fn the_concentration_is_at_the_likelihoods_peak() {
    let implied = [0.2, 0.3, 0.5];
    for gap in [0.15, 0.03, 1e-3, 1e-5] {
        let observed = [vec![0.2 + gap, 0.3 - gap, 0.5], vec![0.2 - gap, 0.3, 0.5 + gap]];
        let at = |c: f64| observed.iter().map(|x| ln_dirichlet(x, &implied, c)).sum::<f64>();
        let c = estimate_concentration(&observed, &implied);
        assert!(at(c) > at(c * 1.001) && at(c) > at(c / 1.001), "gap {gap}");
    }
    assert_eq!(estimate_concentration(&[implied.to_vec()], &implied), 1e12);
    assert_close(&[estimate_concentration(&[vec![0.01, 0.99]], &[0.9, 0.1])], &[1e-3], 1e-9);
    assert!(estimate_concentration(&[vec![1.0]], &[1.0]).is_nan());
}

#[test]
fn a_tie_halves_the_chances_of_the_alleles_in_doubt() {
    let tied = sample(&[&[(0, 0.2), (1, 0.3), (2, 0.5)], &[(0, 0.5), (1, 0.5)]]);
    let settings = Settings { max_solutions: 1, mi: 3, ..Settings::default() };
    let fitted = &fit(&data(Panel::new([3, 2]), vec![tied]), &settings).samples[0];
    assert_eq!((fitted.solutions.len(), fitted.carriages.len()), (1, 6));
    assert_close(&fitted.moi, &[0.0, 0.0, 1.0], 1e-9);
    // Either locus can be the one that tells the strains apart; the other is then in doubt.
    for strain in fitted.call_chances.chunks(2) {
        assert_close(&[f64::from(strain[0] * strain[1])], &[0.5], 1e-6);
    }
    assert_close(
        &fitted.carriages.iter().map(|c| c.probability).collect::<Vec<_>>(),
        &[0.5; 6],
        1e-6,
    );
}

#[test]
fn every_sample_has_a_status() {
    let many: Vec<_> = (0..9).map(|allele| (allele, 1.0)).collect();
    let samples =
        [sample(&[]), sample(&[&many]), sample(&[&[(0, 1e-4), (1, 1.0)]]), sample(&[&[(0, 1.0)]])];
    let expected = [Status::Empty, Status::TooComplex, Status::NoSolution, Status::Ok];
    for n in 1..=4 {
        let fit = fit(&data(Panel::new([9]), samples[..n].to_vec()), &Settings::default());
        assert!(fit.samples.iter().map(|sample| sample.status).eq(expected[..n].iter().copied()));
        assert!(!fit.trace.is_empty());
    }
}

#[test]
fn threads_change_nothing_and_a_stop_is_obeyed() {
    let data = trial(8, 30, &[4; 10], 200.0, 0.1).data;
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fit(&data, &Settings::default()))
    };
    assert_eq!(on(1), on(2));
    let monitor = Monitor::default();
    monitor.stop();
    assert!(crate::classic::fit(&data, &Settings::default(), &monitor).is_err());
}
