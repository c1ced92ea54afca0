//! Pairs of samples that share a strain.

use super::{distinct, Population};
use crate::ids::{SampleId, StrainId};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Link {
    /// The lower first.
    pub samples: [SampleId; 2],
    pub strain: StrainId,
    /// The chance that both hold the strain.
    pub probability: f64,
}

/// Each strain's carriers, the surest first, so that the work follows the number of links.
#[derive(Debug, Clone, PartialEq)]
pub struct Carriers {
    by_strain: Vec<(StrainId, SampleId, f64)>,
    min_probability: f64,
}

impl Carriers {
    /// Prepares the links of at least `min_probability` through the strains that are `wanted`.
    pub fn new(
        population: &Population,
        min_probability: f64,
        wanted: impl Fn(StrainId) -> bool,
    ) -> Self {
        let mut by_strain = Vec::new();
        for (sample, held) in population.samples.iter().enumerate() {
            for (strain, chance) in distinct(held) {
                if chance >= min_probability && wanted(strain) {
                    by_strain.push((strain, SampleId::new(sample), chance));
                }
            }
        }
        by_strain.sort_by(|a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)));
        Self { by_strain, min_probability }
    }

    /// The number of links, without making them.
    pub fn count(&self) -> usize {
        (0..self.by_strain.len()).map(|at| self.partners(at).len()).sum()
    }

    /// The links, in order of their samples.
    pub fn links(&self) -> Vec<Link> {
        let mut links = Vec::with_capacity(self.count());
        for (at, &(strain, one, chance)) in self.by_strain.iter().enumerate() {
            links.extend(self.partners(at).iter().map(|&(_, other, other_chance)| Link {
                samples: [one.min(other), one.max(other)],
                strain,
                probability: chance * other_chance,
            }));
        }
        links.sort_unstable_by_key(|link| (link.samples, link.strain));
        links
    }

    /// The later carriers of the same strain that are sure enough to be linked with this one.
    fn partners(&self, at: usize) -> &[(StrainId, SampleId, f64)] {
        let ((strain, _, chance), later) = (self.by_strain[at], &self.by_strain[at + 1..]);
        let linked =
            |other: &(_, _, f64)| other.0 == strain && chance * other.2 >= self.min_probability;
        &later[..later.partition_point(linked)]
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn finds_the_links_that_comparing_all_pairs_does() {
        let mut rng = StdRng::seed_from_u64(1);
        let mut draw = |first: u32| (first + rng.random_range(0..3), rng.random::<f64>());
        let samples: Vec<_> = (0..40).map(|_| vec![draw(0), draw(3)]).collect();
        let mut expected = Vec::new();
        for one in 0..samples.len() {
            for other in one + 1..samples.len() {
                for (&(a, p), &(b, q)) in samples[one].iter().zip(&samples[other]) {
                    if a == b && a != 4 && p * q >= 0.3 {
                        let samples = [one, other].map(SampleId::new);
                        expected.push(Link { samples, strain: StrainId(a), probability: p * q });
                    }
                }
            }
        }
        let carriers = Carriers::new(&Population::of(&samples, None), 0.3, |id| id.0 != 4);
        assert!(expected.len() > 50);
        assert_eq!((carriers.count(), carriers.links()), (expected.len(), expected));
    }
}
