//! Spells out a set of strains: its likeliest haplotypes, with their probabilities.

use super::ways::{deal, prune, Chances, Locus, Way};
use crate::ids::AlleleId;
use crate::joint::likelihood::detail::Detail;
use crate::joint::search::mixture::{Mixture, Part};
use crate::joint::search::Search;
use crate::joint::MAX_MOI;

/// The posterior of a set's alleles.
pub struct Spelling {
    /// For each locus of the panel, the likeliest ways, the best first.
    ways: Vec<Vec<Way>>,
    /// For each strain, each locus's chances.
    pub chances: Vec<Vec<Chances>>,
}

impl Spelling {
    /// Keeps up to `most` ways at each locus. `misleads` is [`crate::joint::odd_loci::misleads`].
    pub fn new(
        search: &mut Search,
        mixture: &Mixture,
        detail: &Detail,
        misleads: &[f64],
        most: usize,
    ) -> Self {
        let (peaks, panel, moi) = (search.peaks, search.model.panel, mixture.moi());
        // At a locus that was not read, every strain is on an unseen allele.
        let mut loci = vec![(None, vec![(1.0, [0; MAX_MOI])]); panel.n_loci()];
        search.with_likelihood(mixture, |likelihood, subsets| {
            let mut scales = Default::default();
            for (site, block, lane) in peaks.lanes() {
                if lane == 0 {
                    scales = likelihood.fill(block, &subsets, mixture.noise).0;
                }
                let scales = scales.map(|scale| scale[lane]);
                let deals = deal(likelihood.work, scales, lane, site.laid, moi, most.max(4));
                loci[site.locus.index()] = (Some((site, block, lane)), deals);
            }
        });
        let trust = |part: &Part| {
            1.0 - search.shortlist.strain(part.source).map_or(0.0, |id| misleads[id.index()])
        };
        let mut spelling =
            Self { ways: Vec::with_capacity(panel.n_loci()), chances: vec![Vec::new(); moi] };
        for (locus, (read, deals)) in panel.loci().zip(loci) {
            let (mut ways, chances) =
                Locus { search, mixture, detail, locus, read }.spell(&deals, most);
            let mixed = read.is_some_and(|(site, _, _)| site.laid > 1);
            for (strain, mut chances) in chances.into_iter().enumerate() {
                let trust = if mixed { trust(&mixture.parts[strain]) } else { 1.0 };
                ways.iter_mut().for_each(|way| way.0 *= trust);
                chances.iter_mut().for_each(|allele| allele.1 *= trust);
                spelling.chances[strain].push(chances);
            }
            spelling.ways.push(ways);
        }
        spelling
    }

    /// The `most` likeliest spellings of the whole set, each with its log probability and a
    /// haplotype for each strain. Loci are independent, so this is a k-best merge.
    pub fn best(&self, most: usize) -> Vec<(f64, Vec<Vec<AlleleId>>)> {
        let runner_up = |locus: usize| {
            self.ways[locus].get(1).map(|way| (way.0 / self.ways[locus][0].0, locus))
        };
        let mut doubtful: Vec<(f64, usize)> = (0..self.ways.len()).filter_map(runner_up).collect();
        prune(&mut doubtful, most - 1);
        // Each spelling is a list of departures from the best.
        let mut spellings = vec![(1.0, Vec::new())];
        for (_, locus) in doubtful {
            let ways = &self.ways[locus];
            let least = spellings.get(most - 1).map_or(0.0, |last: &(f64, _)| last.0);
            for from in 0..spellings.len() {
                for (way, (chance, _)) in ways.iter().enumerate().skip(1) {
                    let ratio = spellings[from].0 * chance / ways[0].0;
                    if ratio > least {
                        spellings.push((ratio, [&spellings[from].1[..], &[(locus, way)]].concat()));
                    }
                }
            }
            prune(&mut spellings, most);
        }
        let ln_best: f64 = self.ways.iter().map(|ways| ways[0].0.min(1.0).ln()).sum();
        let spell = |(ratio, departures): (f64, Vec<(usize, usize)>)| {
            let haplotype = |strain: usize| {
                let mut alleles: Vec<AlleleId> =
                    self.ways.iter().map(|ways| ways[0].1[strain]).collect();
                departures
                    .iter()
                    .for_each(|&(locus, way)| alleles[locus] = self.ways[locus][way].1[strain]);
                alleles
            };
            (ln_best + ratio.ln(), (0..self.chances.len()).map(haplotype).collect())
        };
        spellings.into_iter().map(spell).collect()
    }
}
