//! The frequencies of strains in a group of samples.

use std::collections::HashMap;

use super::base::base_chances;
use super::exposure::{Exposure, Orders};
use super::{distinct, Estimate, PitmanYor, Population};
use crate::ids::{SampleId, StrainId};
use crate::order::Order;
use crate::solution::Haplotype;

const MAX_ROUNDS: usize = 200;
/// The rounds stop when no frequency moves by more than this share of its standard error.
const TOLERANCE: f64 = 1e-3;
/// The most strains of one sample whose orders are summed over.
const MAX_SET: usize = 12;
/// How many singletons the prior's share of unseen strains is worth.
const PRIOR_SINGLETONS: f64 = 2.0;

/// What a group of samples says of one strain.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StrainCount {
    pub strain: StrainId,
    pub estimate: Estimate,
    /// Whether some sample's call has it.
    pub called: bool,
    /// The expected number of times that it was drawn.
    pub count: f64,
    /// The expected number of draws of other strains that are spelt alike by chance.
    pub(super) namesakes: f64,
    /// The variance of `count`.
    doubt: f64,
    /// The expected number of samples that hold it.
    carriers: f64,
    /// The chance that any does.
    seen: f64,
    /// The chance that exactly one does.
    single: f64,
    /// Its Pitman-Yor weight, n - d.
    own: f64,
    /// The weight of the new strains that would be spelt like it.
    borrowed: f64,
    pub(super) exposure: Exposure,
}

/// Every strain that a group's samples may hold.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Census {
    pub strains: Vec<StrainCount>,
    /// The number of the group's samples that were fitted.
    pub samples: usize,
    places: HashMap<StrainId, usize>,
}

impl Census {
    pub fn new(population: &Population, group: &[SampleId]) -> Self {
        let mut census = Self::default();
        let sets: Vec<_> = population.fitted(group).map(|held| census.count(held)).collect();
        match population.prior {
            Some(prior) => {
                let unseen = census.weigh(&population.haplotypes, prior);
                census.settle(&sets, unseen, prior.strength);
                census.add_uncertainty(prior);
            }
            None => census.take_shares(),
        }
        census
    }

    pub fn get(&self, strain: StrainId) -> Option<&StrainCount> {
        self.places.get(&strain).map(|&place| &self.strains[place])
    }

    /// The expected number of strains over all samples.
    pub fn draws(&self) -> f64 {
        self.strains.iter().map(|one| one.count + one.namesakes).sum()
    }

    /// The strains that were called, the commonest first.
    pub fn called(&self) -> Vec<(StrainId, Estimate)> {
        let called = self.strains.iter().filter(|one| one.called);
        let mut called: Vec<_> = called.map(|one| (one.strain, one.estimate)).collect();
        called.sort_by(|a, b| b.1.frequency.total_cmp(&a.1.frequency).then(a.0.cmp(&b.0)));
        called
    }

    /// Counts a sample, and returns the places of its likeliest strains.
    fn count(&mut self, held: &[super::Carried]) -> Vec<usize> {
        self.samples += 1;
        for one in held {
            let place = *self.places.entry(one.strain).or_insert_with(|| {
                self.strains.push(StrainCount { strain: one.strain, ..Default::default() });
                self.strains.len() - 1
            });
            self.strains[place].count += one.probability * one.identity;
            self.strains[place].namesakes += one.probability * (1.0 - one.identity);
            self.strains[place].called |= one.called;
        }
        let mut chances = distinct(held);
        chances.sort_falling(|item| item.1);
        for &(strain, chance) in &chances {
            let one = &mut self.strains[self.places[&strain]];
            one.carriers += chance;
            one.doubt += chance * (1.0 - chance);
            one.single += (1.0 - one.seen - one.single) * chance;
            one.seen += (1.0 - one.seen) * chance;
        }
        let moi = held.iter().map(|one| one.probability).sum::<f64>().round() as usize;
        chances.iter().take(moi.clamp(1, MAX_SET)).map(|(strain, _)| self.places[strain]).collect()
    }

    /// Frequencies as plain shares of the counts.
    fn take_shares(&mut self) {
        let draws = self.draws();
        for one in &mut self.strains {
            let prevalence = one.carriers / self.samples as f64;
            one.exposure = Exposure { total: draws, squares: draws };
            one.estimate = Estimate::jeffreys(one.count / draws, draws, prevalence);
        }
    }

    /// Gives each strain its weight. New strains have alpha + d K; returns the weight of those whose
    /// spellings are not yet seen.
    ///
    /// The prior takes strains to be endless, and so overstates that weight in a closed population.
    /// It is scaled by the singletons found over those that it implies (Good 1953).
    fn weigh(&mut self, haplotypes: &[Haplotype], prior: PitmanYor) -> f64 {
        let unnamed = |one: &StrainCount| prior.discount * one.seen + one.namesakes;
        let new = (prior.strength + self.strains.iter().map(unnamed).sum::<f64>()).max(0.0);
        let spelt = |one: &StrainCount| (&haplotypes[one.strain.index()], one.count);
        let chances = base_chances(&self.strains.iter().map(spelt).collect::<Vec<_>>());
        for (one, chance) in self.strains.iter_mut().zip(&chances) {
            one.own = (one.count - prior.discount * one.seen).max(1e-12);
            one.borrowed = new * chance;
        }
        let unspelt = (1.0 - chances.iter().sum::<f64>()).max(0.0);
        let found: f64 = self.strains.iter().map(|one| one.single + unspelt * one.namesakes).sum();
        let draws = self.draws();
        let implied = new * unspelt * draws / (draws + prior.strength).max(1e-12);
        new * unspelt * (found + PRIOR_SINGLETONS) / (implied + PRIOR_SINGLETONS)
    }

    /// Frequencies by EM: a strain's weight over its exposure. The strains not yet seen were to be
    /// had at every draw.
    fn settle(&mut self, sets: &[Vec<usize>], unseen: f64, strength: f64) {
        let weight = |one: &StrainCount| one.own + one.borrowed;
        let draws = self.draws();
        for one in &mut self.strains {
            one.estimate.frequency = weight(one) / (draws + strength).max(weight(one));
        }
        for _ in 0..MAX_ROUNDS {
            let outside = self.expose(sets);
            let rate = |one: &StrainCount| weight(one) / (one.exposure.total + strength);
            let scale =
                unseen / (outside.total + strength) + self.strains.iter().map(rate).sum::<f64>();
            let mut moved: f64 = 0.0;
            for one in &mut self.strains {
                let frequency = rate(one) / scale;
                moved =
                    moved.max((one.estimate.frequency / frequency - 1.0).abs() * one.count.sqrt());
                one.estimate.frequency = frequency;
            }
            if moved < TOLERANCE {
                break;
            }
        }
    }

    /// Sets each strain's exposure at the present frequencies. Returns that of an unseen strain.
    fn expose(&mut self, sets: &[Vec<usize>]) -> Exposure {
        let (mut orders, mut outside) = (Orders::default(), Exposure::default());
        let mut spared = vec![Exposure::default(); self.strains.len()];
        for set in sets {
            let (mut members, mut own) = ([0.0; MAX_SET], [Exposure::default(); MAX_SET]);
            for (member, &place) in members.iter_mut().zip(set) {
                *member = self.strains[place].estimate.frequency;
            }
            outside += orders.expose(&members[..set.len()], &mut own);
            set.iter().zip(own).for_each(|(&place, own)| spared[place] += own);
        }
        for (one, spared) in self.strains.iter_mut().zip(spared) {
            one.exposure = outside - spared;
        }
        outside
    }

    /// Gives each frequency the beta distribution that its draws warrant.
    ///
    /// A strain that most samples hold is measured by fewer draws than the others are. They share
    /// what it leaves, so its extra variance is theirs too. Doubt over who holds a strain adds to
    /// the variance of its count.
    fn add_uncertainty(&mut self, prior: PitmanYor) {
        let size = |one: &StrainCount| {
            // Borrowed weight rests on the same draws, so it adds no certainty.
            let strength = prior.strength * one.own / (one.own + one.borrowed);
            one.exposure.draws(one.estimate.frequency) + strength
        };
        let mut by_size: Vec<_> = self.strains.iter_mut().map(|one| (size(one), one)).collect();
        by_size.sort_rising(|item| item.0);
        let (mut all_odds, mut all_variance) = (0.0, 0.0);
        for (size, one) in by_size {
            let frequency = one.estimate.frequency;
            let odds = frequency / (1.0 - frequency).max(1e-9);
            let inherited = (all_variance - all_odds / size).max(0.0);
            let kept = 1.0 / ((1.0 + one.doubt / one.count.max(1e-12)) / size + odds * inherited);
            // Under this floor, a central interval would leave out the mean.
            one.estimate.shapes =
                [frequency, 1.0 - frequency].map(|share| (share * kept).max(0.05));
            one.estimate.prevalence = one.carriers / self.samples as f64;
            all_odds += odds;
            all_variance += odds / size;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    fn census(samples: &[Vec<(u32, f64)>], prior: Option<PitmanYor>) -> Census {
        let population = Population::of(samples, prior);
        Census::new(&population, &population.all_samples())
    }

    #[test]
    fn lone_strains_give_the_pitman_yor_posterior() {
        // The prior implies one singleton, as there is.
        let samples = [0, 0, 0, 1].map(|strain| vec![(strain, 1.0)]);
        let census = census(&samples, Some(PitmanYor { strength: 1.0, discount: 0.125 }));
        for (one, weight) in census.strains.iter().zip([2.875, 0.875]) {
            let Estimate { frequency, shapes: [a, b], .. } = one.estimate;
            assert!((frequency - weight / 5.0).abs() < 1e-12);
            assert!((a - weight).abs() < 1e-9 && (a + b - 5.0).abs() < 1e-9);
        }
    }

    #[test]
    fn little_is_unseen_where_every_strain_recurs() {
        let samples: Vec<_> = (0..60).map(|at| vec![(at % 6, 1.0)]).collect();
        let called = census(&samples, Some(PitmanYor { strength: 20.0, discount: 0.0 })).called();
        // The prior alone would leave a quarter.
        assert!(called.iter().map(|(_, estimate)| estimate.frequency).sum::<f64>() > 0.95);
    }

    #[test]
    fn recovers_a_common_strain_that_counts_understate() {
        let truth = [0.7, 0.15, 0.1, 0.04, 0.01];
        let rng = &mut StdRng::seed_from_u64(1);
        // The first to arrive in a race of exponential times are drawn without replacement.
        let mut draw = |moi| {
            let times = truth.map(|frequency| -rng.random::<f64>().ln() / frequency);
            let mut order = [0, 1, 2, 3, 4];
            order.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
            order[..moi].iter().map(|&strain| (strain as u32, 1.0)).collect()
        };
        let samples: Vec<_> = (0..6000).map(|at| draw(1 + at % 3)).collect();
        let corrected = census(&samples, Some(PitmanYor::default()));
        for one in &corrected.strains {
            assert!((one.estimate.frequency / truth[one.strain.index()] - 1.0).abs() < 0.15);
        }
        assert!((corrected.called()[0].1.frequency - 0.7).abs() < 0.02);
        assert!(census(&samples, None).called()[0].1.frequency < 0.5);
    }

    #[test]
    fn namesakes_count_as_strains_not_yet_seen() {
        let samples = [0, 0, 1, 1].map(|strain| vec![(strain, 1.0)]);
        let mut population = Population::of(&samples, Some(PitmanYor::default()));
        population.samples[2..].iter_mut().for_each(|held| held[0].identity = 0.0);
        let called = Census::new(&population, &population.all_samples()).called();
        assert!((called[0].1.frequency - 0.5).abs() < 1e-9 && called[1].1.frequency < 1e-9);
        assert!(called[1].1.shapes.iter().all(|shape| shape.is_finite()));
    }

    #[test]
    fn a_population_of_one_strain_or_none_has_finite_estimates() {
        let prior = Some(PitmanYor::default());
        assert!(census(&[vec![]], prior).strains.is_empty());
        let estimate = census(&[vec![(0, 1.0)], vec![(0, 1.0)], vec![]], prior).strains[0].estimate;
        assert_eq!((estimate.frequency, estimate.prevalence), (1.0, 1.0));
        assert!(estimate.shapes.iter().all(|shape| shape.is_finite() && *shape > 0.0));
    }
}
