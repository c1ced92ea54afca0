//! Sums of numbers that are kept as their logarithms.

pub fn log_add(a: f64, b: f64) -> f64 {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    if low == f64::NEG_INFINITY {
        high
    } else {
        high + (low - high).exp().ln_1p()
    }
}

pub fn log_sum(terms: &[f64]) -> f64 {
    if let [only] = terms {
        return *only;
    }
    let top = terms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    top + terms.iter().map(|term| (term - top).exp()).sum::<f64>().ln()
}

/// A long product, which takes a logarithm only when it nears the ends of a float's range.
#[derive(Clone, Copy)]
pub struct Product {
    log: f64,
    factor: f64,
}

impl Product {
    pub const ONE: Self = Self { log: 0.0, factor: 1.0 };

    pub fn times(&mut self, factor: f64) {
        self.factor *= factor;
        if !(1e-100..1e100).contains(&self.factor) {
            *self = Self { log: self.ln(), factor: 1.0 };
        }
    }

    pub fn times_exp(&mut self, log: f64) {
        self.log += log;
    }

    pub fn ln(&self) -> f64 {
        self.log + self.factor.ln()
    }
}
