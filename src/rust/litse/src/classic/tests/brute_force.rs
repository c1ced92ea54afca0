//! The search against the text taken literally.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::*;
use crate::classic::beam::TIE;
use crate::classic::column::{combinations, squares, Column, Shares};
use crate::classic::order::locus_order;
use crate::classic::proportions::{Layer, Solver};
use crate::noise::solution_error;

/// Every feasible column, by counting in base `n`.
fn permutations(moi: usize, n: usize) -> Vec<Column> {
    let column = |code: usize| -> Column {
        std::array::from_fn(|at| if at < moi { (code / n.pow(at as u32) % n) as u8 } else { 0 })
    };
    let feasible = |column: &Column| (0..n as u8).all(|allele| column[..moi].contains(&allele));
    (0..n.pow(moi as u32)).map(column).filter(feasible).collect()
}

/// Least squares on the unknowns in `support`, or None if they are not independent.
fn least_squares(rows: &[(Vec<f64>, f64)], support: &[usize]) -> Option<Vec<f64>> {
    let n = support.len();
    let entry = |i: usize, j: usize| -> f64 {
        rows.iter().map(|(a, b)| a[support[i]] * support.get(j).map_or(*b, |&k| a[k])).sum()
    };
    let mut normal: Vec<Vec<f64>> =
        (0..n).map(|i| (0..=n).map(|j| entry(i, j)).collect()).collect();
    for i in 0..n {
        let pivot = Some(normal[i].clone()).filter(|row| row[i] > 1e-11)?;
        for row in (0..n).filter(|&row| row != i) {
            let factor = normal[row][i] / pivot[i];
            normal[row].iter_mut().zip(&pivot).for_each(|(x, p)| *x -= factor * p);
        }
    }
    let mut v = vec![0.0; rows[0].0.len()];
    (0..n).for_each(|i| v[support[i]] = normal[i][n] / normal[i][i]);
    Some(v)
}

/// The mean proportions from the matrix of Example 2.25, trying every set of unknowns above 0.
fn stacked_nnls(moi: usize, layers: &[Layer]) -> Vec<f64> {
    let n = moi * layers.len();
    let row = |entry: &dyn Fn(usize) -> f64| (0..n).map(entry).collect::<Vec<_>>();
    let mut rows = Vec::new();
    for at in 0..n - moi {
        rows.push((row(&|k| 1e-3 * (f64::from(k == at) - f64::from(k == at + moi))), 0.0));
    }
    for (l, layer) in layers.iter().enumerate() {
        for (allele, &x) in (0..).zip(layer.observed) {
            rows.push((row(&|k| f64::from(k / moi == l && layer.column[k % moi] == allele)), x));
        }
        rows.push((row(&|k| f64::from(k / moi == l)), 1.0));
    }
    let loss = |v: &Vec<f64>| -> f64 {
        rows.iter()
            .map(|(a, b)| (a.iter().zip(v).map(|(a, v)| a * v).sum::<f64>() - b).powi(2))
            .sum()
    };
    let supports =
        (1..1 << n).map(|bits| (0..n).filter(|k| bits >> k & 1 == 1).collect::<Vec<_>>());
    let fits = supports.filter_map(|support| least_squares(&rows, &support));
    let best = fits
        .filter(|v| v.iter().all(|&x| x >= 0.0))
        .min_by(|a, b| loss(a).total_cmp(&loss(b)))
        .unwrap();
    (0..moi)
        .map(|strain| best.iter().skip(strain).step_by(moi).sum::<f64>() / layers.len() as f64)
        .collect()
}

#[test]
fn proportions_solve_the_stacked_nnls() {
    let mut rng = StdRng::seed_from_u64(1);
    for (moi, n_loci) in
        [(3, 3), (4, 2), (5, 2)].repeat(12).into_iter().chain([(4, 3), (3, 4)].repeat(3))
    {
        let mut reading = || {
            let values: Vec<f64> =
                (0..rng.random_range(2..=3)).map(|_| rng.random_range(0.05..1.0)).collect();
            values.iter().map(|x| x / values.iter().sum::<f64>()).collect::<Vec<_>>()
        };
        let readings: Vec<_> = (0..n_loci).map(|_| reading()).collect();
        let mut solver = Solver::new(moi);
        let mut found = 0.0;
        for observed in &readings {
            let column = *permutations(moi, observed.len()).choose(&mut rng).unwrap();
            let parent = solver.layers().to_vec();
            found = solver.solve(&parent, column, observed).1;
        }
        // The error is unique even where the proportions are not.
        let mean = stacked_nnls(moi, solver.layers());
        let layers = solver.layers().iter();
        assert_close(
            &[found],
            &[layers.map(|layer| squares(&layer.column, &mean, layer.observed)).sum()],
            1e-5,
        );
    }
}

/// Algorithm 3 with every child made: each level's size, and the squares of the nodes it chooses.
fn plain_search(
    sample: &Sample,
    moi: usize,
    floating: usize,
    smnc: usize,
) -> Vec<(usize, Vec<f64>)> {
    let mut solver = Solver::new(moi);
    let mut nodes: Vec<(f64, Shares, Vec<Layer>)> = vec![Default::default()];
    let mut levels = Vec::new();
    for (depth, reading) in locus_order(sample).into_iter().enumerate() {
        let (n, observed) = (reading.alleles.len(), reading.proportions);
        let columns = if depth == 0 { combinations(moi, n) } else { permutations(moi, n) };
        let mut children = Vec::new();
        for (before, shares, layers) in &nodes {
            for &column in &columns {
                children.push(if depth < floating {
                    let (shares, squares) = solver.solve(layers, column, observed);
                    (squares, shares, solver.layers().to_vec())
                } else {
                    (before + squares(&column, &shares[..moi], observed), *shares, Vec::new())
                });
            }
        }
        children.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (size, cutoff) = (children.len(), children[smnc.min(children.len()) - 1].0 + TIE);
        children.retain(|child| child.0 <= cutoff);
        levels.push((size, children.iter().map(|child| child.0).collect()));
        nodes = children;
    }
    levels
}

#[test]
fn bounds_never_change_the_nodes_chosen() {
    for (seed, concentration, mfl) in [(1, 100.0, 3), (2, 1000.0, 6), (3, 1e9, 4)] {
        let Data { panel, samples, .. } = trial(seed, 8, &[5; 7], concentration, 0.0).data;
        let settings = Settings { smnc: 5, hmnc: 100_000, mfl, ..Settings::default() };
        for sample in &samples {
            for moi in sample.most_alleles()..=(sample.most_alleles() + 2).min(5) {
                let tree = tree(sample, &panel, moi, &settings);
                let floating = tree.levels().iter().filter(|level| level.floating).count();
                for (level, (size, chosen)) in
                    tree.levels().iter().zip(plain_search(sample, moi, floating, 5))
                {
                    let mut found: Vec<_> = level.nodes.iter().map(|node| node.squares).collect();
                    if level.locus == tree.levels()[6].locus {
                        found.truncate(chosen.len());
                    }
                    assert_eq!(level.size, size as u64);
                    assert_close(&found, &chosen, 1e-12);
                }
            }
        }
    }
}

#[test]
fn an_unlimited_beam_returns_every_feasible_solution() {
    let sample =
        sample(&[&[(0, 0.2), (1, 0.3), (2, 0.5)], &[(0, 0.45), (2, 0.55)], &[(1, 0.9), (2, 0.1)]]);
    let panel = Panel::new([3; 3]);
    let possible: Vec<_> =
        (0..12).map(|code| haplotype(&[code / 4, code & 2, 1 + (code & 1)])).collect();
    let settings =
        Settings { smnc: usize::MAX, hmnc: usize::MAX, min_proportion: 0.0, ..Settings::default() };
    for moi in 3..=5 {
        let sets = (0..1u32 << 12).filter(|bits| bits.count_ones() as usize == moi);
        let members = |bits: u32| {
            (0..12).filter(|at| bits >> at & 1 == 1).map(|at| possible[at].clone()).collect()
        };
        let shows_all = |set: &Vec<Haplotype>| {
            sample.readings().all(|seen| {
                seen.alleles.iter().all(|a| set.iter().any(|h| h[seen.locus.index()] == *a))
            })
        };
        let mut feasible: Vec<_> = sets.map(members).filter(shows_all).collect();
        let tree = tree(&sample, &panel, moi, &settings);
        let mut found = Vec::new();
        for at in 0..tree.n_solutions() {
            let solution = tree.solution(at);
            assert_close(&[tree.error(at)], &[solution_error(&solution, &sample, &panel)], 1e-14);
            found.push(sorted_haplotypes(&solution));
        }
        feasible.sort();
        found.sort();
        assert_eq!(found, feasible);
    }
}

#[test]
fn imh_matches_its_description() {
    let data = trial(4, 40, &[6; 10], 200.0, 0.0).data;
    let fit = crate::imh::fit(&data, &Default::default(), &Monitor::default()).unwrap();
    for (sample, fitted) in data.samples.iter().zip(&fit.samples) {
        let moi = sample.most_alleles();
        let longest: Vec<_> =
            sample.readings().filter(|reading| reading.alleles.len() == moi).collect();
        let mut mean = vec![0.0; moi];
        for reading in &longest {
            let mut sorted = reading.proportions.to_vec();
            sorted.sort_by(|a, b| b.total_cmp(a));
            mean.iter_mut().zip(sorted).for_each(|(sum, x)| *sum += x / longest.len() as f64);
        }
        let least = |observed: &[f64]| {
            let columns = permutations(moi, observed.len());
            columns
                .iter()
                .map(|column| squares(column, &mean, observed))
                .fold(f64::INFINITY, f64::min)
        };
        let error = sample.readings().map(|reading| least(reading.proportions)).sum::<f64>() / 60.0;
        let [solution] = &fitted.solutions[..] else { panic!("IMH gives one solution") };
        assert_close(
            &solution.strains.iter().map(|strain| strain.proportion).collect::<Vec<_>>(),
            &mean,
            1e-12,
        );
        assert_close(
            &[solution_error(solution, sample, &data.panel), solution.probability],
            &[error, 1.0],
            1e-12,
        );
    }
}
