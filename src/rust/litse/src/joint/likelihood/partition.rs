//! Sums over all the ways to deal a sample's strains among the alleles of a locus.
//!
//! A way's weight is a product with one factor for each allele, and that factor depends only on
//! the subset of strains dealt to it. The sum is then a chain of subset convolutions, at 3^MOI
//! steps an allele. A subset is a bit mask, and a *row* is one allele's factor for every subset.

use super::lanes::Lanes;

#[derive(Debug, Default, Clone)]
pub struct Partition {
    subsets: usize,
    factors: Vec<Lanes>,
    /// Row r: the total weight of dealing each subset among rows 0 to r.
    before: Vec<Lanes>,
    /// Three rows of working space.
    spare: Vec<Lanes>,
}

impl Partition {
    /// Makes room for two rows or more, and returns them to be filled.
    #[inline(always)]
    pub fn rows_mut(&mut self, rows: usize, moi: usize) -> std::slice::ChunksExactMut<'_, Lanes> {
        self.subsets = 1 << moi;
        self.factors.resize(rows << moi, Lanes::ZERO);
        self.factors.chunks_exact_mut(self.subsets)
    }

    #[inline(always)]
    pub fn rows(&self) -> std::slice::ChunksExact<'_, Lanes> {
        self.factors.chunks_exact(self.subsets)
    }

    /// The total weight of all the ways.
    #[inline(always)]
    pub fn total(&mut self) -> Lanes {
        let n = self.subsets;
        let last = self.factors.len() - n;
        self.before.resize(last, Lanes::ZERO);
        self.before[..n].copy_from_slice(&self.factors[..n]);
        for at in (n..last).step_by(n) {
            let (earlier, next) = self.before.split_at_mut(at);
            convolve(&earlier[at - n..], &self.factors[at..at + n], &mut next[..n]);
        }
        let rest = self.before[last - n..].iter().rev();
        self.factors[last..].iter().zip(rest).fold(Lanes::ZERO, |sum, (&a, &b)| sum + a * b)
    }

    /// The factor of dealing `subset` to `row`.
    pub fn factor(&self, row: usize, subset: usize) -> Lanes {
        self.factors[row * self.subsets + subset]
    }

    /// After [`Self::total`]: the weight of dealing `subset` among the rows before `row`.
    pub fn weight_before(&self, row: usize, subset: usize) -> Lanes {
        self.before[(row - 1) * self.subsets + subset]
    }

    /// After [`Self::total`]: replaces each factor by `scale` times the weight of the ways that
    /// use it.
    #[inline(always)]
    pub fn marginalise(&mut self, scale: Lanes) {
        let n = self.subsets;
        let last = self.factors.len() - n;
        self.spare.resize(3 * n, Lanes::ZERO);
        let (mut after, spare) = self.spare.split_at_mut(n);
        let (mut next, others) = spare.split_at_mut(n);
        after.copy_from_slice(&self.factors[last..]);
        weigh(&mut self.factors[last..], &self.before[last - n..], scale);
        for at in (n..last).step_by(n).rev() {
            let row = &mut self.factors[at..at + n];
            convolve(&self.before[at - n..at], after, others);
            convolve(row, after, next);
            weigh(row, others, scale);
            std::mem::swap(&mut after, &mut next);
        }
        weigh(&mut self.factors[..n], after, scale);
    }
}

/// Multiplies each subset's factor by the weight of its complement on the other rows.
#[inline(always)]
fn weigh(row: &mut [Lanes], others: &[Lanes], scale: Lanes) {
    for (factor, &rest) in row.iter_mut().zip(others.iter().rev()) {
        *factor = *factor * rest * scale;
    }
}

/// `out[s]` becomes the sum of `a[t] * b[s - t]` over the subsets t of s. The two lowest strains
/// are unrolled.
#[inline(always)]
fn convolve(a: &[Lanes], b: &[Lanes], out: &mut [Lanes]) {
    if let [none, one] = out {
        (*none, *one) = (a[0] * b[0], a[0] * b[1] + a[1] * b[0]);
        return;
    }
    for (high, out) in out.chunks_exact_mut(4).enumerate() {
        let mut sums = [Lanes::ZERO; 4];
        for part in subsets_of(high) {
            let (a, b) = (&a[4 * part..][..4], &b[4 * (high ^ part)..][..4]);
            sums[0] += a[0] * b[0];
            sums[1] += a[0] * b[1] + a[1] * b[0];
            sums[2] += a[0] * b[2] + a[2] * b[0];
            sums[3] += (a[0] * b[3] + a[1] * b[2]) + (a[2] * b[1] + a[3] * b[0]);
        }
        out.copy_from_slice(&sums);
    }
}

/// Every subset of `set`, from itself down to the empty one.
#[inline(always)]
pub fn subsets_of(set: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), move |&part| (part > 0).then(|| (part - 1) & set))
}

/// Folds a row, in place, into each strain's sum over the subsets that hold it.
#[inline(always)]
pub fn by_strain(row: &mut [Lanes], mut take: impl FnMut(usize, Lanes)) {
    for strain in (0..row.len().trailing_zeros() as usize).rev() {
        let (without, with) = row[..2 << strain].split_at_mut(1 << strain);
        let mut sum = Lanes::ZERO;
        for (rest, &held) in without.iter_mut().zip(&*with) {
            sum += held;
            *rest += held;
        }
        take(strain, sum);
    }
}

#[cfg(test)]
mod tests {
    use rand::{rngs::StdRng, Rng, SeedableRng};

    use super::*;

    #[test]
    fn totals_and_marginals_match_enumeration() {
        let mut rng = StdRng::seed_from_u64(1);
        for (rows, moi) in [(2usize, 1), (4, 1), (2, 3), (3, 2), (4, 4), (5, 5)] {
            let mut partition = Partition::default();
            for factor in partition.rows_mut(rows, moi).flatten() {
                *factor = Lanes::splat(rng.random());
            }
            let mut expected = vec![0.0; rows << moi];
            for way in 0..rows.pow(moi as u32) {
                let mut dealt = vec![0; rows];
                for strain in 0..moi {
                    dealt[way / rows.pow(strain as u32) % rows] |= 1 << strain;
                }
                let weight: f64 = (0..rows).map(|r| partition.factor(r, dealt[r])[0]).product();
                (0..rows).for_each(|row| expected[(row << moi) + dealt[row]] += weight);
            }
            let total = partition.total()[0];
            assert!((total / expected[..1 << moi].iter().sum::<f64>() - 1.0).abs() < 1e-12);
            partition.marginalise(Lanes::ONE);
            for (found, expected) in partition.rows().flatten().zip(expected) {
                assert!((found[0] - expected).abs() < 1e-12 * total);
            }
        }
    }
}
