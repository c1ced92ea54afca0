//! First guesses at a sample, read straight off its peaks.

use super::mixture::{Mixture, Part, Source};
use super::Search;
use crate::joint::likelihood::lanes::Lanes;
use crate::joint::likelihood::prior::ln_product;
use crate::order::Order;

impl Search<'_> {
    /// For each row, the chance that its allele is true, going by its size alone.
    pub(super) fn credible_rows(&self) -> Vec<Lanes> {
        let mut rows = vec![Lanes::ZERO; self.peaks.rows.len()];
        for (site, block, lane) in self.peaks.lanes() {
            let rows = &mut rows[self.peaks.blocks[block].rows.start + 1..];
            for (row, peak) in rows.iter_mut().zip(self.peaks.laid(site)) {
                row[lane] = 1.0 - peak.suspicion;
            }
        }
        rows
    }

    /// The shortlist's strains outside `mixture`, the most promising first: those whose alleles the
    /// sample shows, and above all the `open` ones that nothing explains yet. Each comes with a log
    /// ratio against a new strain.
    pub(super) fn promising(&self, mixture: &Mixture, open: &[Lanes]) -> Vec<(f64, usize)> {
        let mut values = vec![Lanes::splat(0.1); open.len()];
        for row in self.peaks.blocks.iter().flat_map(|block| block.rows.clone().skip(1)) {
            values[row] = self.peaks.rows[row].present + open[row] * 4.0;
        }
        let ln_mean = |source| {
            let chance = self.shortlist.chance(source, mixture.moi());
            chance.ln()
                + ln_product(self.shortlist.prior(source).means(&values, self.peaks), self.peaks)
        };
        let new = ln_mean(Source::New);
        let places =
            (0..self.shortlist.candidates.len()).filter(|&c| !mixture.holds(Source::Shared(c)));
        let mut ranked: Vec<_> = places.map(|c| (ln_mean(Source::Shared(c)) - new, c)).collect();
        ranked.sort_falling(|item| item.0);
        ranked
    }

    /// Shortlisted strains that cover the peaks, picked greedily but for a `skip` of the first few,
    /// and new ones for what they leave.
    pub(super) fn cover(&self, mut skip: usize) -> Mixture {
        let mut mixture = Mixture { parts: Vec::new(), noise: self.model.assay.typical() };
        let mut open = self.credible_rows();
        while mixture.moi() < self.model.max_moi {
            let covers = |&(_, place): &(f64, usize)| {
                let means = self.shortlist.candidates[place].prior.means(&open, self.peaks);
                means.zip(&self.peaks.blocks).map(|(mean, b)| (mean * b.used).sum()).sum::<f64>()
                    > 0.7
            };
            let ranked = self.promising(&mixture, &open).into_iter();
            let Some((_, place)) = ranked
                .take_while(|&(gain, _)| gain > 0.0)
                .filter(covers)
                .nth(std::mem::take(&mut skip))
            else {
                break;
            };
            let prior = &self.shortlist.candidates[place].prior;
            mixture.parts.push(Part::new(Source::Shared(place), self.ceiling(place)));
            open.iter_mut()
                .zip(&prior.rows)
                .for_each(|(open, &p)| *open = *open * (1.0 - p).at_least(0.0));
        }
        self.complete(mixture, &open, 0)
    }

    /// New strains alone, with the proportions of the `nth` richest locus.
    pub(super) fn all_new(&self, nth: usize) -> Mixture {
        let mixture = Mixture { parts: Vec::new(), noise: self.model.assay.typical() };
        self.complete(mixture, &self.credible_rows(), nth)
    }

    /// Adds a new strain for each `open` peak of the locus that has the `nth` most.
    fn complete(&self, mut mixture: Mixture, open: &[Lanes], nth: usize) -> Mixture {
        let mut loci: Vec<Vec<f64>> = (self.peaks.lanes())
            .map(|(site, block, lane)| {
                let peaks = self.peaks.seen(open, site, block, lane);
                peaks.filter(|&(_, open)| open > 0.5).map(|(peak, _)| peak.corrected).collect()
            })
            .collect();
        loci.sort_falling(|peaks| peaks.len() as f64);
        // In a long panel, the very richest loci owe it to false alleles.
        let peaks = &loci[(nth + loci.len() / 20) % loci.len()];
        let parts = peaks.iter().map(|&proportion| Part::new(Source::New, proportion));
        mixture.parts.extend(parts.take(self.model.max_moi - mixture.moi()));
        if mixture.parts.is_empty() {
            mixture.parts.push(Part::new(Source::New, 1.0));
        }
        mixture.normalise();
        mixture
    }

    /// About the most that a shortlisted strain can be: the lower quartile of its alleles' peaks.
    pub(super) fn ceiling(&self, place: usize) -> f64 {
        let prior = &self.shortlist.candidates[place].prior;
        let mut sizes = Vec::with_capacity(self.peaks.sites.len());
        for (site, block, lane) in self.peaks.lanes() {
            let own =
                self.peaks.seen(&prior.rows, site, block, lane).filter(|&(_, chance)| chance > 0.6);
            sizes.extend(own.map(|(peak, _)| peak.corrected));
        }
        let quartile = sizes.len() / 4;
        if sizes.is_empty() {
            return 0.1;
        }
        *sizes.select_nth_unstable_by(quartile, f64::total_cmp).1
    }
}
