//! A node's children, by branch and bound: the feasible columns (2.7.2.3) that may yet be chosen.

use super::beam::TIE;
use super::bound::Bound;
use super::column::{Column, Shares, Strains};

/// Up to this MOI, every column is accounted for.
const EXHAUSTIVE_MOI: usize = 8;

/// Above it a node has millions of children, which faint alleles can leave all but tied. A parent
/// then tries only about this many partial columns, and each choice may take half of what is left.
const MAX_STEPS: usize = 5000;

/// Deals a locus's alleles out to the strains, the largest allele first.
pub struct Brancher<'a> {
    moi: usize,
    observed: &'a [f64],
    alleles: Vec<usize>,
    column: Column,
    /// A stack of the carriers still to try for each allele dealt so far, each with its bound.
    choices: Vec<(f64, Strains)>,
    cutoff: f64,
}

impl<'a> Brancher<'a> {
    pub fn new(moi: usize, observed: &'a [f64]) -> Self {
        let mut alleles: Vec<_> = (0..observed.len()).collect();
        alleles.sort_by(|&a, &b| observed[b].total_cmp(&observed[a]));
        let (column, choices) = (Column::default(), Vec::new());
        Self { moi, observed, alleles, column, choices, cutoff: f64::INFINITY }
    }

    /// Shows `visit` each column whose bound, on top of the parent's `floor`, is within the cutoff,
    /// the most promising first. `visit` answers with the new cutoff.
    pub fn branch(
        &mut self,
        parent: &impl Bound,
        floor: f64,
        visit: &mut impl FnMut(&Column, f64) -> f64,
    ) {
        let steps = if self.moi > EXHAUSTIVE_MOI { MAX_STEPS } else { usize::MAX };
        if floor.max(0.0) <= self.cutoff {
            self.deal(0, parent, floor, Strains::all(self.moi), steps, visit);
        }
    }

    /// Deals the alleles from the `dealt`th on to the `free` strains, and gives the steps it took.
    fn deal<B: Bound>(
        &mut self,
        dealt: usize,
        known: &B,
        floor: f64,
        free: Strains,
        steps: usize,
        visit: &mut impl FnMut(&Column, f64) -> f64,
    ) -> usize {
        let allele = self.alleles[dealt];
        let observed = self.observed[allele];
        let to_come = self.alleles.len() - dealt - 1;
        if to_come == 0 {
            let bound = (floor + known.cost(free, observed)).max(0.0);
            if bound <= self.cutoff {
                free.for_each(|strain| self.column[strain] = allele as u8);
                self.cutoff = visit(&self.column, bound);
            }
            return 0;
        }
        let start = self.choices.len();
        for_each_subset(Strains::default(), free, free.count() - to_come, &mut |carriers| {
            let bound = floor + known.cost(carriers, observed);
            if bound <= self.cutoff {
                self.choices.push((bound, carriers));
            }
        });
        self.choices[start..].sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut taken = 0;
        for at in start..self.choices.len() {
            let (bound, carriers) = self.choices[at];
            if bound.max(0.0) > self.cutoff || taken >= steps {
                break;
            }
            carriers.for_each(|strain| self.column[strain] = allele as u8);
            let known = known.given(carriers, observed);
            let share = (steps - taken).div_ceil(2);
            taken += 1 + self.deal(dealt + 1, &known, bound, free.without(carriers), share, visit);
        }
        self.choices.truncate(start);
        taken
    }
}

/// The feasible column with the least error, for strains of known proportions.
pub fn best_column(proportions: &[f64], observed: &[f64]) -> Column {
    let mut shares = Shares::default();
    shares[..proportions.len()].copy_from_slice(proportions);
    let mut best = Column::default();
    Brancher::new(proportions.len(), observed).branch(&&shares, 0.0, &mut |&column, squares| {
        best = column;
        squares - TIE
    });
    best
}

/// Visits `base` with each choice of 1 to `most` of the `others`.
fn for_each_subset(
    base: Strains,
    mut others: Strains,
    most: usize,
    visit: &mut impl FnMut(Strains),
) {
    while let Some(strain) = others.next() {
        visit(base.with(strain));
        if most > 1 {
            for_each_subset(base.with(strain), others, most - 1, visit);
        }
    }
}
