//! A node's children, by branch and bound: the feasible columns (2.7.2.3) that may yet be chosen.

use super::bound::Bound;
use super::column::{Column, Strains};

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
        if floor.max(0.0) <= self.cutoff {
            self.deal(0, parent, floor, Strains::all(self.moi), visit);
        }
    }

    fn deal<B: Bound>(
        &mut self,
        dealt: usize,
        known: &B,
        floor: f64,
        free: Strains,
        visit: &mut impl FnMut(&Column, f64) -> f64,
    ) {
        let allele = self.alleles[dealt];
        let observed = self.observed[allele];
        let to_come = self.alleles.len() - dealt - 1;
        if to_come == 0 {
            let bound = (floor + known.cost(free, observed)).max(0.0);
            if bound <= self.cutoff {
                free.for_each(|strain| self.column[strain] = allele as u8);
                self.cutoff = visit(&self.column, bound);
            }
            return;
        }
        let start = self.choices.len();
        for_each_subset(Strains::default(), free, free.count() - to_come, &mut |carriers| {
            let bound = floor + known.cost(carriers, observed);
            if bound <= self.cutoff {
                self.choices.push((bound, carriers));
            }
        });
        self.choices[start..].sort_by(|a, b| a.0.total_cmp(&b.0));
        for at in start..self.choices.len() {
            let (bound, carriers) = self.choices[at];
            if bound.max(0.0) > self.cutoff {
                break;
            }
            carriers.for_each(|strain| self.column[strain] = allele as u8);
            let known = known.given(carriers, observed);
            self.deal(dealt + 1, &known, bound, free.without(carriers), visit);
        }
        self.choices.truncate(start);
    }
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
