//! A frequency and its uncertainty.

/// A frequency, with a beta distribution for its uncertainty.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Estimate {
    pub frequency: f64,
    pub shapes: [f64; 2],
    /// The expected share of samples that hold it.
    pub prevalence: f64,
}

impl Estimate {
    /// The share of `draws` independent draws, under Jeffreys' prior.
    pub(super) fn jeffreys(frequency: f64, draws: f64, prevalence: f64) -> Self {
        let shapes = [frequency, 1.0 - frequency].map(|share| share.max(0.0) * draws + 0.5);
        Self { frequency, shapes, prevalence }
    }
}
