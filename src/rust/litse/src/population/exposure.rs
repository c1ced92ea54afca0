//! How much chance a sample gave each strain of being drawn.
//!
//! A sample's strains are drawn without replacement (the Plackett-Luce model). A common strain is
//! drawn early and cannot be drawn again, so its count understates it; the later draws are among
//! the rest, whose counts overstate them. A count over its exposure is free of both.

use std::ops::{AddAssign, Sub};

/// Sums over the draws at which a strain was still to be had, expected over the unknown order.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Exposure {
    /// Of 1 / (the frequency not yet drawn).
    pub total: f64,
    /// Of its square.
    pub squares: f64,
}

impl Exposure {
    /// The number of independent draws that would tell as much about a strain's `frequency`.
    pub fn draws(self, frequency: f64) -> f64 {
        let draws = (self.total - frequency * self.squares) / (1.0 - frequency);
        // Rounding decides the ratio when the strain is all but alone.
        if frequency < 1.0 - 1e-9 {
            draws.max(1.0)
        } else {
            self.total
        }
    }
}

impl AddAssign for Exposure {
    fn add_assign(&mut self, other: Self) {
        self.total += other.total;
        self.squares += other.squares;
    }
}

impl Sub for Exposure {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { total: self.total - other.total, squares: self.squares - other.squares }
    }
}

/// Sums over the orders in which a set can be drawn, as paths through its subsets.
#[derive(Debug, Default)]
pub struct Orders {
    /// For each subset, 1 / (the frequency left once it is drawn).
    wait: Vec<f64>,
    /// The chance of drawing the subset first.
    reach: Vec<f64>,
    /// The chance of then drawing the rest of the set.
    finish: Vec<f64>,
}

impl Orders {
    /// Takes the frequencies of a sample's strains, each above 0. Returns the exposure of a strain
    /// outside the sample, and adds to `spared` what each member missed of it by being drawn.
    pub fn expose(&mut self, members: &[f64], spared: &mut [Exposure]) -> Exposure {
        let full = (1usize << members.len()) - 1;
        let outside = (1.0 - members.iter().sum::<f64>()).max(0.0);
        let within = |set: usize| (0..members.len()).filter(move |at| set >> at & 1 == 1);
        for table in [&mut self.wait, &mut self.reach, &mut self.finish] {
            table.clear();
            table.resize(full + 1, 1.0);
        }
        for set in (0..full).rev() {
            let (mut left, mut onward) = (outside, 0.0);
            for at in within(full & !set) {
                left += members[at];
                onward += members[at] * self.finish[set | 1 << at];
            }
            self.wait[set] = 1.0 / left;
            self.finish[set] = onward / left;
        }
        let mut whole = Exposure { total: 1.0, squares: 1.0 };
        for set in 1..full {
            let from = |at: usize| {
                let before = set & !(1 << at);
                self.reach[before] * self.wait[before] * members[at]
            };
            self.reach[set] = within(set).map(from).sum();
            let total = self.reach[set] * self.finish[set] / self.finish[0] * self.wait[set];
            let draw = Exposure { total, squares: total * self.wait[set] };
            whole += draw;
            within(set).for_each(|at| spared[at] += draw);
        }
        whole
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_sum_over_every_order() {
        let members = [0.6, 0.25, 0.01];
        let (mut chance, mut whole, mut own) = (0.0, 0.0, [0.0; 3]);
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let (mut left, mut weight, mut waited, mut until) = (1.0, 1.0, 0.0, [0.0; 3]);
            for at in order {
                weight *= members[at] / left;
                waited += 1.0 / left;
                until[at] = waited;
                left -= members[at];
            }
            chance += weight;
            whole += weight * waited;
            (0..3).for_each(|at| own[at] += weight * until[at]);
        }
        let mut spared = [Exposure::default(); 3];
        let outside = Orders::default().expose(&members, &mut spared);
        assert!((outside.total - whole / chance).abs() < 1e-12);
        for at in 0..3 {
            assert!(((outside - spared[at]).total - own[at] / chance).abs() < 1e-12);
        }
    }
}
