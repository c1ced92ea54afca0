//! Frequencies and links.

use std::collections::HashSet;

use extendr_api::prelude::*;
use litse::data::Panel;
use litse::fit::AlleleChance;
use litse::fit::PitmanYor;
use litse::ids::{LocusId, SampleId, StrainId};
use litse::population::{Carried, Carriers, Census, Estimate, Population};

use crate::fit::columns::{
    field, from_r, indexes, read_indexes, read_integers, read_reals, reals, slot_table,
};
use crate::fit::input::read_panel;
use crate::guard::{guard, Fallible};

/// Reads the population of a stored fit.
pub fn read_population(fit: &Robj, panel: &Panel) -> Fallible<Population> {
    let (stored, slots) = (field(fit, "population")?, slot_table(panel));
    let haplotypes = (read_integers(&stored, "slots")?.chunks(panel.n_loci()))
        .map(|haplotype| haplotype.iter().map(|&slot| slots[from_r(slot)].1).collect())
        .collect();
    let prior = match read_reals(&stored, "prior")?[..] {
        [strength, discount] => Some(PitmanYor { strength, discount }),
        _ => None,
    };
    let doubts = field(&stored, "doubts")?;
    let mut doubts = (read_indexes(&doubts, "slot")?.zip(read_reals(&doubts, "probability")?)).map(
        |(slot, probability)| {
            let (locus, allele) = slots[slot];
            AlleleChance { locus, allele, probability: probability as f32 }
        },
    );
    let table = field(&stored, "carriages")?;
    let (strains, chances) =
        (read_integers(&table, "haplotype")?, read_reals(&table, "probability")?);
    let (called, n_doubts) = (read_integers(&table, "called")?, read_integers(&table, "doubts")?);
    let identities = read_reals(&table, "identity")?;
    let mut samples = vec![Vec::new(); field(fit, "samples")?.len()];
    for (row, sample) in read_indexes(&table, "sample")?.enumerate() {
        samples[sample].push(Carried {
            strain: StrainId::new(from_r(strains[row])),
            probability: chances[row],
            identity: identities[row],
            called: called[row] != 0,
            doubts: doubts.by_ref().take(n_doubts[row] as usize).collect(),
        });
    }
    Ok(Population { haplotypes, samples, prior })
}

pub fn estimates(all: impl Iterator<Item = Estimate> + Clone) -> List {
    list!(
        frequency = reals(all.clone().map(|one| one.frequency)),
        shape1 = reals(all.clone().map(|one| one.shapes[0])),
        shape2 = reals(all.clone().map(|one| one.shapes[1])),
        prevalence = reals(all.map(|one| one.prevalence))
    )
}

fn read_groups(groups: &List) -> Fallible<Vec<Vec<SampleId>>> {
    let read = |group: Robj| {
        let samples = group.as_integer_slice().ok_or("a group must hold integers")?;
        Ok(samples.iter().map(|&sample| SampleId::new(from_r(sample))).collect())
    };
    groups.values().map(read).collect()
}

/// The frequencies of the strains of each group of samples.
#[extendr]
fn strain_frequencies(fit: Robj, groups: List) -> List {
    guard(|| {
        let population = read_population(&fit, &read_panel(&fit)?)?;
        let mut rows = Vec::new();
        for (at, group) in read_groups(&groups)?.iter().enumerate() {
            let called = Census::new(&population, group).called();
            rows.extend(called.into_iter().map(|(strain, estimate)| (at, strain, estimate)));
        }
        Ok(list!(
            group = indexes(rows.iter().map(|row| row.0)),
            haplotype = indexes(rows.iter().map(|row| row.1.index())),
            estimates = estimates(rows.iter().map(|row| row.2))
        ))
    })
}

/// The haplotypes of `loci`, and each one's frequency in the first group, the second, and so on.
#[extendr]
fn short_frequencies(fit: Robj, groups: List, loci: &[i32]) -> List {
    guard(|| {
        let panel = read_panel(&fit)?;
        let loci: Vec<_> = loci.iter().map(|&locus| LocusId::new(from_r(locus))).collect();
        let table =
            read_population(&fit, &panel)?.short_haplotypes(&loci, &read_groups(&groups)?)?;
        let alleles = table.keys().flat_map(|spelling| loci.iter().zip(spelling));
        Ok(list!(
            slots = indexes(alleles.map(|(&locus, &allele)| panel.slot(locus, allele))),
            estimates = estimates(table.values().flatten().copied())
        ))
    })
}

/// The links through `haplotypes`, or only their `count` if there are more than `most`.
#[extendr]
fn links(fit: Robj, min_probability: f64, haplotypes: &[i32], most: f64) -> List {
    guard(|| {
        let population = read_population(&fit, &read_panel(&fit)?)?;
        let wanted: HashSet<_> = haplotypes.iter().map(|&at| StrainId::new(from_r(at))).collect();
        let carriers = Carriers::new(&population, min_probability, |id| wanted.contains(&id));
        let count = carriers.count() as f64;
        let links = if count > most { Vec::new() } else { carriers.links() };
        Ok(list!(
            count = count,
            sample_1 = indexes(links.iter().map(|link| link.samples[0].index())),
            sample_2 = indexes(links.iter().map(|link| link.samples[1].index())),
            haplotype = indexes(links.iter().map(|link| link.strain.index())),
            probability = reals(links.iter().map(|link| link.probability))
        ))
    })
}

extendr_module! {
    mod population;
    fn links;
    fn short_frequencies;
    fn strain_frequencies;
}
