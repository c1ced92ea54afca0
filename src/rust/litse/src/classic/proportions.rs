//! A node's proportions, by the stacked non-negative least squares of 2.7.2.4.3.
//!
//! Each locus has its own proportions for the strains, which must add up to its observed alleles,
//! and a weak pull, delta, draws those of successive loci together. The node gets their mean.
//!
//! This solves the limit of small delta, which the text's 0.001 is within about 1e-6 of: the sums
//! hold exactly, and only the shares of strains with a common allele are free. Those few unknowns
//! form a banded system. The active-set method is Lawson and Hanson's, started from the parent's
//! answer; like theirs, it leaves a strain at 0 when nothing calls for it.

use super::column::{squares, Column, Shares, Strains};

/// Slopes and pivots below this are rounding.
const NEGLIGIBLE: f64 = 1e-12;

/// One locus of a node: its column and its own proportions.
#[derive(Debug, Clone, Copy)]
pub struct Layer<'a> {
    pub column: Column,
    pub observed: &'a [f64],
    pub shares: Shares,
}

/// A way to move a share from one carrier of an allele to another, at one locus.
#[derive(Clone, Copy)]
struct Transfer {
    layer: usize,
    from: usize,
    to: usize,
    /// The first transfer that it interacts with: the first at the locus before.
    band: usize,
}

/// Solves one node after another, in the same memory.
#[derive(Default)]
pub struct Solver<'a> {
    moi: usize,
    layers: Vec<Layer<'a>>,
    /// At each locus, the strains whose shares may move; the others are held at 0.
    free: Vec<Strains>,
    transfers: Vec<Transfer>,
    factor: Vec<f64>,
    amounts: Vec<f64>,
    step: Vec<Shares>,
}

impl<'a> Solver<'a> {
    pub fn new(moi: usize) -> Self {
        Self { moi, ..Self::default() }
    }

    /// The proportions and the sum of squares of the node that adds a column to `parent`.
    pub fn solve(
        &mut self,
        parent: &[Layer<'a>],
        column: Column,
        observed: &'a [f64],
    ) -> (Shares, f64) {
        let moi = self.moi;
        let before = parent.last().map_or(Shares::default(), |layer| layer.shares);
        self.layers.clear();
        self.layers.extend_from_slice(parent);
        self.layers.push(Layer {
            column,
            observed,
            shares: scale(&before, &column[..moi], observed),
        });
        if !parent.is_empty() && self.layers.iter().any(|layer| layer.observed.len() < moi) {
            self.minimise();
        }
        let mut mean = Shares::default();
        for layer in &self.layers {
            mean.iter_mut().zip(&layer.shares).for_each(|(sum, share)| *sum += share);
        }
        mean[..moi].iter_mut().for_each(|sum| *sum /= self.layers.len() as f64);
        let squares = |layer: &Layer| squares(&layer.column, &mean[..moi], layer.observed);
        (mean, self.layers.iter().map(squares).sum())
    }

    /// The loci of the node last solved.
    pub fn layers(&self) -> &[Layer<'a>] {
        &self.layers
    }

    fn minimise(&mut self) {
        let positive = |layer: &Layer| {
            let strains = (0..self.moi).filter(|&strain| layer.shares[strain] > 0.0);
            strains.fold(Strains::default(), Strains::with)
        };
        self.free.clear();
        self.free.extend(self.layers.iter().map(positive));
        // Lawson and Hanson's own limit, against cycling by rounding.
        for _ in 0..3 * self.moi * self.layers.len() {
            self.list_transfers();
            self.solve_transfers();
            if self.advance() && !self.release() {
                break;
            }
        }
    }

    /// The slope, in one share, of half the squared distance between successive loci.
    #[inline]
    fn slope(&self, layer: usize, strain: usize) -> f64 {
        let share = self.layers[layer].shares[strain];
        let pull = |other: Option<&Layer>| other.map_or(0.0, |other| share - other.shares[strain]);
        pull(self.layers.get(layer.wrapping_sub(1))) + pull(self.layers.get(layer + 1))
    }

    fn list_transfers(&mut self) {
        self.transfers.clear();
        let mut band = 0;
        for (layer, (locus, &free)) in self.layers.iter().zip(&self.free).enumerate() {
            let start = self.transfers.len();
            let first = first_carriers(&locus.column, free);
            for to in free {
                let from = usize::from(first[usize::from(locus.column[to])]);
                if from != to {
                    self.transfers.push(Transfer { layer, from, to, band });
                }
            }
            band = start;
        }
    }

    /// Finds the best amount of each transfer, by a banded LDL' factorisation.
    fn solve_transfers(&mut self) {
        let (n, last) = (self.transfers.len(), self.layers.len() - 1);
        // Row `i` holds L from column `band`, and at its end the reciprocal of D.
        let width = 2 * self.moi;
        self.factor.resize(self.factor.len().max(n * width), 0.0);
        self.amounts.clear();
        let mut scaled = [0.0; 2 * super::MAX_MOI];
        for (i, a) in self.transfers.iter().enumerate() {
            let neighbours = f64::from(u8::from(a.layer > 0) + u8::from(a.layer < last));
            let mut pivot = 2.0 * neighbours;
            let mut amount = self.slope(a.layer, a.from) - self.slope(a.layer, a.to);
            for j in a.band..i {
                let b = &self.transfers[j];
                let overlap = i8::from(a.to == b.to) + i8::from(a.from == b.from)
                    - i8::from(a.to == b.from)
                    - i8::from(a.from == b.to);
                let curvature =
                    f64::from(overlap) * if a.layer == b.layer { neighbours } else { -1.0 };
                let row = &self.factor[j * width..][..width];
                let known = scaled[..j - a.band].iter().zip(&row[a.band - b.band..]);
                let entry = curvature - known.map(|(x, y)| x * y).sum::<f64>();
                let lower = entry * row[width - 1];
                scaled[j - a.band] = entry;
                self.factor[i * width + j - a.band] = lower;
                pivot -= lower * entry;
                amount -= lower * self.amounts[j];
            }
            self.factor[(i + 1) * width - 1] = if pivot > NEGLIGIBLE { 1.0 / pivot } else { 0.0 };
            self.amounts.push(amount);
        }
        for (amount, row) in self.amounts.iter_mut().zip(self.factor.chunks(width)) {
            *amount *= row[width - 1];
        }
        for (i, a) in self.transfers.iter().enumerate().rev() {
            let amount = self.amounts[i];
            let above = self.amounts[a.band..i].iter_mut().zip(&self.factor[i * width..]);
            above.for_each(|(other, lower)| *other -= lower * amount);
        }
    }

    /// Makes the transfers, and tells whether they went all the way. If a share reaches 0 first,
    /// they stop there and it is held.
    fn advance(&mut self) -> bool {
        self.step.clear();
        self.step.resize(self.layers.len(), Shares::default());
        for (transfer, amount) in self.transfers.iter().zip(&self.amounts) {
            self.step[transfer.layer][transfer.to] += amount;
            self.step[transfer.layer][transfer.from] -= amount;
        }
        let (mut reach, mut blocked) = (1.0, None);
        for (at, (layer, step)) in self.layers.iter().zip(&self.step).enumerate() {
            for strain in self.free[at] {
                if layer.shares[strain] + reach * step[strain] < 0.0 {
                    (reach, blocked) = (-layer.shares[strain] / step[strain], Some((at, strain)));
                }
            }
        }
        for (layer, step) in self.layers.iter_mut().zip(&self.step) {
            for (share, step) in layer.shares[..self.moi].iter_mut().zip(step) {
                *share = (*share + reach * step).max(0.0);
            }
        }
        let Some((at, strain)) = blocked else { return true };
        self.layers[at].shares[strain] = 0.0;
        self.free[at] = self.free[at].without(Strains::default().with(strain));
        false
    }

    /// Frees the held share that would gain most by growing, and tells whether there was one.
    fn release(&mut self) -> bool {
        let (mut steepest, mut found) = (NEGLIGIBLE, None);
        for (at, (layer, &free)) in self.layers.iter().zip(&self.free).enumerate() {
            for strain in Strains::all(self.moi).without(free) {
                let mut carriers =
                    free.filter(|&other| layer.column[other] == layer.column[strain]);
                let Some(from) = carriers.next() else { continue };
                let gain = self.slope(at, from) - self.slope(at, strain);
                if gain > steepest {
                    (steepest, found) = (gain, Some((at, strain)));
                }
            }
        }
        found.map(|(at, strain)| self.free[at] = self.free[at].with(strain)).is_some()
    }
}

/// For each allele, the first of `strains` that has it.
fn first_carriers(column: &Column, strains: Strains) -> Column {
    let mut first = [u8::MAX; super::MAX_MOI];
    for strain in strains {
        let entry = &mut first[usize::from(column[strain])];
        *entry = (*entry).min(strain as u8);
    }
    first
}

/// Splits each allele among its carriers as `before` does; if they had nothing, the first gets all.
fn scale(before: &Shares, column: &[u8], observed: &[f64]) -> Shares {
    let mut totals = Shares::default();
    for (&allele, share) in column.iter().zip(before) {
        totals[usize::from(allele)] += share;
    }
    let mut shares = Shares::default();
    for (strain, allele) in column.iter().map(|&allele| usize::from(allele)).enumerate() {
        if totals[allele] > 0.0 {
            shares[strain] = observed[allele] * (before[strain] / totals[allele]);
        } else {
            (shares[strain], totals[allele]) = (observed[allele], f64::INFINITY);
        }
    }
    shares
}
