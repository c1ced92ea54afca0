//! Missing loci.

use super::*;
use crate::classic::candidates::{Candidates, Leaf};
use crate::classic::complete::complete;
use crate::classic::donors::{families, nearest};
use crate::classic::{attempts, GAP};
use crate::haplotypes::intern;

const X: u16 = GAP.0;

/// The completions of a solution, when each donor is a sample of its own.
fn completions(solution: &[&[u16]], donors: &[&[u16]], max_split: usize) -> Vec<Vec<Vec<u16>>> {
    let mut candidates = Candidates::default();
    for strains in std::iter::once(solution).chain(donors.chunks(1)) {
        let proportions = vec![1.0 / strains.len() as f64; strains.len()];
        let strains = strains
            .iter()
            .map(|alleles| intern(&mut candidates.haplotypes, haplotype(alleles)))
            .collect();
        candidates.samples.push(vec![Leaf { proportions, strains }]);
    }
    let Candidates { haplotypes, samples } =
        complete(candidates, max_split, &Monitor::default()).unwrap();
    let spell =
        |id: &crate::ids::StrainId| haplotypes[id.index()].iter().map(|allele| allele.0).collect();
    samples[0][0].solutions().map(|strains| strains.iter().map(spell).collect()).collect()
}

#[test]
fn completes_example_2_27() {
    let solution: [&[u16]; 3] = [&[X, 33, 12, 42], &[X, 102, 21, 51], &[X, 36, 30, 54]];
    let mut donors: Vec<&[u16]> = vec![&[6, X, 12, 42], &[9, 102, 21, 54], &[9, 36, 30, 54]];
    let printed = [[6, 33, 12, 42], [9, 102, 21, 51], [9, 36, 30, 54]].map(Vec::from).to_vec();
    assert_eq!(completions(&solution, &donors, 64), std::slice::from_ref(&printed));

    donors.extend([&[7, 33, 12, 1][..], &[8, 33, 1, 42], &[3, 36, 30, 54], &[8, 1, 12, 42]]);
    let mut six = completions(&solution, &donors, 64);
    six.sort();
    six.dedup();
    assert!(six.len() == 6 && six.contains(&printed));
    // Cut down to one, the first strain takes the allele that two of its donors have.
    assert_eq!(completions(&solution, &donors, 1)[0][0], [8, 33, 12, 42]);
}

#[test]
fn gaps_that_no_one_donor_has_are_filled_in_rounds() {
    let donors: [&[u16]; 3] = [&[1, 1, 5, X, X], &[2, 2, 6, X, X], &[1, 2, X, 7, X]];
    assert_eq!(completions(&[&[1, 1, X, X, X]], &donors, 64), [[[1, 1, 5, 7, 0]]]);
}

#[test]
fn the_nearest_donors_are_those_of_a_full_scan() {
    let data = trial(5, 25, &[20; 12], 200.0, 0.1).data;
    let mut candidates = Candidates::default();
    for sample in &data.samples {
        let attempts =
            attempts(sample, &data.panel, &Settings::default(), &Monitor::default()).unwrap();
        let tree = &attempts[0].tree;
        let solutions = (0..tree.n_solutions().min(20)).map(|at| tree.solution(at));
        candidates.append(Candidates::of_sample(solutions));
    }
    let (families, haplotypes) = (families(&candidates), &candidates.haplotypes);
    for family in families.iter().filter(|family| !family.gaps.is_empty()) {
        let donors: Vec<_> =
            families.iter().filter(|donor| family.gaps.iter().all(|&gap| donor.has(gap))).collect();
        for (member, mut found) in family.members.iter().zip(nearest(family, &donors, haplotypes)) {
            let pairs = |other: usize| haplotypes[member.index()].iter().zip(&haplotypes[other]);
            let shared = |&other: &usize| pairs(other).filter(|(a, b)| a == b).count();
            let eligible = (0..haplotypes.len())
                .filter(|&other| pairs(other).all(|pair| pair != (&GAP, &GAP)));
            let most = eligible.clone().map(|other| shared(&other)).max();
            found.sort();
            assert!(found
                .iter()
                .map(|id| id.index())
                .eq(eligible.filter(|other| Some(shared(other)) == most)));
        }
    }
}

#[test]
fn a_locus_that_nobody_read_is_a_blind_guess() {
    let fit = fit(&data(Panel::new([2, 4]), vec![sample(&[&[(1, 1.0)]])]), &Settings::default());
    assert_eq!(fit.samples[0].call_chances, [1.0, 0.25]);
}
