//! Weighted draws without replacement, in logarithmic time.

use rand::Rng;

/// A binary tree of sums. Each is recomputed from its children and never subtracted from, because
/// the strain frequencies of 3.1.1 span more orders of magnitude than a float has digits.
pub struct Urn {
    sums: Vec<f64>,
}

impl Urn {
    pub fn new(weights: &[f64]) -> Self {
        let n = weights.len();
        let mut sums = vec![0.0; n];
        sums.extend(weights.iter().map(|weight| weight.max(f64::MIN_POSITIVE)));
        for node in (1..n).rev() {
            sums[node] = sums[2 * node] + sums[2 * node + 1];
        }
        Self { sums }
    }

    /// Draws `count` distinct items, and puts them back.
    pub fn draw(&mut self, count: usize, rng: &mut impl Rng) -> Vec<usize> {
        let n = self.sums.len() / 2;
        let mut taken = Vec::with_capacity(count);
        for _ in 0..count {
            let mut node = 1;
            while node < n {
                let goes_left = rng.random_bool(self.sums[2 * node] / self.sums[node]);
                node = 2 * node + usize::from(!goes_left);
            }
            taken.push((node, self.sums[node]));
            self.set(node, 0.0);
        }
        taken.iter().for_each(|&(leaf, weight)| self.set(leaf, weight));
        taken.iter().map(|&(leaf, _)| leaf - n).collect()
    }

    fn set(&mut self, mut node: usize, weight: f64) {
        self.sums[node] = weight;
        while node > 1 {
            node /= 2;
            self.sums[node] = self.sums[2 * node] + self.sums[2 * node + 1];
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn later_draws_follow_the_weights_that_are_left_however_small() {
        let mut urn = Urn::new(&[1e-200, 1.0, 3e-200, 0.0, 0.0]);
        let mut rng = StdRng::seed_from_u64(1);
        let draws: Vec<_> = (0..4000).map(|_| urn.draw(5, &mut rng)).collect();
        assert!(draws.iter().all(|draw| draw[0] == 1 && draw[3] + draw[4] == 7));
        let share = draws.iter().filter(|draw| draw[1] == 2).count() as f64 / 4000.0;
        assert!((share - 0.75).abs() < 0.03, "{share}");
    }
}
