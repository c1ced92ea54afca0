//! Merges strains that are one and the same.
//!
//! Twins arise when samples of one batch each find the same new strain. Moving one sample at a time
//! would undo that slowly, or never.

use rayon::prelude::*;
use statrs::function::gamma::ln_gamma;

use super::index::{Query, QUERY_LOCI};
use super::process::DIVERGENCES;
use super::profile::Evidence;
use super::{Population, Strain};
use crate::ids::{SampleId, StrainId};
use crate::order::Order;

/// Until relatives are allowed, the assay's faults are not yet learnt, and a near copy of a strain
/// can thrive on a few biased loci. So strains that are far too alike for chance, and that clash at
/// up to this share of the loci, are lumped. True relatives part again later.
const LUMPED: f64 = 0.25;
const BEYOND_CHANCE: f64 = 15.0;

/// A locus clashes if its log ratio for one strain against two is under this.
const CLASH: f64 = -2.0;

/// Points the holdings of each twin at its partner, and returns the samples that this touched.
pub fn merge(population: &mut Population, restless: &[SampleId]) -> Vec<SampleId> {
    let mut holders = vec![Vec::new(); population.strains.len()];
    for (sample, holdings) in population.holdings.iter().enumerate() {
        holdings.iter().for_each(|held| holders[held.strain.index()].push(SampleId::new(sample)));
    }
    let mut sought: Vec<bool> = holders.iter().map(|samples| samples.len() > 1).collect();
    for held in restless.iter().flat_map(|sample| &population.holdings[sample.index()]) {
        sought[held.strain.index()] = true;
    }
    let mut pairs: Vec<(f64, StrainId, StrainId)> = (sought.par_iter().enumerate())
        .filter(|(_, &sought)| sought)
        .flat_map_iter(|(id, _)| likely_twins(population, StrainId::new(id)))
        .collect();
    pairs.sort_falling(|item| item.0);

    let mut touched = Vec::new();
    for (_, kept, gone) in pairs {
        let (a, b) = (population.strain(kept), population.strain(gone));
        // Earlier merges may have changed either.
        let apart = holders[gone.index()].iter().all(|sample| {
            population.holdings[sample.index()].iter().all(|held| held.strain != kept)
        });
        let allowed = apart || population.is_warming_up();
        if a.count == 0.0 || b.count == 0.0 || !allowed || ln_odds(population, a, b) <= 0.0 {
            continue;
        }
        let terms = a.evidence.terms().chain(b.evidence.terms());
        let mut merged = population.make_strain(kept, a.count + b.count, terms);
        let others =
            b.quirks.iter().filter(|other| a.quirks.iter().all(|own| own.locus != other.locus));
        merged.quirks.extend(others);
        population.put(kept, merged);
        population.put(gone, Strain::default());
        let moved = std::mem::take(&mut holders[gone.index()]);
        for sample in &moved {
            let holdings = population.holdings[sample.index()].iter_mut();
            holdings.filter(|held| held.strain == gone).for_each(|held| held.strain = kept);
        }
        touched.extend(&moved);
        holders[kept.index()].extend(moved);
    }
    touched
}

/// The log odds, the lower id and the higher of each pair that this strain likely forms.
fn likely_twins(population: &Population, id: StrainId) -> Vec<(f64, StrainId, StrainId)> {
    let (panel, strain) = (population.panel, population.strain(id));
    let mut query = Query::default();
    for locus in panel.loci().step_by(panel.n_loci().div_ceil(QUERY_LOCI)) {
        let likely =
            || strain.profile.listed(locus, &population.frequencies).filter(|a| a.1 > 0.05);
        if likely().map(|(_, chance)| chance).sum::<f64>() > 0.8 {
            query.push_locus(likely().map(|(slot, _)| slot as u32));
        }
    }
    if query.n_loci() == 0 {
        return Vec::new();
    }
    let nearest = population.index.nearest(&query, query.n_loci() / 4, 8).into_iter();
    nearest
        .map(|(_, other)| (id.min(other), id.max(other)))
        .filter(|(kept, gone)| kept != gone && gone.index() >= population.n_founders())
        .map(|(a, b)| (ln_odds(population, population.strain(a), population.strain(b)), a, b))
        .filter(|&(odds, _, _)| odds > 0.0)
        .collect()
}

/// The log odds that two strains are one, against their being unrelated or close relatives.
fn ln_odds(population: &Population, a: &Strain, b: &Strain) -> f64 {
    let (panel, frequencies) = (population.panel, &population.frequencies[..]);
    let both = Evidence::sum(a.evidence.terms().chain(b.evidence.terms()));
    let apart =
        a.evidence.ln_totals(panel, frequencies).zip(b.evidence.ln_totals(panel, frequencies));
    let divergence = DIVERGENCES[DIVERGENCES.len() - 1];
    let (mut same, mut related, mut clashes) = (0.0, 0.0, Vec::new());
    for (together, (a, b)) in both.ln_totals(panel, frequencies).zip(apart) {
        same += together - a - b;
        if together - a - b < CLASH {
            clashes.push(together - a - b - CLASH);
        }
        related += ((1.0 - divergence) * (together - a - b).exp() + divergence).ln();
    }
    let (process, strains) = (population.process, population.n_strains);
    let size = |count: f64| ln_gamma(process.weight(count.max(1.0)));
    let prior = size(a.count + b.count) + size(1.0) - size(a.count) - size(b.count);
    related += (population.kinship.relative / strains).ln();
    let odds = same + prior - process.new_weight(strains - 1.0).ln() - related.max(0.0);
    let lumps =
        population.is_warming_up() && clashes.len() as f64 <= LUMPED * panel.n_loci() as f64;
    if lumps {
        odds.max(same - clashes.iter().sum::<f64>() - 2.0 * strains.ln() - BEYOND_CHANCE)
    } else {
        odds
    }
}
