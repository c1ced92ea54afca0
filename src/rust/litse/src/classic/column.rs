//! A locus's column of a solution: which allele each strain has (2.7.2.3).

/// The highest MOI that the search can attempt.
pub const MAX_MOI: usize = 12;

/// For each strain, its allele's place among those seen at the locus. Entries past the MOI are 0.
pub type Column = [u8; MAX_MOI];

/// A number for each strain. Entries past the MOI are 0.
pub type Shares = [f64; MAX_MOI];

/// A set of a solution's strains.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Strains(u16);

impl Strains {
    pub fn all(moi: usize) -> Self {
        Self((1 << moi) - 1)
    }

    /// The strains that have `allele`.
    pub fn carrying(column: &[u8], allele: usize) -> Self {
        let carriers = (0..column.len()).filter(|&strain| usize::from(column[strain]) == allele);
        carriers.fold(Self::default(), Self::with)
    }

    pub fn with(self, strain: usize) -> Self {
        Self(self.0 | 1 << strain)
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub fn total(self, shares: &Shares) -> f64 {
        self.map(|strain| shares[strain]).sum()
    }
}

impl Iterator for Strains {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let strain = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(strain)
    }
}

/// The sum of squared gaps between the proportions that a column implies and those observed.
pub fn squares(column: &Column, proportions: &[f64], observed: &[f64]) -> f64 {
    let mut implied = Shares::default();
    for (&allele, proportion) in column.iter().zip(proportions) {
        implied[usize::from(allele)] += proportion;
    }
    implied.iter().zip(observed).map(|(u, x)| (u - x).powi(2)).sum()
}

/// The feasible columns when the strains' order does not matter.
pub fn combinations(moi: usize, n_alleles: usize) -> Vec<Column> {
    // Going down the column, the allele steps up at `n_alleles - 1` of the `moi - 1` places.
    let steps = (0..1u16 << (moi - 1)).filter(|steps| steps.count_ones() as usize == n_alleles - 1);
    let column = |steps: u16| {
        let mut column = Column::default();
        for strain in 1..moi {
            column[strain] = column[strain - 1] + (steps >> (strain - 1) & 1) as u8;
        }
        column
    };
    steps.map(column).collect()
}

/// The number of feasible columns when the strains' order matters (Proposition 1).
pub fn count_permutations(moi: usize, n_alleles: usize) -> u64 {
    let (mut total, mut signed_binomial) = (0, 1);
    let n = n_alleles as i64;
    for j in 0..n {
        total += signed_binomial * (n - j).pow(moi as u32);
        signed_binomial = -signed_binomial * (n - j) / (j + 1);
    }
    total as u64
}
