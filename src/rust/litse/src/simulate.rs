//! Data with known truth: the trial of 3.1.1, and the faults of real assays.
//!
//! ```
//! use litse::simulate::{simulate, Assay, Design};
//!
//! let assay = Assay { false_rate: 0.1, ..Assay::default() };
//! let design = Design { n_samples: 30, allele_counts: vec![6; 12], assay, ..Design::default() };
//! let trial = simulate(&design, &monitor::Monitor::default()).unwrap();
//! assert_eq!(trial.data.samples.len(), 30);
//! assert!(trial.solution(0).moi() <= 4);
//! ```

mod assay;
mod population;
mod urn;

use monitor::{Monitor, Stopped};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

pub use self::assay::Assay;
use self::assay::Instrument;
use self::population::Population;
use crate::data::{Data, KnownStrain, Panel};
use crate::ids::StrainId;
use crate::solution::{Haplotype, Solution, Strain};

/// What to simulate. Weights need not sum to 1, and an empty vector of them is drawn as in 3.1.1.
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(default)]
pub struct Design {
    pub seed: u64,
    pub n_samples: usize,
    /// The number of alleles at each locus.
    pub allele_counts: Vec<usize>,
    /// Each allele's weight, in [`Panel::slot`] order.
    pub allele_weights: Vec<f64>,
    /// Each allele's length, if it is one. Empty gives 100, 103, and so on at every locus.
    #[serde(skip)]
    pub lengths: Vec<Option<f64>>,
    /// The size of the population.
    pub n_strains: usize,
    /// The population's first strains. Their gaps, and the other strains, are drawn.
    #[serde(skip)]
    pub strains: Vec<KnownStrain>,
    pub strain_weights: Vec<f64>,
    /// The MOIs that a sample may have.
    pub moi: Vec<usize>,
    pub moi_weights: Vec<f64>,
    /// The chance that a sample's second or later strain is a sibling of its first.
    pub siblings: f64,
    /// The chance that a sibling inherits a locus from the first strain.
    pub relatedness: f64,
    pub assay: Assay,
}

impl Default for Design {
    fn default() -> Self {
        Self {
            seed: 1,
            n_samples: 50,
            allele_counts: vec![6; 20],
            allele_weights: Vec::new(),
            lengths: Vec::new(),
            n_strains: 20,
            strains: Vec::new(),
            strain_weights: Vec::new(),
            moi: vec![1, 2, 3, 4],
            moi_weights: Vec::new(),
            siblings: 0.0,
            relatedness: 0.5,
            assay: Assay::default(),
        }
    }
}

impl Design {
    fn panel(&self) -> Panel {
        let lengths = if self.lengths.is_empty() {
            let ladder = |&count| (0..count).map(|at| Some(100.0 + 3.0 * at as f64));
            self.allele_counts.iter().flat_map(ladder).collect()
        } else {
            self.lengths.clone()
        };
        Panel::new(self.allele_counts.iter().copied()).with_lengths(lengths)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum SimulateError {
    #[error(
        "the panel does not give {0} distinct strains; use more loci or alleles, or fewer strains"
    )]
    PanelTooSmall(usize),
    #[error("a sample cannot hold {moi} strains of a population of {n_strains}")]
    TooFewStrains { moi: usize, n_strains: usize },
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// A sample's strains and their proportions, the largest first.
pub type Mixture = Vec<(StrainId, f64)>;

/// Simulated data, and the truth behind them.
#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    pub data: Data,
    /// One for each sample.
    pub mixtures: Vec<Mixture>,
    /// The population, and then the siblings that arose in samples. All are distinct.
    pub strains: Vec<Haplotype>,
    /// The frequency of each strain of the population: the dissertation's pi.
    pub frequencies: Vec<f64>,
    /// The share of MOI 1, 2, and so on: the dissertation's p.
    pub moi: Vec<f64>,
    /// The c of eq. 2.18 at each locus, in a typical sample.
    pub concentration: Vec<f64>,
    /// Each allele's amplification, in [`Panel::slot`] order.
    pub bias: Vec<f64>,
}

impl Trial {
    /// A sample's true solution.
    pub fn solution(&self, sample: usize) -> Solution {
        let strain = |&(id, proportion): &(StrainId, f64)| Strain {
            haplotype: self.strains[id.index()].clone(),
            proportion,
        };
        Solution { strains: self.mixtures[sample].iter().map(strain).collect(), probability: 1.0 }
    }
}

/// Draws one trial (3.1.1, steps 1 to 4). Designs that differ only in their assay have the same
/// mixtures, so that assays can be compared sample by sample.
pub fn simulate(design: &Design, monitor: &Monitor) -> Result<Trial, SimulateError> {
    monitor.begin("Simulating", design.n_samples);
    let mut rng = StdRng::seed_from_u64(design.seed);
    let mut assay_rng = StdRng::from_rng(&mut rng);
    let panel = design.panel();
    let mut population = Population::new(design, &panel, &mut rng, monitor)?;
    let instrument = Instrument::new(&design.assay, &panel, &mut assay_rng);
    let (mut mixtures, mut samples) = (Vec::new(), Vec::new());
    for _ in 0..design.n_samples {
        let mixture = population.infect(design, &mut rng);
        samples.push(instrument.read(&mixture, &population.strains, &mut assay_rng));
        mixtures.push(mixture);
        monitor.advance(1)?;
    }
    let Instrument { concentration, bias, .. } = instrument;
    let Population { strains, frequencies, moi, .. } = population;
    let strains = strains.into_iter().collect();
    let data = Data { panel, measure: design.assay.measure, samples };
    Ok(Trial { data, mixtures, strains, frequencies, moi, concentration, bias })
}

/// The given weights, or `n` uniform ones if none are given.
fn weights_or_uniform(given: &[f64], n: usize, rng: &mut impl Rng) -> Vec<f64> {
    if given.is_empty() {
        (0..n).map(|_| rng.sample(rand::distr::Open01)).collect()
    } else {
        given.to_vec()
    }
}

fn normalise(weights: &mut [f64]) {
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
}

#[cfg(test)]
mod tests;
