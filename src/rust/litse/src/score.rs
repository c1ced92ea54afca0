//! Accuracy against known truth.

mod search;

pub use self::search::{score_search, PathStep, ScoredTree};

/// How close a proposed solution comes to the true one (3.2.4.3).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Accuracy {
    /// The same number of strains, and the same haplotypes. Proportions play no part.
    pub correct: bool,
    /// Eq. 3.1.
    pub recall: f64,
    /// Eq. 3.2.
    pub precision: f64,
    /// Eq. 3.3.
    pub proportional_recall: f64,
    /// Eq. 3.4.
    pub proportional_precision: f64,
}

impl Accuracy {
    /// Compares two sets of haplotypes, neither empty. A locus that is not known in a true
    /// haplotype is left out of its comparisons.
    pub fn new<A: PartialEq>(proposed: &[&[A]], truth: &[&[Option<A>]]) -> Self {
        let mut nearest_proposed = vec![0.0; truth.len()];
        let mut nearest_true = vec![0.0; proposed.len()];
        for (known, to_proposed) in truth.iter().zip(&mut nearest_proposed) {
            for (haplotype, to_true) in proposed.iter().zip(&mut nearest_true) {
                let share = shared_loci(haplotype, known);
                *to_proposed = share.max(*to_proposed);
                *to_true = share.max(*to_true);
            }
        }
        let mean = |shares: &[f64]| shares.iter().sum::<f64>() / shares.len() as f64;
        let whole = |shares: &[f64]| {
            shares.iter().filter(|&&share| share == 1.0).count() as f64 / shares.len() as f64
        };
        let (recall, precision) = (whole(&nearest_proposed), whole(&nearest_true));
        Self {
            correct: recall == 1.0 && precision == 1.0 && proposed.len() == truth.len(),
            recall,
            precision,
            proportional_recall: mean(&nearest_proposed),
            proportional_precision: mean(&nearest_true),
        }
    }
}

fn shared_loci<A: PartialEq>(haplotype: &[A], truth: &[Option<A>]) -> f64 {
    let same = haplotype.iter().zip(truth).filter(|&(a, b)| Some(a) == b.as_ref()).count();
    same as f64 / truth.iter().flatten().count().max(1) as f64
}

/// Eq. 3.5: the L2 distance between two aligned vectors.
pub fn l2_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// Eq. 3.7: the Renkonen similarity of two aligned vectors of proportions.
pub fn renkonen(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, &b)| a.min(b)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Haplotypes are words, one letter a locus, and `?` is not known.
    fn accuracy(proposed: &[&str], truth: &[&str]) -> Accuracy {
        let proposed: Vec<_> = proposed.iter().map(|word| word.as_bytes()).collect();
        let known = |word: &&str| word.bytes().map(|a| (a != b'?').then_some(a)).collect();
        let truth: Vec<Vec<_>> = truth.iter().map(known).collect();
        Accuracy::new(&proposed, &truth.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }

    #[test]
    fn examples_3_2_to_3_5() {
        let cases: [(&[&str], _); 4] = [
            (&["ABADC", "BAACE", "BBCDC"], [1.0, 1.0, 1.0, 1.0]),
            (&["ABADC", "BACCE"], [1.0 / 3.0, 0.5, 0.8, 0.9]),
            (&["ABADC", "BAACE", "BBCDC", "BBCDE"], [1.0, 0.75, 1.0, 0.95]),
            (&["AAADC", "ABADC", "BAACE", "BBCDE"], [2.0 / 3.0, 0.5, 2.8 / 3.0, 0.9]),
        ];
        for (at, (proposed, printed)) in cases.into_iter().enumerate() {
            let a = accuracy(proposed, &["ABADC", "BAACE", "BBCDC"]);
            let ours = [a.recall, a.precision, a.proportional_recall, a.proportional_precision];
            assert!(l2_distance(&ours, &printed) < 1e-12, "{a:?}");
            assert_eq!(a.correct, at == 0);
        }
    }

    #[test]
    fn a_gap_in_the_truth_is_not_held_against_a_solution_nor_lets_in_a_twin() {
        assert!(accuracy(&["ABC"], &["A?C"]).correct);
        assert_eq!(accuracy(&["ABB"], &["A?C"]).proportional_recall, 0.5);
        assert!(!accuracy(&["ABC", "AAC"], &["A?C"]).correct);
    }

    #[test]
    fn distances_between_proportions() {
        let (a, b) = ([0.5, 0.5, 0.0], [0.25, 0.25, 0.5]);
        assert_eq!((l2_distance(&a, &b), renkonen(&a, &b)), (0.375f64.sqrt(), 0.5));
    }
}
