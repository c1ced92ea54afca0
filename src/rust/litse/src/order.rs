//! Sorting by a real number.

/// Stable sorts by a key. They all share one compiled sort, which keeps the library small.
pub trait Order<T> {
    fn sort_rising(&mut self, key: impl Fn(&T) -> f64);

    fn sort_falling(&mut self, key: impl Fn(&T) -> f64) {
        self.sort_rising(|item| -key(item));
    }
}

impl<T> Order<T> for [T] {
    fn sort_rising(&mut self, key: impl Fn(&T) -> f64) {
        // These integers are in the order of `f64::total_cmp`.
        self.sort_by_cached_key(|item| {
            let bits = key(item).to_bits() as i64;
            bits ^ (((bits >> 63) as u64) >> 1) as i64
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorts_as_total_cmp_does_and_keeps_ties_in_place() {
        let keys = [0.5, f64::NEG_INFINITY, -2.0, 1e300, 0.5, -1e-300, 0.0, -2.0];
        let mut ours: Vec<(usize, f64)> = keys.into_iter().enumerate().collect();
        let mut expected = ours.clone();
        ours.sort_falling(|item| item.1);
        expected.sort_by(|a, b| b.1.total_cmp(&a.1));
        assert_eq!(ours, expected);
    }
}
