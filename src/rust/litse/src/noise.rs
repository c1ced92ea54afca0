//! How well a solution explains a reading: implied proportions, their error and their likelihood.

use std::f64::consts::TAU;

use statrs::function::gamma::ln_gamma;

use crate::data::{Panel, Sample};
use crate::ids::{AlleleId, LocusId};
use crate::solution::{Solution, Strain};

/// The proportion of an allele that `strains` imply (2.6.1.5): 0 if none of them has it.
pub fn implied(strains: &[Strain], locus: LocusId, allele: AlleleId) -> f64 {
    let carriers = strains.iter().filter(|strain| strain.haplotype[locus.index()] == allele);
    carriers.fold(0.0, |sum, strain| sum + strain.proportion)
}

/// The mean squared gap between implied and observed proportions (eq. 2.32), over all the alleles
/// that the panel has at the loci that were read.
///
/// An allele that only one side has counts in full. NaN if the proportions are, or if no locus was
/// read.
pub fn solution_error(solution: &Solution, sample: &Sample, panel: &Panel) -> f64 {
    let strains = &solution.strains;
    let mut squares = 0.0;
    for reading in sample.readings() {
        for (&allele, observed) in reading.alleles.iter().zip(reading.proportions) {
            squares += (implied(strains, reading.locus, allele) - observed).powi(2);
        }
        for strain in strains {
            let allele = strain.haplotype[reading.locus.index()];
            if reading.alleles.binary_search(&allele).is_err() {
                // Over the allele's carriers, these add up to the square of its proportion.
                squares += strain.proportion * implied(strains, reading.locus, allele);
            }
        }
    }
    squares / possible_alleles(sample, panel) as f64
}

/// The denominator of eq. 2.32: the panel's alleles at the loci that were read.
pub fn possible_alleles(sample: &Sample, panel: &Panel) -> usize {
    sample.readings().map(|reading| panel.n_alleles(reading.locus)).sum()
}

/// The log density of `observed` under Dirichlet(`concentration` x `implied` + 1) (eq. 2.27).
///
/// Both list the same alleles, and sum to 1; `observed` is above 0. The gamma functions' large
/// parts cancel on paper, so precision holds at any concentration.
pub fn ln_dirichlet(observed: &[f64], implied: &[f64], concentration: f64) -> f64 {
    ln_dirichlet_peak(implied, concentration) - concentration * divergence(observed, implied)
}

/// The log of eq. 2.27 at its mode, where the observed proportions equal the implied.
pub fn ln_dirichlet_peak(implied: &[f64], concentration: f64) -> f64 {
    let rising: f64 = (1..implied.len()).map(|j| (concentration + j as f64).ln()).sum();
    let parts: f64 = implied.iter().map(|share| stirling_rest(concentration * share)).sum();
    rising + stirling_rest(concentration) - parts
}

/// The Kullback-Leibler divergence of `observed` from `implied`: what each unit of concentration
/// takes off the peak of the log density.
pub fn divergence(observed: &[f64], implied: &[f64]) -> f64 {
    let term = |(&x, &u): (&f64, &f64)| match u - x {
        gap if gap.abs() < 0.5 * x => u * (gap / x).ln_1p() - gap,
        gap if u > 0.0 => u * (u.ln() - x.ln()) - gap,
        _ => x,
    };
    observed.iter().zip(implied).map(term).sum()
}

/// ln(t!) less its large part, t ln(t) - t.
fn stirling_rest(t: f64) -> f64 {
    if t >= 12.0 {
        let s = 1.0 / (t * t);
        0.5 * (TAU * t).ln()
            + (1.0 / 12.0 - s * (1.0 / 360.0 - s * (1.0 / 1260.0 - s / 1680.0))) / t
    } else if t > 0.0 {
        ln_gamma(t + 1.0) - t * t.ln() + t
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solution(strains: &[([u16; 3], f64)]) -> Solution {
        let strain = |&(alleles, proportion): &([u16; 3], f64)| Strain {
            haplotype: alleles.iter().map(|allele| AlleleId(allele - 1)).collect(),
            proportion,
        };
        Solution { strains: strains.iter().map(strain).collect(), probability: 1.0 }
    }

    fn example_2_22_error(strains: &[([u16; 3], f64)]) -> f64 {
        let values = [(0, 1, 0.2), (0, 2, 0.8), (1, 0, 0.3), (1, 1, 0.7), (2, 1, 0.4), (2, 2, 0.6)];
        let sample = Sample::new(values.map(|(l, a, x)| (LocusId(l), AlleleId(a), x)));
        solution_error(&solution(strains), &sample, &Panel::new([3, 3, 3]))
    }

    #[test]
    fn errors_match_example_2_22() {
        let errors = [
            example_2_22_error(&[([2, 1, 3], 0.2), ([2, 1, 2], 0.3), ([3, 2, 3], 0.5)]),
            example_2_22_error(&[
                ([2, 2, 3], 0.25),
                ([3, 1, 2], 0.25),
                ([3, 2, 2], 0.2),
                ([3, 2, 3], 0.3),
            ]),
            example_2_22_error(&[
                ([2, 1, 2], 0.2),
                ([3, 1, 2], 0.1),
                ([3, 2, 2], 0.1),
                ([3, 2, 3], 0.6),
            ]),
            example_2_22_error(&[
                ([2, 2, 3], 0.2),
                ([3, 1, 2], 0.3),
                ([3, 2, 2], 0.1),
                ([3, 2, 3], 0.4),
            ]),
        ];
        for (error, printed) in errors.into_iter().zip([0.28 / 9.0, 0.015 / 9.0, 0.0, 0.0]) {
            assert!((error - printed).abs() < 1e-15, "{error} for {printed}");
        }
    }

    #[test]
    fn alleles_that_only_one_side_has_count_in_full() {
        // Both strains have the unseen allele 1 of locus 1, and neither has the two that were seen.
        let error = example_2_22_error(&[([1, 1, 2], 0.3), ([1, 2, 3], 0.7)]);
        assert!((error - (1.0 + 0.04 + 0.64 + 0.01 + 0.01) / 9.0).abs() < 1e-15);
    }

    #[test]
    fn density_matches_the_plain_formula() {
        let implied = [0.1, 0.2, 0.4, 0.3];
        for observed in [[0.05, 0.5, 0.3, 0.15], [0.09, 0.19, 0.4, 0.32]] {
            for c in [0.0, 0.5, 10.0, 100.0, 5000.0] {
                let term = |(x, u): (&f64, f64)| c * u * x.ln() - ln_gamma(c * u + 1.0);
                let plain = ln_gamma(c + 4.0) + observed.iter().zip(implied).map(term).sum::<f64>();
                assert!((ln_dirichlet(&observed, &implied, c) - plain).abs() < 1e-9, "c = {c}");
            }
        }
    }

    #[test]
    fn density_tends_to_the_normal_at_high_concentration() {
        for c in [1e9_f64, 1e12] {
            let sd = (0.25 / c).sqrt();
            let normal = -0.5 - 0.5 * (TAU * sd * sd).ln();
            assert!((ln_dirichlet(&[0.5 + sd, 0.5 - sd], &[0.5, 0.5], c) - normal).abs() < 1e-8);
            assert_eq!(ln_dirichlet(&[1.0], &[1.0], c), 0.0);
        }
    }
}
