//! Each fault of real assays, simulated on its own.

use super::{accuracy, data, design, mix, phase, trial};
use crate::data::{Data, Measure, Sample};
use crate::fit::{Fit, SampleNoise};
use crate::ids::{AlleleId, LocusId};
use crate::simulate::{Assay, Design, Trial};

/// A population so large that hardly a strain recurs: phase must then come from the proportions.
const DIVERSE: usize = 3000;

fn exact(design: &Design) -> f64 {
    let trial = trial(design);
    accuracy(&phase(&trial.data, &[]), &trial).0
}

fn noise(fit: &Fit) -> impl Iterator<Item = &SampleNoise> {
    fit.samples.iter().flat_map(|sample| &sample.noise)
}

fn correlation(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    use statrs::statistics::Statistics;
    let (x, y): (Vec<f64>, Vec<f64>) = pairs.unzip();
    (&x).covariance(&y) / ((&x).std_dev() * (&y).std_dev())
}

/// The trial's data, with each value multiplied by `factor` of its sample, locus and allele.
fn distort(trial: &Trial, factor: impl Fn(usize, LocusId, AlleleId, f64) -> f64) -> Data {
    let distort = |(at, sample): (usize, &Sample)| {
        let values = sample
            .readings()
            .flat_map(|r| r.alleles.iter().zip(r.proportions).map(move |(&a, &x)| (r.locus, a, x)));
        Sample::new(
            values.map(|(locus, allele, x)| (locus, allele, x * factor(at, locus, allele, x))),
        )
    };
    Data {
        samples: trial.data.samples.iter().enumerate().map(distort).collect(),
        ..trial.data.clone()
    }
}

#[test]
fn false_alleles_make_no_ghost_strains_and_their_rate_is_learnt() {
    let trial = trial(&design(15, Assay { false_rate: 0.3, ..Assay::default() }));
    let fit = phase(&trial.data, &[]);
    let rate = noise(&fit).map(|noise| noise.false_rate).sum::<f64>() / 60.0;
    assert!(accuracy(&fit, &trial).0 > 0.9 && (rate - 0.3).abs() < 0.08, "{rate}");
}

#[test]
fn error_rates_go_to_zero_on_clean_data() {
    let fit = phase(&trial(&design(15, Assay::default())).data, &[]);
    assert!(noise(&fit).all(|noise| noise.false_rate < 0.003));
    assert!(fit.bias.iter().all(|bias| bias.ln().abs() < 0.1));
}

#[test]
fn a_minor_strain_that_loses_half_its_alleles_is_recognised() {
    let mut trial = trial(&design(10, Assay::default()));
    let (major, minor) = (crate::ids::StrainId(0), crate::ids::StrainId(1));
    let alleles = |id: usize| trial.strains[id].iter().map(|allele| allele.0).collect::<Vec<_>>();
    trial.data.samples[0] = mix(&[(&alleles(0), 0.95), (&alleles(1), 0.05)]);
    trial.mixtures[0] = vec![(major, 0.95), (minor, 0.05)];
    // The sample's floor is at the minor strain's proportion, which scatters around it.
    let scatter =
        |locus: LocusId, x: f64| if x > 0.1 { 1.0 } else { [0.0, 1.3][locus.index() % 2] };
    let data = distort(&trial, |at, locus, _, x| if at == 0 { scatter(locus, x) } else { 1.0 });
    let sample = &phase(&data, &[]).samples[0];
    assert!(super::same_haplotypes(&sample.solutions[0], &trial.solution(0)));
    assert!(sample.noise.as_ref().unwrap().floor > 0.02);
}

#[test]
fn each_sample_and_each_locus_has_its_own_dispersion() {
    let assay = Assay { locus_spread: 1.0, ..Assay::default() };
    let trial = trial(&Design { moi: vec![2, 3], moi_weights: vec![1.0; 2], ..design(15, assay) });
    let jitter =
        |at: usize, l: LocusId, a: AlleleId| [0.6, 1.0, 1.7][(at + l.index() + a.index()) % 3];
    let fit =
        phase(&distort(&trial, |at, l, a, _| if at < 6 { jitter(at, l, a) } else { 1.0 }), &[]);
    let samples: Vec<f64> = noise(&fit).map(|noise| noise.concentration).collect();
    let mean = |part: &[f64]| part.iter().sum::<f64>() / part.len() as f64;
    assert!(mean(&samples[..6]) < 0.3 * mean(&samples[6..]));
    let loci = fit.trace.last().unwrap().concentration.iter().zip(&trial.concentration);
    assert!(correlation(loci.map(|(ours, truth)| (ours.ln(), truth.ln()))) > 0.85);
}

#[test]
fn shallow_reads_are_not_taken_for_precise_proportions() {
    let assay = Assay {
        measure: Measure::Reads,
        depth: 25.0,
        concentration: vec![5000.0],
        ..Assay::default()
    };
    let trial = trial(&design(15, assay));
    let fit = phase(&trial.data, &[]);
    // The scatter is put down to depth, and not to the samples.
    assert!(noise(&fit).all(|noise| noise.concentration > 45.0));
    assert!(accuracy(&fit, &trial).0 > 0.85);
}

#[test]
fn each_alleles_bias_is_learnt() {
    let trial = trial(&Design {
        n_samples: 150,
        ..design(DIVERSE, Assay { bias: 0.4, ..Assay::default() })
    });
    let fit = phase(&trial.data, &[]);
    assert!(correlation(fit.bias.iter().zip(&trial.bias).map(|(a, b)| (a.ln(), b.ln()))) > 0.75);
    assert!(accuracy(&fit, &trial).0 > 0.55);
}

#[test]
fn a_trend_with_length_is_learnt_even_for_rare_alleles() {
    let trial = trial(&design(DIVERSE, Assay { length_bias: -0.06, ..Assay::default() }));
    let fit = phase(&trial.data, &[]);
    assert!(correlation(fit.bias.iter().zip(&trial.bias).map(|(a, b)| (a.ln(), b.ln()))) > 0.95);
}

#[test]
fn stutter_is_not_a_strain() {
    let assay = Assay { stutter: 0.1, floor: 0.01, ..Assay::default() };
    let trial = trial(&Design { moi: vec![1], moi_weights: vec![1.0], ..design(DIVERSE, assay) });
    let fit = phase(&trial.data, &[]);
    assert!(accuracy(&fit, &trial).0 > 0.9);
    assert!(noise(&fit).all(|noise| noise.false_rate < 0.1));
}

/// Two strains that only ever occur together, in shares from 1:19 to 19:1. The first one's allele
/// at locus 0 amplifies `factor` times as well as it should.
fn ladder(factor: f64) -> Fit {
    let sample = |step: u32| {
        let share = 0.05 + 0.9 * f64::from(step) / 19.0;
        let value = move |locus: u32, allele: u16| {
            let scatter = 1.0 + 0.02 * f64::from((step * 7 + locus * 3 + u32::from(allele)) % 5);
            let bias = if (locus, allele) == (0, 0) { factor } else { 1.0 };
            (
                LocusId(locus),
                AlleleId(allele),
                [share, 1.0 - share][usize::from(allele)] * bias * scatter,
            )
        };
        Sample::new((0..30).flat_map(|locus| [value(locus, 0), value(locus, 1)]))
    };
    phase(&data(30, (0..20).map(sample).collect()), &[])
}

#[test]
fn a_tenfold_bias_does_not_give_an_allele_to_the_wrong_strain() {
    for sample in ladder(0.1).samples {
        let best = &sample.solutions[0];
        assert_eq!(best.moi(), 2);
        assert!(best.strains.iter().all(|strain| strain.haplotype[0] == strain.haplotype[1]));
    }
}

#[test]
fn siblings_are_told_apart() {
    let related = |relatedness| Design {
        siblings: 0.6,
        relatedness,
        allele_counts: vec![8; 30],
        ..design(15, Assay::default())
    };
    assert!(exact(&related(0.5)) > 0.8 && exact(&related(0.75)) > 0.75);
}

#[test]
fn one_odd_locus_makes_no_new_strain() {
    let mut trial = trial(&design(10, Assay { false_rate: 0.02, ..Assay::default() }));
    let alleles: Vec<u16> = trial.strains[0].iter().map(|allele| allele.0).collect();
    let odd = [&[(alleles[0] + 1) % 6], &alleles[1..]].concat();
    trial.data.samples[0] = mix(&[(&alleles, 0.7), (&odd, 0.3)]);
    assert_eq!(phase(&trial.data, &[]).samples[0].solutions[0].moi(), 1);
}

#[test]
fn a_mutant_of_a_common_strain_is_called_as_it_was_read() {
    let mut trial = trial(&design(5, Assay { false_rate: 0.2, ..Assay::default() }));
    let mut mutant: Vec<u16> = trial.strains[0].iter().map(|allele| allele.0).collect();
    mutant[3] = (mutant[3] + 1) % 6;
    trial.data.samples[0] = mix(&[(&mutant, 1.0)]);
    let best = &phase(&trial.data, &[]).samples[0].solutions[0];
    assert_eq!((best.moi(), best.strains[0].haplotype[3]), (1, AlleleId(mutant[3])));
    assert!(best.probability > 0.9);
}

#[test]
fn artefacts_that_recur_together_at_a_trace_are_not_a_strain() {
    let mut trial =
        trial(&design(15, Assay { false_rate: 0.2, false_size: 0.005, ..Assay::default() }));
    let alleles = |id: usize| trial.strains[id].iter().map(|allele| allele.0).collect::<Vec<_>>();
    for at in 0..10 {
        trial.data.samples[at] = mix(&[(&alleles(at), 0.995), (&[5; 20], 0.005)]);
    }
    assert!(phase(&trial.data, &[]).samples[..10].iter().all(|s| s.solutions[0].moi() == 1));
}

#[test]
fn a_strain_too_faint_to_phase_has_no_confident_haplotype() {
    let assay = Assay { floor: 0.03, ..Assay::default() };
    let trial = trial(&Design { n_samples: 200, ..design(DIVERSE, assay) });
    let fit = phase(&trial.data, &[]);
    let faint =
        |best: &&crate::solution::Solution| best.strains.iter().any(|s| s.proportion < 0.03);
    let faint: Vec<_> =
        fit.samples.iter().map(|sample| &sample.solutions[0]).filter(faint).collect();
    assert!(faint.len() > 2 && faint.iter().all(|best| best.probability < 0.2));
}
