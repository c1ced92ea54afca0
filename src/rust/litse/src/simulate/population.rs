//! The strains, and the infections that they cause.

use monitor::Monitor;
use rand::distr::weighted::WeightedIndex;
use rand::Rng;
use rand_distr::Exp1;

use super::urn::Urn;
use super::{normalise, weights_or_uniform, Design, Mixture, SimulateError};
use crate::data::Panel;
use crate::haplotypes::{intern, Haplotypes};
use crate::ids::{AlleleId, StrainId};
use crate::order::Order;
use crate::solution::Haplotype;

/// How many haplotypes in a row may prove to be repeats before the panel is judged too small.
const MAX_REPEATS: usize = 100_000;

pub struct Population {
    pub strains: Haplotypes,
    pub frequencies: Vec<f64>,
    pub moi: Vec<f64>,
    strain_urn: Urn,
    moi_urn: Urn,
}

impl Population {
    /// Steps 1 to 3 of 3.1.1.
    pub fn new(
        design: &Design,
        panel: &Panel,
        rng: &mut impl Rng,
        monitor: &Monitor,
    ) -> Result<Self, SimulateError> {
        let n_strains = design.n_strains.max(design.strains.len());
        let moi = moi_shares(design, rng);
        if moi.len() > n_strains {
            return Err(SimulateError::TooFewStrains { moi: moi.len(), n_strains });
        }
        let allele_weights = weights_or_uniform(&design.allele_weights, panel.n_slots(), rng);
        let strains = draw_strains(design, n_strains, panel, &allele_weights, rng, monitor)?;
        let mut frequencies = if design.strain_weights.is_empty() {
            products(&strains, panel, &allele_weights)
        } else {
            design.strain_weights.clone()
        };
        normalise(&mut frequencies);
        let (strain_urn, moi_urn) = (Urn::new(&frequencies), Urn::new(&moi));
        Ok(Self { strains, frequencies, moi, strain_urn, moi_urn })
    }

    /// Steps 4a and 4b of 3.1.1. Proportions are uniform on the simplex (2.6.1.3).
    pub fn infect(&mut self, design: &Design, rng: &mut impl Rng) -> Mixture {
        let moi = self.moi_urn.draw(1, rng)[0] + 1;
        let mut ids: Vec<_> =
            self.strain_urn.draw(moi, rng).into_iter().map(StrainId::new).collect();
        for at in 1..moi {
            if rng.random_bool(design.siblings) {
                let sibling = self.cross(ids[0], ids[at], design.relatedness, rng);
                if !ids.contains(&sibling) {
                    ids[at] = sibling;
                }
            }
        }
        let mut proportions: Vec<f64> = (0..moi).map(|_| rng.sample(Exp1)).collect();
        normalise(&mut proportions);
        let mut mixture: Mixture = ids.into_iter().zip(proportions).collect();
        mixture.sort_falling(|item| item.1);
        mixture
    }

    /// A strain that takes each locus from `first` with chance `share`, and otherwise from `other`.
    fn cross(
        &mut self,
        first: StrainId,
        other: StrainId,
        share: f64,
        rng: &mut impl Rng,
    ) -> StrainId {
        let parents = self.strains[first.index()].iter().zip(&self.strains[other.index()]);
        let child = parents.map(|(&a, &b)| if rng.random_bool(share) { a } else { b }).collect();
        intern(&mut self.strains, child)
    }
}

fn moi_shares(design: &Design, rng: &mut impl Rng) -> Vec<f64> {
    let weights = weights_or_uniform(&design.moi_weights, design.moi.len(), rng);
    let mut shares = vec![0.0; design.moi.iter().copied().max().unwrap_or(0)];
    design.moi.iter().zip(weights).for_each(|(moi, weight)| shares[moi - 1] += weight);
    normalise(&mut shares);
    shares
}

/// Distinct haplotypes with independent alleles, beginning with those of the design.
fn draw_strains(
    design: &Design,
    n_strains: usize,
    panel: &Panel,
    allele_weights: &[f64],
    rng: &mut impl Rng,
    monitor: &Monitor,
) -> Result<Haplotypes, SimulateError> {
    let loci: Vec<_> = panel
        .loci()
        .map(|locus| WeightedIndex::new(&allele_weights[panel.slots(locus)]))
        .collect::<Result<_, _>>()
        .expect("each locus has an allele of positive weight");
    let unknown = vec![None; panel.n_loci()];
    let mut strains = Haplotypes::default();
    let mut draw = |known: &[Option<AlleleId>]| {
        for _ in 0..MAX_REPEATS {
            monitor.check()?;
            let haplotype: Haplotype = (known.iter().zip(&loci))
                .map(|(known, locus)| known.unwrap_or_else(|| AlleleId::new(rng.sample(locus))))
                .collect();
            if strains.insert(haplotype) {
                return Ok(());
            }
        }
        Err(SimulateError::PanelTooSmall(n_strains))
    };
    (0..n_strains).try_for_each(|at| draw(design.strains.get(at).unwrap_or(&unknown)))?;
    Ok(strains)
}

/// The product of each strain's allele weights, relative to the largest.
fn products(strains: &Haplotypes, panel: &Panel, allele_weights: &[f64]) -> Vec<f64> {
    let log_product = |strain: &Haplotype| {
        let slots = panel.loci().zip(strain).map(|(locus, &allele)| panel.slot(locus, allele));
        slots.map(|slot| allele_weights[slot].ln()).sum()
    };
    let logs: Vec<f64> = strains.iter().map(log_product).collect();
    let largest = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    logs.iter().map(|log| (log - largest).exp()).collect()
}
