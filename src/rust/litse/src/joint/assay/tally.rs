//! What the samples say of the assay, gathered over a sweep.

use super::artefacts::ArtefactTally;
use super::bias::Pull;
use super::floor::ByLevel;
use super::losses::{Exposed, LossTally};
use super::scale::Trend;
use super::shrink::Count;
use super::stutter::{Echo, StutterTally};
use super::{Assay, Noise};
use crate::data::Panel;
use crate::ids::LocusId;

/// What one reading says of the assay.
#[derive(Debug, Clone, Copy)]
pub struct LocusFinding {
    pub locus: LocusId,
    pub scatter: Count,
    pub outlier: Count,
    /// The rate of false alleles for each unit of [`super::artefacts::share`].
    pub opening: f64,
    /// The number of the sample's [`AlleleFinding`]s that are this reading's.
    pub alleles: usize,
}

/// What one allele of a reading says of the assay.
#[derive(Debug, Clone, Copy)]
pub struct AlleleFinding {
    pub slot: usize,
    /// Its place among all of the sample's alleles.
    pub place: usize,
    pub proportion: f64,
    pub artefact_chance: f64,
    pub stutter_chance: f64,
    pub echo: Echo,
    pub pull: Pull,
}

/// What one sample says of the assay.
#[derive(Debug, Clone)]
pub struct Findings {
    pub noise: Noise,
    pub counts: Noise<Count>,
    pub floor: ByLevel,
    pub trend: Trend,
    pub loci: Vec<LocusFinding>,
    pub alleles: Vec<AlleleFinding>,
    pub exposed: Vec<Exposed>,
}

/// The findings of one sweep.
#[derive(Debug, Clone)]
pub struct Tally {
    pub(super) samples: Noise<Vec<Count>>,
    pub(super) floors: Vec<ByLevel>,
    pub(super) losses: LossTally,
    pub(super) trend: Trend,
    pub(super) scatter: Vec<Count>,
    pub(super) outliers: Vec<Count>,
    pub(super) artefacts: ArtefactTally,
    pub(super) stutter: StutterTally,
    pub(super) pulls: Vec<Pull>,
}

impl Tally {
    pub fn new(panel: &Panel) -> Self {
        Self {
            samples: Noise::default(),
            floors: Vec::new(),
            losses: LossTally::new(panel.n_slots()),
            trend: Trend::default(),
            scatter: vec![Count::default(); panel.n_loci()],
            outliers: vec![Count::default(); panel.n_loci()],
            artefacts: ArtefactTally::new(panel),
            stutter: StutterTally::new(panel),
            pulls: vec![Pull::default(); panel.n_slots()],
        }
    }

    pub fn add(&mut self, findings: &Findings, assay: &Assay) {
        for allele in &findings.exposed {
            self.losses.add(allele, findings.noise.dropout, &assay.losses);
        }
        self.samples.concentration.push(findings.counts.concentration);
        self.samples.false_rate.push(findings.counts.false_rate);
        self.samples.dropout.push(findings.counts.dropout);
        self.floors.push(findings.floor);
        self.trend.merge(&findings.trend);
        let mut alleles = findings.alleles.iter();
        for reading in &findings.loci {
            let LocusFinding { locus, opening, .. } = *reading;
            self.scatter[locus.index()] += reading.scatter;
            self.outliers[locus.index()] += reading.outlier;
            self.artefacts.add_reading(locus, findings.noise.false_rate, opening);
            for allele in alleles.by_ref().take(reading.alleles) {
                let (artefact, stutter) = (allele.artefact_chance, allele.stutter_chance);
                self.artefacts.add_allele(locus, allele.slot, allele.proportion, artefact, opening);
                self.stutter.add(locus, &allele.echo, 1.0 - artefact - stutter, stutter);
                self.pulls[allele.slot].add(&allele.pull);
            }
        }
    }
}
