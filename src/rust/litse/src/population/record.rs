//! A fit in the form in which it is stored: each haplotype once, under a number.

use indexmap::IndexSet;

use super::names::recognise;
use super::{Carried, Census, Estimate, Population};
use crate::data::{Data, KnownStrain, Panel, Sample};
use crate::fit::{Abundance, Carriage, Fit, Iteration, SampleFit, SampleNoise, Status};
use crate::ids::StrainId;
use crate::noise::solution_error;
use crate::order::Order;
use crate::solution::{Haplotype, Solution};

#[derive(Debug, Clone, PartialEq)]
pub struct SolutionRecord {
    /// Each strain with its proportion.
    pub strains: Vec<(StrainId, f64)>,
    pub probability: f64,
    /// Eq. 2.32.
    pub error: f64,
}

/// A [`SampleFit`] without its carriages, which are in the [`Population`].
#[derive(Debug, Clone, PartialEq)]
pub struct SampleRecord {
    pub status: Status,
    pub solutions: Vec<SolutionRecord>,
    pub moi: Vec<f64>,
    pub call_chances: Vec<f32>,
    pub noise: Option<SampleNoise>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub samples: Vec<SampleRecord>,
    pub population: Population,
    /// The strains that are reported, the commonest first.
    pub frequencies: Vec<(StrainId, Estimate)>,
    /// Every haplotype: those of `frequencies`, and then the others by their claim to be real.
    pub ranking: Vec<StrainId>,
    /// The haplotype of each known strain, if it was found.
    pub known: Vec<Option<StrainId>>,
    /// In [`Panel::slot`] order.
    pub allele_frequencies: Vec<f64>,
    /// Their frequencies are those of the haplotypes numbered 0, 1, and so on.
    pub trace: Vec<Iteration>,
    pub converged: bool,
    pub bias: Vec<f64>,
}

impl Record {
    pub fn new(fit: Fit, data: &Data, known: &[KnownStrain]) -> Self {
        let Fit { samples, trace, converged, abundance, bias } = fit;
        let mut numbers = Numbers::default();
        let prior = match abundance {
            Abundance::PitmanYor(process) => Some(process),
            Abundance::Estimated(haplotypes) => {
                haplotypes.into_iter().for_each(|haplotype| _ = numbers.of(haplotype));
                None
            }
        };
        let (samples, mut held): (Vec<_>, Vec<_>) = (samples.into_iter().zip(&data.samples))
            .map(|(fit, sample)| numbers.sample(fit, sample, &data.panel))
            .unzip();
        trust_lone_spellings(&mut held, numbers.0.len());
        let haplotypes = numbers.0.into_iter().collect();
        let population = Population { haplotypes, samples: held, prior };
        let census = Census::new(&population, &population.all_samples());
        let frequencies = match (prior, trace.last()) {
            (None, Some(last)) => estimated(&last.frequencies, &census),
            _ => census.called(),
        };
        let ranking = rank(population.haplotypes.len(), &frequencies, &samples);
        let known = recognise(known, &population.haplotypes, &ranking[..frequencies.len()]);
        let allele_frequencies = population.allele_frequencies(&data.panel, &census);
        Self {
            samples,
            population,
            frequencies,
            ranking,
            known,
            allele_frequencies,
            trace,
            converged,
            bias,
        }
    }
}

/// Numbers haplotypes in the order in which they are met.
#[derive(Default)]
struct Numbers(IndexSet<Haplotype>);

impl Numbers {
    fn of(&mut self, haplotype: Haplotype) -> StrainId {
        StrainId::new(self.0.insert_full(haplotype).0)
    }

    fn sample(
        &mut self,
        fit: SampleFit,
        sample: &Sample,
        panel: &Panel,
    ) -> (SampleRecord, Vec<Carried>) {
        let SampleFit { status, solutions, moi, call_chances, carriages, noise } = fit;
        let solutions: Vec<_> =
            solutions.into_iter().map(|solution| self.solution(solution, sample, panel)).collect();
        let best = solutions.first().map_or(&[][..], |best| &best.strains);
        let carried = |carriage: Carriage| {
            let identity = if carriage.novel { spelling_chance(&carriage) } else { 1.0 };
            let Carriage { haplotype, probability, doubts, .. } = carriage;
            let strain = self.of(haplotype);
            let called = probability > 0.5 || best.iter().any(|&(id, _)| id == strain);
            Carried { strain, probability, identity, called, doubts }
        };
        let held = carriages.into_iter().filter(|one| one.probability > 0.0).map(carried).collect();
        (SampleRecord { status, solutions, moi, call_chances, noise }, held)
    }

    fn solution(&mut self, solution: Solution, sample: &Sample, panel: &Panel) -> SolutionRecord {
        let error = solution_error(&solution, sample, panel);
        let strains = solution.strains.into_iter();
        let strains = strains.map(|one| (self.of(one.haplotype), one.proportion)).collect();
        SolutionRecord { strains, probability: solution.probability, error }
    }
}

/// The chance that a strain has every allele of its likeliest spelling.
fn spelling_chance(Carriage { haplotype, doubts, .. }: &Carriage) -> f64 {
    let spelt = doubts.iter().filter(|doubt| haplotype[doubt.locus.index()] == doubt.allele);
    spelt.map(|doubt| f64::from(doubt.probability)).product()
}

/// A spelling that is called in one sample alone names that sample's strain, however it is spelt.
fn trust_lone_spellings(samples: &mut [Vec<Carried>], n_haplotypes: usize) {
    let mut calls = vec![0u32; n_haplotypes];
    let called = samples.iter().flatten().filter(|one| one.called);
    called.for_each(|one| calls[one.strain.index()] += 1);
    for one in samples.iter_mut().flatten() {
        if one.called && calls[one.strain.index()] == 1 {
            one.identity = 1.0;
        }
    }
}

/// A method's own frequencies, the commonest first, with intervals from the number of draws.
fn estimated(frequencies: &[f64], census: &Census) -> Vec<(StrainId, Estimate)> {
    let draws = census.draws();
    let estimate = |(at, &frequency)| {
        let strain = StrainId::new(at);
        let prevalence = census.get(strain).map_or(0.0, |one| one.estimate.prevalence);
        (strain, Estimate::jeffreys(frequency, draws, prevalence))
    };
    let mut estimates: Vec<_> = frequencies.iter().enumerate().map(estimate).collect();
    estimates.sort_falling(|item| item.1.frequency);
    estimates
}

/// The reported haplotypes in their order, then the others by the chance of their solutions.
fn rank(
    count: usize,
    reported: &[(StrainId, Estimate)],
    samples: &[SampleRecord],
) -> Vec<StrainId> {
    let mut support = vec![Some(0.0); count];
    reported.iter().for_each(|(strain, _)| support[strain.index()] = None);
    for solution in samples.iter().flat_map(|sample| &sample.solutions) {
        for (strain, _) in &solution.strains {
            if let Some(support) = &mut support[strain.index()] {
                *support += solution.probability;
            }
        }
    }
    let numbered = support.into_iter().enumerate();
    let mut others: Vec<(_, f64)> =
        numbered.filter_map(|(at, support)| Some((StrainId::new(at), support?))).collect();
    others.sort_falling(|item| item.1);
    reported.iter().map(|one| one.0).chain(others.iter().map(|one| one.0)).collect()
}
