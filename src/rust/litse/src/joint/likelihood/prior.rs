//! What is known of a strain before the sample at hand is read, laid out like its peaks.

use super::lanes::{Lanes, Product};
use super::model::Model;
use super::peaks::Peaks;
use crate::ids::LocusId;
use crate::joint::population::Quirk;

/// No allele is ruled out beyond this, which keeps every locus's likelihood above zero.
const LEAST_CHANCE: f64 = 1e-12;

/// The chance that a sample's copy of a strain has another allele at a locus. Without it, a mutant
/// of a common strain, such as a resistant one, would be called as the common strain.
pub const MUTATION: f64 = 1e-4;

#[derive(Debug, Clone, Default)]
pub struct Prior {
    /// The chance of each row's allele. For a block's first row, that of any unseen allele.
    pub rows: Vec<Lanes>,
    /// For each block, if the allele is unseen: the factor by which bias raises its signal, and how
    /// prone it is to be lost.
    pub unseen: Vec<[Lanes; 2]>,
    /// The few blocks where the strain amplifies unlike the others, with its yield there.
    pub yields: Vec<(usize, Lanes)>,
}

impl Prior {
    /// A new strain: its alleles are draws from the population's.
    pub fn fresh(peaks: &Peaks) -> Self {
        let rows = peaks.rows.iter().map(|row| row.frequency).collect();
        Self::finish(rows, peaks.blocks.iter().map(|block| block.unseen).collect(), peaks)
    }

    /// A strain of the population, from each locus of its profile.
    pub fn from_loci<'a>(
        profile: impl Fn(LocusId) -> (f64, &'a [(u32, f32)]),
        peaks: &Peaks,
        model: &Model,
    ) -> Self {
        let mut rows: Vec<Lanes> = peaks.rows.iter().map(|row| row.frequency).collect();
        let mut unseen: Vec<_> = peaks.blocks.iter().map(|block| block.unseen).collect();
        for (site, block, lane) in peaks.lanes() {
            let (base, excesses) = profile(site.locus);
            let range =
                peaks.blocks[block].rows.start..peaks.blocks[block].rows.start + site.laid + 1;
            let (layout, rows) = (&peaks.rows[range.clone()], &mut rows[range]);
            rows.iter_mut().for_each(|row| row[lane] *= base);
            let mut sums = [base * unseen[block][0][lane], base * unseen[block][1][lane], 0.0];
            for &(slot, excess) in excesses {
                let row = layout.iter().position(|row| row.slots[lane] == slot).unwrap_or(0);
                rows[row][lane] += f64::from(excess);
                if row == 0 {
                    sums = model.tally(sums, slot as usize, f64::from(excess));
                }
            }
            (0..2).for_each(|at| unseen[block][at][lane] = sums[at]);
        }
        let mut prior = Self::finish(rows, unseen, peaks);
        prior
            .rows
            .iter_mut()
            .zip(&peaks.rows)
            .for_each(|(chance, row)| *chance += row.share * MUTATION);
        prior
    }

    pub fn with_quirks(mut self, quirks: &[Quirk], peaks: &Peaks) -> Self {
        for quirk in quirks {
            if let Some((_, block, lane)) =
                peaks.lanes().find(|(site, _, _)| site.locus == quirk.locus)
            {
                let mut yields = Lanes::ONE;
                yields[lane] = quirk.ln_yield.exp();
                self.yields.push((block, yields));
            }
        }
        self
    }

    /// A strain that copies this one, but for a share of its loci that it draws from `fresh`.
    pub fn diverged(&self, divergence: f64, fresh: &Self) -> Self {
        let blend =
            |(&own, &fresh): (&Lanes, &Lanes)| own * (1.0 - divergence) + fresh * divergence;
        Self {
            rows: self.rows.iter().zip(&fresh.rows).map(blend).collect(),
            unseen: self.unseen.clone(),
            yields: Vec::new(),
        }
    }

    /// What the sample says of this strain's allele: its `posterior` over its prior, row by row.
    pub fn message(&self, posterior: &[Lanes]) -> Vec<Lanes> {
        posterior.iter().zip(&self.rows).map(|(&posterior, &prior)| posterior / prior).collect()
    }

    /// For each block, the mean of `values` over this strain's alleles.
    #[inline(always)]
    pub fn means<'a>(
        &'a self,
        values: &'a [Lanes],
        peaks: &'a Peaks,
    ) -> impl Iterator<Item = Lanes> + 'a {
        peaks.blocks.iter().map(move |block| {
            let terms = self.rows[block.rows.clone()].iter().zip(&values[block.rows.clone()]);
            terms.fold(Lanes::ZERO, |sum, (&chance, &value)| sum + chance * value)
        })
    }

    /// Turns the sums over unseen alleles into means.
    fn finish(mut rows: Vec<Lanes>, mut unseen: Vec<[Lanes; 2]>, peaks: &Peaks) -> Self {
        for (sums, block) in unseen.iter_mut().zip(&peaks.blocks) {
            let chance = rows[block.rows.start].at_least(0.0) + 1e-5;
            *sums = sums.map(|sum| ((sum + 1e-5) / chance).at_least(0.02));
        }
        rows.iter_mut().for_each(|row| *row = row.at_least(LEAST_CHANCE));
        Self { rows, unseen, yields: Vec::new() }
    }
}

/// The log of the product over all loci of a value for each block.
#[inline(always)]
pub fn ln_product(values: impl Iterator<Item = Lanes>, peaks: &Peaks) -> f64 {
    let mut product = Product::ONE;
    values.zip(&peaks.blocks).for_each(|(value, block)| product.times(value, block.used));
    product.ln()
}
