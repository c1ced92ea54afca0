//! The posterior of tiny problems, against a sum over every set of haplotypes and an integral over
//! their proportions under the dissertation's own likelihood (eq. 2.27).

use std::collections::BTreeMap;

use monitor::Monitor;

use super::mix;
use crate::data::{Data, Measure, Panel, Sample};
use crate::fit::PitmanYor;
use crate::ids::AlleleId;
use crate::joint::assay::floor::Floors;
use crate::joint::assay::scale::Scale;
use crate::joint::assay::shrink::Gamma;
use crate::joint::assay::{Assay, Noise};
use crate::joint::sweep::Loop;
use crate::joint::{founder, posterior, Settings};
use crate::noise::{implied, ln_dirichlet};
use crate::solution::{Haplotype, Strain};

const LOCI: usize = 3;
const ALLELES: u16 = 3;
const CONCENTRATION: f64 = 150.0;
const MOI: [f64; 3] = [0.4, 0.35, 0.25];
const PROCESS: PitmanYor = PitmanYor { strength: 30.0, discount: 0.0 };

type Posterior = BTreeMap<Vec<Haplotype>, f64>;

/// The engine's posterior, with every parameter fixed at the truth.
fn engine(sample: &Sample, known: Option<&Haplotype>) -> Posterior {
    let panel = Panel::new([usize::from(ALLELES); LOCI]);
    let data = Data { panel, measure: Measure::Proportion, samples: vec![sample.clone()] };
    let fixed = |mean| Gamma { mean, shape: 1e7 };
    let mut assay = Assay::new(&data);
    assay.samples = Noise {
        concentration: fixed(CONCENTRATION),
        false_rate: fixed(1e-9),
        dropout: fixed(1e-9),
    };
    assay.scale = Scale::new(0.5);
    assay.outliers.fill(1e-9);
    assay.floors = Floors::learn(&vec![std::array::from_fn(|level| f64::from(level == 0)); 2000]);
    let known = known.map(|haplotype| haplotype.iter().copied().map(Some).collect());
    let founders = known.iter().map(|strain| founder(strain, &data.panel)).collect();
    let (settings, monitor) = (Settings { max_moi: 3, max_solutions: 50.0 }, Monitor::default());
    let mut state =
        Loop::new(&data, assay, founders, MOI.map(|p| 1e6 * p).into(), &settings, &monitor);
    state.population.frequencies.fill(1.0 / f64::from(ALLELES));
    state.population.process = PROCESS;
    let solutions = posterior::conclude(&state).unwrap().remove(0).solutions.into_iter();
    let sorted = |strains: Vec<Strain>| {
        let mut haplotypes: Vec<_> = strains.into_iter().map(|strain| strain.haplotype).collect();
        haplotypes.sort();
        haplotypes
    };
    solutions.map(|solution| (sorted(solution.strains), solution.probability)).collect()
}

fn enumerate(sample: &Sample, known: Option<&Haplotype>) -> Posterior {
    let spell = |code: u16| {
        (0..LOCI as u32).rev().map(|l| AlleleId(code / ALLELES.pow(l) % ALLELES)).collect()
    };
    let all: Vec<Haplotype> = (0..ALLELES.pow(LOCI as u32)).map(spell).collect();
    let weight = |h: &Haplotype| PROCESS.strength / all.len() as f64 + f64::from(known == Some(h));
    let total: f64 = all.iter().map(weight).sum();
    let (mut sets, mut posterior) = (vec![Vec::new()], Posterior::new());
    for (prior, orders) in MOI.into_iter().zip([1.0, 2.0, 6.0]) {
        let grown = |set: &Vec<Haplotype>| -> Vec<Vec<Haplotype>> {
            all.iter()
                .filter(|&h| set.last() < Some(h))
                .map(|h| [&set[..], std::slice::from_ref(h)].concat())
                .collect()
        };
        sets = sets.iter().flat_map(grown).collect();
        for set in &sets {
            let drawn: f64 = set.iter().map(|haplotype| weight(haplotype) / total).product();
            posterior.insert(set.clone(), prior * orders * drawn * mean_likelihood(sample, set));
        }
    }
    let evidence: f64 = posterior.values().sum();
    posterior.into_iter().map(|(set, weight)| (set, weight / evidence)).collect()
}

/// The likelihood, averaged over a grid on all proportions.
fn mean_likelihood(sample: &Sample, set: &[Haplotype]) -> f64 {
    let at = |proportions: &[f64]| {
        let strain =
            |(h, &proportion): (&Haplotype, &f64)| Strain { haplotype: h.clone(), proportion };
        let strains: Vec<Strain> = set.iter().zip(proportions).map(strain).collect();
        let locus = |reading: crate::data::Reading| {
            let shares: Vec<f64> =
                reading.alleles.iter().map(|&a| implied(&strains, reading.locus, a)).collect();
            let fits = shares.iter().all(|&u| u > 0.0) && shares.iter().sum::<f64>() > 1.0 - 1e-9;
            if fits {
                ln_dirichlet(reading.proportions, &shares, CONCENTRATION).exp()
            } else {
                0.0
            }
        };
        sample.readings().map(locus).product::<f64>()
    };
    let steps = || (0..80).map(|step| (f64::from(step) + 0.4) / 80.0);
    let grid: Vec<Vec<f64>> = match set.len() {
        1 => vec![vec![1.0]],
        2 => steps().map(|a| vec![a, 1.0 - a]).collect(),
        _ if at(&[0.5, 0.3, 0.2]) == 0.0 && at(&[0.2, 0.3, 0.5]) == 0.0 => return 0.0,
        _ => steps().flat_map(|a| steps().map(move |b| vec![a, b, 1.0 - a - b])).collect(),
    };
    let inside: Vec<_> =
        grid.iter().filter(|point| point.iter().all(|&share| share > 0.0)).collect();
    inside.iter().map(|point| at(point)).sum::<f64>() / inside.len() as f64
}

#[test]
fn solutions_have_the_probabilities_that_enumeration_gives() {
    let known: Haplotype = [0, 1, 0].map(AlleleId).into();
    let cases = [
        mix(&[(&[0, 0, 0], 0.75), (&[1, 1, 2], 0.25)]),
        mix(&[(&[0, 0, 0], 0.5), (&[1, 1, 2], 0.5)]),
        mix(&[(&[0, 0, 0], 0.6), (&[1, 1, 0], 0.28), (&[2, 1, 1], 0.12)]),
        mix(&[(&[0, 0, 0], 0.45), (&[1, 1, 2], 0.3), (&[2, 2, 1], 0.25)]),
        mix(&[(&[0, 0], 0.7), (&[1, 2], 0.3)]),
    ];
    for (case, sample) in cases.iter().enumerate() {
        for known in [None, Some(&known)] {
            let (ours, exact) = (engine(sample, known), enumerate(sample, known));
            for (set, exact) in exact {
                let ours = ours.get(&set).copied().unwrap_or(0.0);
                // Laplace's method and the engine's own density account for the gap.
                assert!((ours - exact).abs() < 0.1, "case {case}: {ours} against {exact}");
            }
        }
    }
}
