//! What a mixture's proportions imply for every subset of its strains (2.6.1.5).

use crate::joint::assay::losses::Losses;
use crate::joint::assay::scale::Scale;
use crate::joint::MAX_MOI;

/// Each subset's proportion and expected signal, by its bit mask.
#[derive(Debug, Clone)]
pub struct Subsets {
    pub proportions: Vec<f64>,
    pub signals: Vec<f64>,
    pub scale: Scale,
    /// How easily each strain alone is lost, going by its proportion.
    pub fragility: [f64; MAX_MOI],
    /// The chance that all of each subset's strains go unseen for being faint. Empty if none is.
    pub faintness: Vec<f64>,
}

impl Subsets {
    pub fn new(strains: impl ExactSizeIterator<Item = f64>, scale: Scale, losses: &Losses) -> Self {
        let mut proportions = Vec::with_capacity(1 << strains.len());
        proportions.push(0.0);
        let mut fragility = [0.0; MAX_MOI];
        for (strain, fragility) in strains.zip(&mut fragility) {
            *fragility = losses.at_size(strain);
            for subset in 0..proportions.len() {
                proportions.push(proportions[subset] + strain);
            }
        }
        let signals = proportions.iter().map(|&proportion| scale.signal(proportion)).collect();
        Self { proportions, signals, scale, fragility, faintness: Vec::new() }
    }

    pub fn set_faintness(&mut self, strains: impl Iterator<Item = f64> + Clone) {
        self.faintness.clear();
        if strains.clone().any(|faintness| faintness > 0.0) {
            self.faintness.push(1.0);
            for strain in strains {
                (0..self.faintness.len())
                    .for_each(|subset| self.faintness.push(self.faintness[subset] * strain));
            }
        }
    }

    pub fn moi(&self) -> usize {
        self.signals.len().trailing_zeros() as usize
    }

    pub fn strain(&self, strain: usize) -> f64 {
        self.proportions[1 << strain]
    }

    /// How much the weighted squares fall on moving from these proportions to `next`.
    pub fn improvement(&self, next: &Self, readings: &[(f64, f64)]) -> f64 {
        let signals = self.signals.iter().zip(&next.signals);
        let fall = |(&(precision, weighted), (old, new)): (&(f64, f64), (&f64, &f64))| {
            (new - old) * (2.0 * weighted - precision * (old + new))
        };
        readings.iter().zip(signals).map(fall).sum()
    }
}
