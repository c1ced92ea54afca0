//! Tests of the whole method, and what they share.

mod brute_force;
mod completion;
mod examples;
mod refinement;

use monitor::Monitor;

use super::{Settings, Tree};
use crate::data::{Data, Measure, Panel, Sample};
use crate::fit::Fit;
use crate::ids::{AlleleId, LocusId};
use crate::simulate::{simulate, Assay, Design, Trial};
use crate::solution::{Haplotype, Solution};

/// A sample from each locus's alleles and their proportions.
fn sample(loci: &[&[(u16, f64)]]) -> Sample {
    let readings = (0..).zip(loci);
    Sample::new(
        readings.flat_map(|(l, seen)| seen.iter().map(move |&(a, x)| (LocusId(l), AlleleId(a), x))),
    )
}

fn haplotype(alleles: &[u16]) -> Haplotype {
    alleles.iter().copied().map(AlleleId).collect()
}

fn tree(sample: &Sample, panel: &Panel, moi: usize, settings: &Settings) -> Tree {
    super::tree(sample, panel, moi, 0, settings, &Monitor::default()).unwrap().unwrap()
}

fn data(panel: Panel, samples: Vec<Sample>) -> Data {
    Data { panel, measure: Measure::Proportion, samples }
}

fn fit(data: &Data, settings: &Settings) -> Fit {
    super::fit(data, settings, &Monitor::default()).unwrap()
}

fn trial(seed: u64, n_samples: usize, panel: &[usize], concentration: f64, missing: f64) -> Trial {
    let assay =
        Assay { concentration: vec![concentration], missing: vec![missing], ..Assay::default() };
    let design = Design {
        seed,
        n_samples,
        allele_counts: panel.to_vec(),
        n_strains: 10,
        assay,
        ..Design::default()
    };
    simulate(&design, &Monitor::default()).unwrap()
}

fn sorted_haplotypes(solution: &Solution) -> Vec<Haplotype> {
    let mut haplotypes: Vec<_> =
        solution.strains.iter().map(|strain| strain.haplotype.clone()).collect();
    haplotypes.sort();
    haplotypes
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close && found.len() == expected.len(), "{found:?} for {expected:?}");
}
