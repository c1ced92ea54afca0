//! What a sample's best solution expects of each reading.

use crate::data::{Panel, Sample};
use crate::fit::SampleFit;
use crate::ids::{AlleleId, LocusId};
use crate::noise::implied;
use crate::solution::Strain;

/// Each is NaN where it is not known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Expectation {
    /// The allele's proportion as the assay should read it, amplification bias included.
    pub fitted: f64,
    /// The chance that the allele was seen though no strain has it.
    pub false_chance: f64,
}

/// Gives a function from an allele, seen or not, to what the sample's fit expects of it. `bias` is
/// [`crate::fit::Fit::bias`].
pub fn expectation<'a>(
    sample: &'a Sample,
    fit: &'a SampleFit,
    panel: &'a Panel,
    bias: &'a [f64],
) -> impl Fn(LocusId, AlleleId) -> Expectation + 'a {
    let seen = sample.readings().flat_map(|at| at.alleles.iter().map(move |&a| (at.locus, a)));
    let seen: Vec<_> = seen.collect();
    move |locus, allele| {
        let gain = |allele| bias.get(panel.slot(locus, allele)).copied().unwrap_or(1.0);
        let signal = |strain: &Strain| strain.proportion * gain(strain.haplotype[locus.index()]);
        let fitted = fit.solutions.first().map_or(f64::NAN, |best| {
            let total: f64 = best.strains.iter().map(signal).sum();
            implied(&best.strains, locus, allele) * gain(allele) / total
        });
        let place = seen.binary_search(&(locus, allele)).ok();
        let chance =
            fit.noise.as_ref().zip(place).and_then(|(noise, at)| noise.false_chances.get(at));
        Expectation { fitted, false_chance: chance.map_or(f64::NAN, |&chance| chance.into()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::SampleNoise;
    use crate::solution::Solution;

    #[test]
    fn bias_tilts_the_fitted_proportions() {
        let sample = Sample::new([(LocusId(0), AlleleId(1), 9.0), (LocusId(0), AlleleId(2), 1.0)]);
        let strain = |allele| Strain { haplotype: vec![AlleleId(allele)], proportion: 0.5 };
        let false_chances = vec![0.0, 0.75];
        let fit = SampleFit {
            solutions: vec![Solution { strains: vec![strain(0), strain(1)], probability: 1.0 }],
            noise: Some(SampleNoise {
                concentration: 1.0,
                false_rate: 0.0,
                floor: 0.0,
                false_chances,
            }),
            ..Default::default()
        };
        let panel = Panel::new([3]);
        let expect = expectation(&sample, &fit, &panel, &[0.5, 1.5, 1.0]);
        let [unseen, major, stray] = [0, 1, 2].map(|allele| expect(LocusId(0), AlleleId(allele)));
        assert_eq!([unseen.fitted, major.fitted, stray.fitted], [0.25, 0.75, 0.0]);
        assert!(unseen.false_chance.is_nan() && stray.false_chance == 0.75);
    }
}
