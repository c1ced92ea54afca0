use super::Method::{Hobolth, Marginals, MeanField, StephensDonnelly};
use super::*;
use crate::testing::{data_a, data_b, exact, random_tree, star};

fn run(tree: &GeneTree, theta: f64, method: Method, block_size: u32, n_draws: u32) -> Estimate {
    let seed = tree.configurations() as u32;
    let settings = Settings { method, n_draws, block_size, seed };
    likelihood(tree, &[theta], None, &settings, &Monitor::default()).unwrap().estimates[0]
}

fn z_score(estimate: Estimate, truth: f64) -> f64 {
    (estimate.log_likelihood - truth) / (estimate.se + 1e-6)
}

#[test]
fn every_sampler_agrees_with_exact_within_its_error() {
    for method in [StephensDonnelly, Hobolth, Marginals, MeanField] {
        let mut squares = Vec::new();
        for seed in 0..40 {
            let tree = random_tree(2 + seed as usize % 11, 2.0, seed);
            let theta = [0.7, 2.0, 5.0][seed as usize % 3];
            let estimate = run(&tree, theta, method, 1 + seed as u32 % 4, 2000);
            let z = z_score(estimate, exact(&tree, theta));
            assert!(z.abs() < 4.5, "{method:?} is off by {z} errors on tree {seed}");
            if estimate.se > 1e-6 && estimate.se.is_finite() {
                squares.push(z * z);
            }
        }
        let mean = squares.iter().sum::<f64>() / squares.len() as f64;
        assert!(squares.len() > 20 && (0.35..2.2).contains(&mean), "{method:?}: {mean}");
    }
}

/// The expected values come from each proposal's second moment, with the spread of one run.
#[test]
fn effective_sample_sizes_are_as_computed() {
    let a = [
        (StephensDonnelly, 1, 4596.0, 36.0),
        (Hobolth, 1, 5858.0, 33.0),
        (Marginals, 1, 5858.0, 33.0),
        (Marginals, 2, 6235.0, 56.0),
        (Marginals, 3, 7138.0, 46.0),
        (Marginals, 4, 7788.0, 50.0),
    ];
    let b = [
        (StephensDonnelly, 1, 610.0, 177.0),
        (Hobolth, 1, 2016.0, 126.0),
        (Marginals, 1, 2016.0, 126.0),
        (Marginals, 2, 2731.0, 130.0),
        (Marginals, 3, 3536.0, 130.0),
        (Marginals, 4, 4173.0, 125.0),
    ];
    for (tree, theta, rows) in [(data_a(), 2.0, a), (data_b(), 4.0, b)] {
        for (method, block_size, expected, spread) in rows {
            let ess = run(&tree, theta, method, block_size, 40_000).ess.unwrap() / 4.0;
            assert!((ess - expected).abs() < 2.0 * spread, "{method:?} {block_size}: {ess}");
        }
    }
}

#[test]
fn one_block_of_all_sites_is_the_optimal_proposal() {
    let estimate = run(&data_b(), 4.0, Marginals, 12, 200);
    assert!((estimate.log_likelihood - exact(&data_b(), 4.0)).abs() < 1e-6);
}

#[test]
fn one_driving_value_gives_a_whole_curve() {
    let thetas = [1.0, 2.0, 3.0];
    for method in [StephensDonnelly, Hobolth, Marginals, MeanField] {
        let settings = Settings { method, ..Settings::default() };
        let curve = likelihood(&data_a(), &thetas, Some(2.0), &settings, &Monitor::default());
        for (estimate, theta) in curve.unwrap().estimates.into_iter().zip(thetas) {
            assert!(estimate.se < 0.05 && z_score(estimate, exact(&data_a(), theta)).abs() < 4.0);
        }
    }
}

#[test]
fn mean_field_holds_far_from_the_estimate() {
    for theta in [0.001, 0.1, 100.0, 1e5] {
        let estimate = run(&data_b(), theta, MeanField, 1, 2000);
        assert!(estimate.se < 0.04 && z_score(estimate, exact(&data_b(), theta)).abs() < 4.0);
    }
}

#[test]
fn mean_field_is_right_on_a_star_whose_children_are_pooled() {
    let tips = [[(1, 1); 8].as_slice(), &[(2, 1); 2], &[(1, 2); 2], &[(3, 1), (1, 3), (2, 30)]];
    let tree = star(20, &tips.concat());
    let estimate = run(&tree, 8.0, MeanField, 1, 5000);
    assert!(estimate.se < 0.03 && z_score(estimate, exact(&tree, 8.0)).abs() < 4.0);
}

#[test]
fn collapsed_weights_claim_no_precision() {
    let tree = random_tree(100, 30.0, 1);
    assert_eq!(run(&tree, 30.0, StephensDonnelly, 1, 1000).se, f64::INFINITY);
    let estimate = run(&tree, 30.0, Method::Auto, 1, 1000);
    assert!(estimate.se > 0.0 && estimate.se < 0.05);
}

#[test]
fn threads_do_not_change_the_result() {
    for method in [Method::Exact, StephensDonnelly, Hobolth, Marginals, MeanField] {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| run(&data_b(), 4.0, method, 3, 1500))
        };
        assert_eq!(on(1), on(2));
    }
}
