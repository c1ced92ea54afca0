//! False alleles that are not stutter: which alleles they are, and how large.
//!
//! Contamination brings the population's common alleles, and sequencing error brings any. On top
//! of that, some loci and some alleles are artefacts far more often than others.

use std::f64::consts::LN_2;

use super::shrink::{Count, Gamma};
use crate::data::Panel;
use crate::ids::LocusId;

/// The share of false alleles in each octave of size, from (1/2, 1] down, before any data.
const SIZES: [f64; 14] =
    [0.005, 0.015, 0.04, 0.1, 0.17, 0.2, 0.18, 0.12, 0.07, 0.04, 0.03, 0.015, 0.01, 0.005];

/// False alleles in this many of the tallest octaves are never learnt to be commoner than that.
/// Where many such peaks go unexplained, a strain has been missed.
const TALL: usize = 3;

#[derive(Debug, Clone)]
pub struct Artefacts {
    /// Each locus's rate, relative to the whole.
    loci: Vec<f64>,
    /// How far alleles' own rates stray from their locus's, and what is known of each.
    spread: Gamma,
    alleles: Vec<Count>,
    sizes: [f64; SIZES.len()],
}

/// One sweep's false alleles.
#[derive(Debug, Clone)]
pub struct ArtefactTally {
    loci: Vec<Count>,
    /// The events of each allele, and the exposure that it missed by being truly there.
    alleles: Vec<Count>,
    /// The exposure of each locus's alleles, for each unit of their share.
    openings: Vec<f64>,
    sizes: [f64; SIZES.len()],
}

/// An allele's share of its locus's false alleles, before its own record is known.
#[inline]
pub fn share(frequency: f64, n_alleles: usize) -> f64 {
    0.5 * (frequency + 1.0 / n_alleles as f64)
}

#[inline]
fn octave(proportion: f64) -> usize {
    (-proportion.log2() as usize).min(SIZES.len() - 1)
}

impl Artefacts {
    pub fn new(panel: &Panel) -> Self {
        Self {
            loci: vec![1.0; panel.n_loci()],
            spread: Gamma { mean: 1.0, shape: 2.0 },
            alleles: vec![Count::default(); panel.n_slots()],
            sizes: SIZES,
        }
    }

    pub fn at_locus(&self, locus: LocusId) -> f64 {
        self.loci[locus.index()]
    }

    /// How much likelier than its share an allele is to be false, going by the other samples:
    /// `own` is what this one added to its record.
    pub fn proneness(&self, slot: usize, own: f64) -> f64 {
        let count = self.alleles[slot];
        self.spread.estimate(Count { events: (count.events - own).max(0.0), ..count })
    }

    /// Forgets a locus's record.
    pub fn acquit(&mut self, locus: LocusId, panel: &Panel) {
        self.loci[locus.index()] = 1.0;
        self.alleles[panel.slots(locus)].fill(Count::default());
    }

    pub fn size_density(&self, proportion: f64) -> f64 {
        self.sizes[octave(proportion)] / (proportion.max(1e-5) * LN_2)
    }

    pub fn learn(tally: &ArtefactTally, panel: &Panel, frequencies: &[f64]) -> Self {
        let loci = Gamma::relative_rates(&tally.loci);
        let mut alleles = tally.alleles.clone();
        for locus in panel.loci() {
            let (rate, open) = (loci[locus.index()], tally.openings[locus.index()]);
            for slot in panel.slots(locus) {
                let share = share(frequencies[slot], panel.n_alleles(locus));
                alleles[slot].exposure = rate * share * (open - alleles[slot].exposure).max(0.0);
            }
        }
        let spread = Gamma { mean: 1.0, ..Gamma { mean: 1.0, shape: 2.0 }.learn(&alleles) };
        let total = 10.0 + tally.sizes.iter().sum::<f64>();
        let sizes: [f64; SIZES.len()] =
            std::array::from_fn(|i| (10.0 * SIZES[i] + tally.sizes[i]) / total);
        let sizes =
            std::array::from_fn(|i| if i < TALL { sizes[i].min(SIZES[i]) } else { sizes[i] });
        Self { loci, spread, alleles, sizes }
    }
}

impl ArtefactTally {
    pub fn new(panel: &Panel) -> Self {
        Self {
            loci: vec![Count::default(); panel.n_loci()],
            alleles: vec![Count::default(); panel.n_slots()],
            openings: vec![0.0; panel.n_loci()],
            sizes: [0.0; SIZES.len()],
        }
    }

    /// Counts a reading in a sample with this `rate`. `opening` is the rate for each unit of share.
    pub fn add_reading(&mut self, locus: LocusId, rate: f64, opening: f64) {
        self.loci[locus.index()].exposure += rate;
        self.openings[locus.index()] += opening;
    }

    /// Counts an allele of that reading, which is false with the given chance.
    pub fn add_allele(
        &mut self,
        locus: LocusId,
        slot: usize,
        size: f64,
        chance: f64,
        opening: f64,
    ) {
        self.loci[locus.index()].events += chance;
        self.alleles[slot] += Count { events: chance, exposure: (1.0 - chance) * opening };
        if chance > 1e-3 {
            self.sizes[octave(size)] += chance;
        }
    }
}
