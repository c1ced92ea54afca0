//! The scale on which readings scatter evenly.
//!
//! A reading's variance grows with its proportion x. Drawing molecules (the Dirichlet of eq. 2.18)
//! makes it grow as x, and uneven amplification as x squared. Raising x to a power, 1/2 for the
//! first and toward 0 for the second, evens it out. The *signal* that results has variance 1/c,
//! where c is the concentration of a Dirichlet that scatters as much at even proportions.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    power: f64,
    factor: f64,
}

/// How the squared residuals vary with the log of the proportion.
#[derive(Debug, Clone, Copy, Default)]
pub struct Trend {
    /// The degrees of freedom, times the log proportion to the powers 0, 1 and 2.
    freedom: [f64; 3],
    /// The squared standardised residuals, times its powers 0 and 1.
    squares: [f64; 2],
}

impl Trend {
    pub fn add(&mut self, ln_proportion: f64, freedom: f64, square: f64) {
        self.freedom[0] += freedom;
        self.freedom[1] += freedom * ln_proportion;
        self.freedom[2] += freedom * ln_proportion * ln_proportion;
        self.squares[0] += square;
        self.squares[1] += square * ln_proportion;
    }

    pub fn merge(&mut self, other: &Self) {
        (0..3).for_each(|i| self.freedom[i] += other.freedom[i]);
        (0..2).for_each(|i| self.squares[i] += other.squares[i]);
    }
}

impl Scale {
    /// The power before any data, and how firmly it is held.
    const GUESS: (f64, f64) = (0.42, 200.0);

    pub fn new(power: f64) -> Self {
        Self { power, factor: 2f64.sqrt() * 0.5f64.powf(1.0 - power) / power }
    }

    /// The scale of a sample whose concentration is this `share` of a typical one's. What makes a
    /// sample noisy is having few molecules.
    pub fn for_sample(self, share: f64) -> Self {
        Self::new(0.5 - (0.5 - self.power) * share.min(1.0))
    }

    pub fn power(self) -> f64 {
        self.power
    }

    #[inline]
    pub fn signal(self, proportion: f64) -> f64 {
        self.factor * proportion.powf(self.power)
    }

    /// The derivative of the signal, given both it and the proportion.
    #[inline]
    pub fn slope(self, proportion: f64, signal: f64) -> f64 {
        self.power * signal / proportion
    }

    /// One scoring step toward the power that leaves no trend.
    pub fn learn(self, trend: &Trend) -> Self {
        let Trend { freedom, squares } = trend;
        if freedom[0] < 1.0 || squares[0] <= 0.0 {
            return self;
        }
        let slope = freedom[1] - squares[1] * freedom[0] / squares[0];
        let information = 2.0 * (freedom[2] - freedom[1] * freedom[1] / freedom[0]);
        let (guess, firmness) = Self::GUESS;
        let step = (slope + firmness * (guess - self.power)) / (information + firmness);
        Self::new((self.power + step).clamp(0.15, 0.5))
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self::new(Self::GUESS.0)
    }
}
