//! The detection floor: the proportion below which an allele is not called.
//!
//! A sample's floor is one of a few levels. It lies under the sample's smallest reading, and it
//! must be high enough to explain the alleles that its strains have lost.

use std::array::from_fn;

/// Level 0 is an assay that loses nothing, however faint.
pub const LEVELS: [f64; 10] = [0.0, 0.002, 0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.06, 0.1];

/// A weight for each level.
pub type ByLevel = [f64; LEVELS.len()];

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Floor {
    pub proportion: f64,
    /// The chance that there is a floor at all.
    pub chance: f64,
}

impl Floor {
    /// As high as a sample's smallest reading allows, if that is near a floor at all. A search starts
    /// here: under a low floor it would never find the strain whose losses speak for a high one.
    pub fn at_its_highest(self, smallest: f64) -> Self {
        let near = smallest < LEVELS[LEVELS.len() - 1];
        if near {
            Self { proportion: self.proportion.max((0.8 * smallest).min(0.05)), chance: 1.0 }
        } else {
            self
        }
    }
}

/// How common each level is among the samples.
#[derive(Debug, Clone, PartialEq)]
pub struct Floors(ByLevel);

impl Default for Floors {
    fn default() -> Self {
        Self([0.25, 0.15, 0.2, 0.15, 0.07, 0.08, 0.04, 0.03, 0.02, 0.01])
    }
}

impl Floors {
    /// The posterior mean, given a sample's likelihood of each level.
    pub fn estimate(&self, likelihood: &ByLevel) -> Floor {
        let posterior = self.posterior(likelihood);
        let proportion = posterior.iter().zip(LEVELS).map(|(p, level)| p * level).sum();
        Floor { proportion, chance: 1.0 - posterior[0] }
    }

    /// A few steps of EM from the guess, which is worth two samples.
    pub fn learn(samples: &[ByLevel]) -> Self {
        let guess = Self::default();
        let stride = samples.len().div_ceil(2000).max(1);
        (0..20).fold(guess.clone(), |floors, _| {
            let mut counts = guess.0.map(|weight| 2.0 * weight);
            for likelihood in samples.iter().step_by(stride) {
                let posterior = floors.posterior(likelihood);
                counts = from_fn(|level| counts[level] + posterior[level]);
            }
            Self(counts)
        })
    }

    fn posterior(&self, likelihood: &ByLevel) -> ByLevel {
        let weights: ByLevel = from_fn(|level| self.0[level] * likelihood[level]);
        let total: f64 = weights.iter().sum();
        weights.map(|weight| weight / total)
    }
}

/// The likelihood of each level for a sample, from its smallest reading and from `ln_losses`, the
/// log chance of its lost alleles at a given level.
pub fn likelihood(smallest: f64, ln_losses: impl Fn(f64) -> f64) -> ByLevel {
    let possible = |level: f64| level <= smallest + 1e-9;
    let ln = LEVELS.map(|level| if possible(level) { ln_losses(level) } else { f64::MIN });
    let most = ln.into_iter().fold(f64::MIN, f64::max);
    ln.map(|ln| (ln - most).exp())
}

/// The floor that a sample has for want of molecules. Its concentration is about their number, so
/// an allele gets none with chance exp(-c x proportion); a floor at 0.75 / c loses about as many.
#[inline]
pub fn one_molecule(concentration: f64) -> f64 {
    (0.75 / concentration).min(0.15)
}
