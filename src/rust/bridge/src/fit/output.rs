//! Writes a fit as the columns that R stores. R/fit-object.R describes them.

use extendr_api::prelude::*;
use litse::data::{Data, Panel};
use litse::fit::{SampleNoise, Status};
use litse::population::{Expectation, Population, Record, SampleRecord};

use super::columns::{chances, counts, indexes, reals};
use crate::population::estimates;

pub fn write(record: &Record, expected: &[Expectation], data: &Data) -> Robj {
    let Record { samples, population, frequencies, .. } = record;
    let known = record.known.iter().map(|id| id.map_or(i32::na(), |id| id.index() as i32 + 1));
    let calls = samples.iter().flat_map(|sample| &sample.call_chances);
    list!(
        quality = quality(samples, data),
        samples_read = samples_read(data),
        solutions = solutions(samples),
        moi = moi(samples),
        call_chances = chances(calls.map(|&chance| chance.into())),
        population = write_population(population, &data.panel),
        frequencies = list!(
            haplotype = indexes(frequencies.iter().map(|one| one.0.index())),
            estimates = estimates(frequencies.iter().map(|one| one.1))
        ),
        ranking = indexes(record.ranking.iter().map(|id| id.index())),
        recognised = known.collect::<Vec<_>>(),
        allele_frequencies = chances(record.allele_frequencies.iter().copied()),
        bias = reals(record.bias.iter().copied()),
        fitted = chances(expected.iter().map(|one| one.fitted)),
        false_chances = chances(expected.iter().map(|one| one.false_chance)),
        trace = trace(record),
        converged = record.converged
    )
    .into()
}

fn quality(samples: &[SampleRecord], data: &Data) -> List {
    let noise = |part: fn(&SampleNoise) -> f64| {
        reals(samples.iter().map(|sample| sample.noise.as_ref().map_or(f64::NAN, part)))
    };
    let status = |sample: &SampleRecord| match sample.status {
        Status::Ok => "ok",
        Status::Empty => "empty",
        Status::TooNoisy => "too_noisy",
        Status::TooComplex => "too_complex",
        Status::NoSolution => "no_solution",
    };
    list!(
        status = samples.iter().map(status).collect::<Vec<_>>(),
        loci_read = counts(data.samples.iter().map(|sample| sample.readings().len())),
        concentration = noise(|noise| noise.concentration),
        false_rate = noise(|noise| noise.false_rate),
        floor = noise(|noise| noise.floor)
    )
}

fn samples_read(data: &Data) -> Robj {
    let mut read = vec![0; data.panel.n_loci()];
    for reading in data.samples.iter().flat_map(|sample| sample.readings()) {
        read[reading.locus.index()] += 1;
    }
    counts(read)
}

/// Each item of each sample, with the sample's index and the item's place in it.
fn items<'a, S, T: 'a>(
    samples: &'a [S],
    part: impl Fn(&'a S) -> &'a [T] + Copy,
) -> impl Iterator<Item = (usize, usize, &'a T)> + Clone {
    samples.iter().enumerate().flat_map(move |(sample, one)| {
        part(one).iter().enumerate().map(move |(place, item)| (sample, place, item))
    })
}

fn solutions(samples: &[SampleRecord]) -> List {
    let all = items(samples, |sample| &sample.solutions);
    let strains = all.clone().flat_map(|one| &one.2.strains);
    list!(
        sample = indexes(all.clone().map(|one| one.0)),
        rank = indexes(all.clone().map(|one| one.1)),
        probability = chances(all.clone().map(|one| one.2.probability)),
        moi = counts(all.clone().map(|one| one.2.strains.len())),
        error = reals(all.map(|one| one.2.error)),
        strains = list!(
            haplotype = indexes(strains.clone().map(|one| one.0.index())),
            proportion = reals(strains.map(|one| one.1))
        )
    )
}

fn moi(samples: &[SampleRecord]) -> List {
    let all = items(samples, |sample| &sample.moi).filter(|one| *one.2 > 0.0);
    list!(
        sample = indexes(all.clone().map(|one| one.0)),
        moi = indexes(all.clone().map(|one| one.1)),
        probability = chances(all.map(|one| *one.2))
    )
}

fn write_population(population: &Population, panel: &Panel) -> List {
    let slots = population.haplotypes.iter().flat_map(|haplotype| {
        panel.loci().zip(haplotype).map(|(locus, &allele)| panel.slot(locus, allele))
    });
    let all = items(&population.samples, |held| held);
    let doubts = all.clone().flat_map(|one| &one.2.doubts);
    let prior = population.prior.iter().flat_map(|prior| [prior.strength, prior.discount]);
    list!(
        slots = indexes(slots),
        prior = reals(prior),
        carriages = list!(
            sample = indexes(all.clone().map(|one| one.0)),
            haplotype = indexes(all.clone().map(|one| one.2.strain.index())),
            probability = chances(all.clone().map(|one| one.2.probability)),
            identity = reals(all.clone().map(|one| one.2.identity)),
            called = counts(all.clone().map(|one| one.2.called.into())),
            doubts = counts(all.map(|one| one.2.doubts.len()))
        ),
        doubts = list!(
            slot = indexes(doubts.clone().map(|doubt| panel.slot(doubt.locus, doubt.allele))),
            probability = reals(doubts.map(|doubt| doubt.probability.into()))
        )
    )
}

fn trace(record: &Record) -> List {
    let each = |part: fn(&litse::fit::Iteration) -> &[f64]| {
        List::from_values(record.trace.iter().map(|one| reals(part(one).iter().copied())))
    };
    list!(
        log_likelihood = reals(record.trace.iter().map(|one| one.log_likelihood)),
        q = reals(record.trace.iter().map(|one| one.q.unwrap_or(f64::NAN))),
        p = each(|one| &one.moi),
        pi = each(|one| &one.frequencies),
        c = each(|one| &one.concentration)
    )
}
