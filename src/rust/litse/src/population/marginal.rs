//! Frequencies over some of the loci, averaged over the posterior.

use std::collections::BTreeMap;

use super::{Carried, Census, Estimate, Population, StrainCount};
use crate::data::Panel;
use crate::ids::{AlleleId, LocusId, SampleId};
use crate::order::Order;

/// The most spellings of one strain that are followed. The rest, the least likely, are dropped.
const MAX_SPELLINGS: usize = 256;

/// The most short haplotypes, times the number of groups, that are listed.
const MAX_ROWS: usize = 1_000_000;

/// The haplotypes that a few loci spell, each with its frequency in every group of samples.
pub type ShortHaplotypes = BTreeMap<Vec<AlleleId>, Vec<Estimate>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("The table would have over {MAX_ROWS} rows. Choose fewer loci or fewer groups.")]
pub struct TooManyRows;

/// Sums over the carriages that may spell one short haplotype.
#[derive(Default)]
struct Tally {
    weight: f64,
    /// The variance that doubt over the spelling adds, on the scale of `weight`.
    doubt: f64,
    carriers: f64,
}

impl Tally {
    /// By Rubin's rule, the variance between spellings adds to the variance of sampling.
    fn estimate(self, draws: f64, samples: usize) -> Estimate {
        let Self { weight, doubt, carriers } = self;
        let inflation = 1.0 + (doubt / (weight * (1.0 - weight)).max(1e-12)).min(1.0);
        Estimate::jeffreys(weight.min(1.0), draws / inflation, carriers / samples as f64)
    }
}

impl Population {
    /// Each allele's frequency among the population's parasites, in [`Panel::slot`] order.
    pub fn allele_frequencies(&self, panel: &Panel, census: &Census) -> Vec<f64> {
        let mut frequencies = vec![0.0; panel.n_slots()];
        let weights = Weights::new(census);
        for one in self.samples.iter().flatten() {
            let weight = weights.of(one);
            for locus in panel.loci() {
                for (allele, chance) in self.alleles(one, locus) {
                    frequencies[panel.slot(locus, allele)] += weight * chance;
                }
            }
        }
        frequencies
    }

    /// A haplotype that one group has is listed for all, since its upper limit there is of use.
    pub fn short_haplotypes(
        &self,
        loci: &[LocusId],
        groups: &[Vec<SampleId>],
    ) -> Result<ShortHaplotypes, TooManyRows> {
        let most = MAX_ROWS / groups.len().max(1);
        let (mut table, mut absent) = (ShortHaplotypes::new(), Vec::new());
        for group in groups {
            let census = Census::new(self, group);
            let weights = Weights::new(&census);
            let draws = weights.draws();
            absent.push(Estimate::jeffreys(0.0, draws, 0.0));
            table.values_mut().for_each(|row| row.extend(absent.last()));
            for (spelling, tally) in self.tally(loci, group, &weights, most)? {
                let row = table.entry(spelling).or_insert_with(|| absent.clone());
                row[absent.len() - 1] = tally.estimate(draws, census.samples);
            }
            if table.len() > most {
                return Err(TooManyRows);
            }
        }
        Ok(table)
    }

    fn tally(
        &self,
        loci: &[LocusId],
        group: &[SampleId],
        weights: &Weights,
        most: usize,
    ) -> Result<BTreeMap<Vec<AlleleId>, Tally>, TooManyRows> {
        let mut tallies: BTreeMap<Vec<AlleleId>, Tally> = BTreeMap::new();
        for held in self.fitted(group) {
            // The chance that none of this sample's strains has the spelling.
            let mut lacks: BTreeMap<Vec<AlleleId>, f64> = BTreeMap::new();
            for one in held {
                for (spelling, chance) in self.spellings(one, loci) {
                    *lacks.entry(spelling.clone()).or_insert(1.0) *= 1.0 - one.probability * chance;
                    let tally = tallies.entry(spelling).or_default();
                    tally.weight += weights.of(one) * chance;
                    tally.doubt += weights.of(one) * chance * (1.0 - chance);
                }
            }
            for (spelling, chance) in lacks {
                tallies.entry(spelling).or_default().carriers += 1.0 - chance;
            }
            if tallies.len() > most {
                return Err(TooManyRows);
            }
        }
        Ok(tallies)
    }

    /// The alleles that a carried strain may have at a locus, with chances that sum to 1.
    fn alleles<'a>(
        &self,
        one: &'a Carried,
        locus: LocusId,
    ) -> impl Iterator<Item = (AlleleId, f64)> + 'a {
        let doubts = &one.doubts[one.doubts.partition_point(|doubt| doubt.locus < locus)..];
        let doubts = &doubts[..doubts.partition_point(|doubt| doubt.locus == locus)];
        let total: f64 = doubts.iter().map(|doubt| f64::from(doubt.probability)).sum();
        let sure = self.haplotypes[one.strain.index()][locus.index()];
        let possible = doubts.iter().filter(|doubt| doubt.probability > 0.0);
        possible
            .map(move |doubt| (doubt.allele, f64::from(doubt.probability) / total))
            .chain((total == 0.0).then_some((sure, 1.0)))
    }

    /// The ways in which a carried strain may spell `loci`, with chances that sum to 1.
    fn spellings(&self, one: &Carried, loci: &[LocusId]) -> Vec<(Vec<AlleleId>, f64)> {
        let mut spellings = vec![(Vec::new(), 1.0)];
        for &locus in loci {
            let mut longer = Vec::new();
            for (allele, chance) in self.alleles(one, locus) {
                longer
                    .extend(spellings.iter().enumerate().map(|(at, s)| (at, allele, s.1 * chance)));
            }
            if longer.len() > MAX_SPELLINGS {
                longer.sort_falling(|item| item.2);
                longer.truncate(MAX_SPELLINGS);
            }
            let total: f64 = longer.iter().map(|&(_, _, chance)| chance).sum();
            let spell = |(at, allele, chance): (usize, AlleleId, f64)| {
                ([&spellings[at].0[..], &[allele]].concat(), chance / total)
            };
            spellings = longer.into_iter().map(spell).collect();
        }
        spellings
    }
}

/// Each carriage's share of the population: its chance over its strain's exposure.
///
/// Nothing is set aside for the strains not yet seen. Their alleles are like those of the rare
/// strains that were, which is where the Pitman-Yor discount takes their share from.
struct Weights<'a> {
    census: &'a Census,
    total: f64,
}

impl<'a> Weights<'a> {
    fn new(census: &'a Census) -> Self {
        let total = census.strains.iter().map(Self::rate).sum();
        Self { census, total }
    }

    fn rate(strain: &StrainCount) -> f64 {
        (strain.count + strain.namesakes) / strain.exposure.total
    }

    fn of(&self, one: &Carried) -> f64 {
        let strain = self.census.get(one.strain).expect("the census has the group's strains");
        one.probability / strain.exposure.total / self.total
    }

    /// The number of independent draws that the weighted carriages are worth.
    fn draws(&self) -> f64 {
        let variance = |one: &StrainCount| {
            let share = Self::rate(one) / self.total;
            share / one.exposure.draws(one.estimate.frequency)
        };
        match self.census.strains.is_empty() {
            true => 0.0,
            false => 1.0 / self.census.strains.iter().map(variance).sum::<f64>(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::AlleleChance;

    /// Two samples of one strain each. The second's allele at the second locus is in doubt.
    fn population() -> Population {
        let mut population = Population::of(&[vec![(0, 1.0)], vec![(1, 1.0)]], None);
        population.haplotypes = vec![vec![AlleleId(0); 2], vec![AlleleId(0), AlleleId(1)]];
        let doubt = |(allele, probability)| AlleleChance {
            locus: LocusId(1),
            allele: AlleleId(allele),
            probability,
        };
        population.samples[1][0].doubts = [(0, 0.25), (1, 0.75)].map(doubt).to_vec();
        population
    }

    #[test]
    fn averages_over_doubts_and_not_over_best_calls() {
        let population = population();
        let group = population.all_samples();
        let short =
            population.short_haplotypes(&[LocusId(1)], std::slice::from_ref(&group)).unwrap();
        let found: Vec<_> = short.values().map(|e| (e[0].frequency, e[0].prevalence)).collect();
        assert_eq!(found, [(0.625, 0.625), (0.375, 0.375)]);
        let census = Census::new(&population, &group);
        let alleles = population.allele_frequencies(&Panel::new([2, 2]), &census);
        assert_eq!(alleles, [1.0, 0.0, 0.625, 0.375]);
    }

    #[test]
    fn doubt_widens_the_interval() {
        let population = population();
        let size = |locus| {
            let short = population.short_haplotypes(&[LocusId(locus)], &[population.all_samples()]);
            short.unwrap()[&vec![AlleleId(0)]][0].shapes.iter().sum::<f64>()
        };
        assert_eq!(size(0), 3.0);
        assert!(size(1) < 2.5);
    }
}
