//! The dissertation's worked examples of the search.

use super::*;
use crate::classic::bound::LeastSquares;
use crate::classic::branch::Brancher;
use crate::classic::column::{combinations, count_permutations, Column};
use crate::classic::order::locus_order;
use crate::classic::proportions::Solver;
use crate::classic::{attempts, Verdict};

/// The place of the solution that has just these haplotypes.
fn position(tree: &Tree, haplotypes: &[Haplotype]) -> Option<usize> {
    let mut sorted = haplotypes.to_vec();
    sorted.sort();
    (0..tree.n_solutions()).find(|&at| sorted_haplotypes(&tree.solution(at)) == sorted)
}

/// The place of the solution with these strains, whose proportions must be those given.
#[track_caller]
fn find(tree: &Tree, strains: &[(&[u16], f64)], tolerance: f64) -> usize {
    let haplotypes: Vec<_> = strains.iter().map(|(alleles, _)| haplotype(alleles)).collect();
    let at = position(tree, &haplotypes).expect("the solution is in the tree");
    for strain in tree.solution(at).strains {
        let printed = haplotypes.iter().position(|other| *other == strain.haplotype).unwrap();
        assert_close(&[strain.proportion], &[strains[printed].1], tolerance);
    }
    at
}

fn exact_fits(tree: &Tree) -> usize {
    (0..tree.n_solutions()).filter(|&at| tree.error(at) < 1e-15).count()
}

#[test]
fn feasible_columns_are_those_of_tables_2_6_and_2_7() {
    let tables: [(&[u64], &[u64]); 10] = [
        (&[1; 10], &[1; 10]),
        (&[1, 2, 3, 4, 5, 6, 7, 8, 9], &[2, 6, 14, 30, 62, 126, 254, 510, 1022]),
        (&[1, 3, 6, 10, 15, 21, 28, 36], &[6, 36, 150, 540, 1806, 5796, 18150, 55980]),
        (&[1, 4, 10, 20, 35, 56, 84], &[24, 240, 1560, 8400, 40824, 186480, 818520]),
        (&[1, 5, 15, 35, 70, 126], &[120, 1800, 16800, 126000, 834120, 5103000]),
        (&[1, 6, 21, 56, 126], &[720, 15120, 191520, 1905120, 16435440]),
        (&[1, 7, 28, 84], &[5040, 141120, 2328480, 29635200]),
        (&[1, 8, 36], &[40320, 1451520, 30240000]),
        (&[1, 9], &[362880, 16329600]),
        (&[1], &[3628800]),
    ];
    for (n, (unordered, ordered)) in (1..).zip(tables) {
        let row =
            |count: fn(usize, usize) -> u64| (n..=10).map(|m| count(m, n)).collect::<Vec<_>>();
        assert_eq!(row(|m, n| combinations(m, n).len() as u64), unordered);
        assert_eq!(row(count_permutations), ordered);
    }

    for (moi, n) in (1..=6).flat_map(|moi| (1..=moi).map(move |n| (moi, n))) {
        let mut columns = std::collections::HashSet::new();
        Brancher::new(moi, &vec![1.0 / n as f64; n]).branch(
            &LeastSquares::new(moi),
            0.0,
            &mut |&column, _| {
                assert!(columns.insert(column));
                f64::INFINITY
            },
        );
        assert_eq!(columns.len() as u64, count_permutations(moi, n));
    }
}

#[test]
fn loci_are_ordered_as_in_example_2_19() {
    let sample = sample(&[
        &[(2, 0.30), (3, 0.39), (6, 0.20), (9, 0.11)],
        &[(2, 0.20), (4, 0.16), (5, 0.29), (6, 0.11), (9, 0.24)],
        &[(2, 1.0)],
        &[(1, 0.10), (4, 0.81), (5, 0.09)],
        &[(3, 0.19), (4, 0.40), (5, 0.30), (7, 0.11)],
        &[(2, 0.35), (3, 0.35), (5, 0.30)],
        &[(3, 0.70), (4, 0.20), (7, 0.10)],
        &[(2, 0.15), (4, 0.85)],
    ]);
    let order: Vec<_> = locus_order(&sample).iter().map(|reading| reading.locus.0 + 1).collect();
    assert_eq!(order, [2, 1, 5, 4, 7, 6, 8, 3]);
}

#[test]
fn proportions_match_example_2_25() {
    let loci: [([u8; 4], &[f64]); 3] = [
        ([1, 0, 0, 2], &[0.4, 0.2, 0.4]),
        ([0, 1, 1, 2], &[0.2, 0.5, 0.3]),
        ([0, 1, 2, 2], &[0.15, 0.2, 0.65]),
    ];
    let mut solver = Solver::new(4);
    let mut mean = Default::default();
    for (alleles, observed) in loci {
        let mut column = Column::default();
        column[..4].copy_from_slice(&alleles);
        let parent = solver.layers().to_vec();
        mean = solver.solve(&parent, column, observed).0;
    }
    let stacked: Vec<_> =
        solver.layers().iter().flat_map(|layer| layer.shares[..4].to_vec()).collect();
    let printed = [0.2, 0.133, 0.267, 0.4, 0.2, 0.183, 0.317, 0.3, 0.15, 0.2, 0.333, 0.317];
    assert_close(&stacked, &printed, 5e-4);
    assert_close(&mean[..4], &[0.183, 0.172, 0.306, 0.339], 5e-4);
}

/// The tree of Example 2.7's sample, with another reading at the second locus.
fn example_2_7(second: &[(u16, f64)], moi: usize, settings: &Settings) -> Tree {
    let sample = sample(&[
        &[(1, 0.2), (2, 0.3), (6, 0.5)],
        second,
        &[(1, 0.5), (4, 0.3), (5, 0.2)],
        &[(4, 0.3), (5, 0.5), (9, 0.2)],
    ]);
    tree(&sample, &Panel::new([10; 4]), moi, settings)
}

#[test]
fn finds_the_exact_fits_of_examples_2_7_and_2_8() {
    let settings = Settings::default();
    let holds = |tree: &Tree, [a, b, c]: [u16; 3]| {
        find(tree, &[(&[1, a, 5, 9], 0.2), (&[2, b, 4, 4], 0.3), (&[6, c, 1, 5], 0.5)], 1e-12)
    };
    let second = [(2, 0.3), (4, 0.5), (7, 0.2)];
    let trivial = example_2_7(&second, 3, &settings);
    assert_eq!((holds(&trivial, [7, 2, 4]), exact_fits(&trivial)), (0, 1));
    let doubled = example_2_7(&[(2, 0.8), (7, 0.2)], 3, &settings);
    assert_eq!((holds(&doubled, [7, 2, 2]), exact_fits(&doubled)), (0, 1));
    let tied = example_2_7(&[(2, 0.5), (4, 0.5)], 3, &settings);
    assert_eq!((holds(&tied, [4, 4, 2]) + holds(&tied, [2, 2, 4]), exact_fits(&tied)), (1, 2));

    let four = example_2_7(&second, 4, &Settings { hmnc: 500, ..settings });
    let strains: [(&[u16], _); 4] =
        [(&[1, 7, 5, 5], 0.2), (&[2, 4, 1, 5], 0.3), (&[6, 2, 4, 4], 0.3), (&[6, 4, 1, 9], 0.2)];
    assert!(four.error(find(&four, &strains, 1e-12)) < 1e-15);
}

#[test]
fn finds_the_five_strains_of_example_2_9() {
    let sample = sample(&[
        &[(1, 0.21), (2, 0.39), (5, 0.40)],
        &[(7, 0.56), (4, 0.19), (1, 0.25)],
        &[(5, 0.27), (4, 0.14), (1, 0.59)],
        &[(9, 0.21), (4, 0.54), (5, 0.25)],
    ]);
    let panel = Panel::new([10; 4]);
    assert_eq!(exact_fits(&tree(&sample, &panel, 3, &Settings::default())), 0);
    // After two loci, hundreds of nodes tie at no error.
    let five = tree(&sample, &panel, 5, &Settings { hmnc: 1000, ..Settings::default() });
    let strains: [(&[u16], _); 5] = [
        (&[1, 7, 5, 9], 0.02),
        (&[2, 7, 4, 4], 0.14),
        (&[1, 4, 1, 9], 0.19),
        (&[2, 1, 5, 5], 0.25),
        (&[5, 7, 1, 4], 0.40),
    ];
    assert!(five.error(find(&five, &strains, 1e-9)) < 1e-15);
}

#[test]
fn a_forced_strain_is_invalid_as_in_example_2_26() {
    let sample = sample(&[
        &[(3, 0.7173), (5, 0.2827)],
        &[(8, 1.0)],
        &[(3, 1.0)],
        &[(5, 0.7362), (3, 0.2638)],
        &[(1, 1.0)],
    ]);
    let (panel, settings) = (Panel::new([10; 5]), Settings::default());
    let strains: [(&[u16], _); 3] =
        [(&[3, 8, 3, 5, 1], 0.7268), (&[5, 8, 3, 3, 1], 0.2732), (&[3, 8, 3, 3, 1], 0.0)];
    assert_eq!(find(&tree(&sample, &panel, 2, &settings), &strains[..2], 1e-4), 0);
    let lax = Settings { min_proportion: 0.0, ..settings.clone() };
    find(&tree(&sample, &panel, 3, &lax), &strains, 1e-4);
    let forced = strains.map(|(alleles, _)| haplotype(alleles));
    assert_eq!(position(&tree(&sample, &panel, 3, &settings), &forced), None);
}

#[test]
fn grows_the_tree_of_appendix_2_b() {
    let [a, b, c] = [0.3356869, 0.2832868, 0.3810263];
    // The readings are off by about 1e-5, as at c = 1e9.
    let sample = sample(&[
        &[(0, a + 1e-5), (1, b + c)],
        &[(0, a - 1e-5), (2, b + c)],
        &[(1, b), (2, a + c)],
        &[(0, b), (1, a), (2, c)],
    ]);
    let tree = tree(&sample, &Panel::new([3; 4]), 3, &Settings { smnc: 2, ..Settings::default() });
    let levels: Vec<_> =
        tree.levels().iter().map(|level| (level.locus.0 + 1, level.size, level.chosen)).collect();
    assert_eq!(levels, [(4, 1, 1), (1, 6, 2), (2, 12, 2), (3, 12, 12)]);
    let third = &tree.levels()[2];
    let errors: Vec<_> = third.nodes.iter().map(|node| tree.node_error(third, node)).collect();
    assert_close(&errors[..1], &[0.0495], 5e-5);
    assert_close(&errors[1..], &[0.049837], 1e-6);
    let strains: [(&[u16], _); 3] = [(&[0, 0, 2, 1], a), (&[1, 2, 1, 0], b), (&[1, 2, 2, 2], c)];
    assert_eq!(find(&tree, &strains, 1e-9), 0);
    assert!(tree.error(0) < 1e-9 && tree.path(0).iter().all(|step| step.rank == 1));
}

#[test]
fn strains_too_many_to_enumerate_are_still_found() {
    let proportions: Vec<_> = (1..=11).map(|strain| f64::from(strain * strain) / 506.0).collect();
    let strain = |at: u16| haplotype(&[at, (at + 3) % 11, at.min(9), at.max(2)]);
    let strains: Vec<_> = (0..11).map(strain).collect();
    let total = |locus: usize, allele| -> f64 {
        let carriers = strains.iter().zip(&proportions).filter(|(own, _)| own[locus] == allele);
        carriers.map(|(_, proportion)| proportion).sum()
    };
    let slots = (0..4).flat_map(|locus| (0..11).map(move |allele| (locus, AlleleId(allele))));
    let sample = Sample::new(slots.map(|(l, allele)| (LocusId::new(l), allele, total(l, allele))));
    let tree = tree(&sample, &Panel::new([11; 4]), 11, &Settings::default());
    assert!(tree.size() > 1e9 && tree.error(position(&tree, &strains).unwrap()) < 1e-15);
}

#[test]
fn higher_mois_must_cut_the_error_by_mer() {
    let verdicts = |sample: &Sample, mer, max_moi| {
        let settings = Settings { mer, max_moi, ..Settings::default() };
        let attempts =
            attempts(sample, &Panel::new([2; 4]), &settings, &Monitor::default()).unwrap();
        attempts.iter().map(|attempt| (attempt.tree.moi(), attempt.verdict)).collect::<Vec<_>>()
    };
    // Three strains at 0.5, 0.3 and 0.2, each with one allele of its own: MOI 3 fits exactly.
    let three = sample(&[&[(0, 0.5), (1, 0.5)], &[(0, 0.3), (1, 0.7)], &[(0, 0.2), (1, 0.8)]]);
    let kept = [(2, Verdict::Kept), (3, Verdict::Kept)];
    assert_eq!(verdicts(&three, 0.2, 8), [kept[0], kept[1], (4, Verdict::TooLittleGain)]);
    assert_eq!(verdicts(&three, f64::INFINITY, 8), [kept[0], kept[1], (4, Verdict::Kept)]);
    assert_eq!(verdicts(&three, 0.2, 3), kept);
    let one = sample(&[&[(0, 1.0)], &[(1, 1.0)]]);
    assert_eq!(verdicts(&one, 0.2, 8), [(1, Verdict::Kept), (2, Verdict::NoValidSolution)]);
}
