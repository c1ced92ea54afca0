//! What is known of a strain before the sample at hand is read, laid out like its peaks.

use super::lanes::{Lanes, Product};
use super::peaks::{Peaks, Setting};
use crate::joint::population::profile::Profile;

/// No allele is ruled out beyond this, which keeps every locus's likelihood above zero.
const LEAST_CHANCE: f64 = 1e-12;

#[derive(Debug, Clone, Default)]
pub struct Prior {
    /// The chance of each row's allele. For a block's first row, that of any unseen allele.
    pub rows: Vec<Lanes>,
    /// For each block, one over the factor by which bias raises the unseen allele's signal.
    pub damping: Vec<Lanes>,
}

impl Prior {
    /// A new strain: its alleles are draws from the population's.
    pub fn fresh(peaks: &Peaks) -> Self {
        let rows = peaks.rows.iter().map(|row| row.frequency).collect();
        Self::finish(rows, peaks.blocks.iter().map(|block| block.unseen_gain).collect(), peaks)
    }

    pub fn of(profile: &Profile, peaks: &Peaks, setting: &Setting) -> Self {
        let mut rows: Vec<Lanes> = peaks.rows.iter().map(|row| row.frequency).collect();
        let mut gains: Vec<Lanes> = peaks.blocks.iter().map(|block| block.unseen_gain).collect();
        for (site, block, lane) in peaks.lanes() {
            let (base, excesses) = profile.at(site.locus);
            let range =
                peaks.blocks[block].rows.start..peaks.blocks[block].rows.start + site.laid + 1;
            let (layout, rows) = (&peaks.rows[range.clone()], &mut rows[range]);
            rows.iter_mut().for_each(|row| row[lane] *= base);
            gains[block][lane] *= base;
            for &(slot, excess) in excesses {
                let row = layout.iter().position(|row| row.slots[lane] == slot).unwrap_or(0);
                rows[row][lane] += f64::from(excess);
                if row == 0 {
                    gains[block][lane] += f64::from(excess) * setting.gains[slot as usize];
                }
            }
        }
        Self::finish(rows, gains, peaks)
    }

    /// A strain that copies this one, but for a share of its loci that it draws from `fresh`.
    pub fn diverged(&self, divergence: f64, fresh: &Self) -> Self {
        let blend = |own: &[Lanes], fresh: &[Lanes]| {
            own.iter().zip(fresh).map(|(&a, &b)| a * (1.0 - divergence) + b * divergence).collect()
        };
        Self { rows: blend(&self.rows, &fresh.rows), damping: blend(&self.damping, &fresh.damping) }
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

    fn finish(mut rows: Vec<Lanes>, mut gains: Vec<Lanes>, peaks: &Peaks) -> Self {
        for (gain, block) in gains.iter_mut().zip(&peaks.blocks) {
            let damping = (rows[block.rows.start] + 1e-6) / (*gain + 1e-6);
            *gain = damping.at_least(0.05).min(Lanes::splat(20.0));
        }
        rows.iter_mut().for_each(|row| *row = row.at_least(LEAST_CHANCE));
        Self { rows, damping: gains }
    }
}

/// The log of the product over all loci of a value for each block.
#[inline(always)]
pub fn ln_product(values: impl Iterator<Item = Lanes>, peaks: &Peaks) -> f64 {
    let mut product = Product::ONE;
    values.zip(&peaks.blocks).for_each(|(value, block)| product.times(value, block.used));
    product.ln()
}
