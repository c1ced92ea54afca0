//! Spells out a set of strains: its likeliest haplotypes, with their probabilities.

use std::cmp::Ordering;

use crate::ids::{AlleleId, LocusId};
use crate::joint::likelihood::detail::Detail;
use crate::joint::likelihood::partition::subsets_of;
use crate::joint::likelihood::Workspace;
use crate::joint::population::process::{CROSS_NOVELTY, DIVERGENCES};
use crate::joint::search::mixture::{Mixture, Source};
use crate::joint::search::Search;
use crate::joint::MAX_MOI;

/// Alleles and ways less likely than this are not kept.
const LEAST: f64 = 1e-3;

/// An allele for each strain at one locus, and the chance of that.
type Way = (f64, [AlleleId; MAX_MOI]);

/// A strain's likely alleles at one locus, the likeliest first.
pub type Chances = Vec<(AlleleId, f64)>;

/// The posterior of a set's alleles.
pub struct Spelling {
    /// For each locus of the panel, the likeliest ways, the best first.
    ways: Vec<Vec<Way>>,
    /// For each strain, each locus's chances.
    pub chances: Vec<Vec<Chances>>,
}

fn falling<T>(a: &(f64, T), b: &(f64, T)) -> Ordering {
    b.0.total_cmp(&a.0)
}

/// Keeps the `most` likeliest, and of those only the ones that come near the best.
fn prune<T>(items: &mut Vec<(f64, T)>, most: usize) {
    items.sort_by(falling);
    let least = items.first().map_or(0.0, |best| best.0 * LEAST);
    items.truncate(items.partition_point(|item| item.0 >= least).min(most));
}

impl Spelling {
    /// Keeps up to `most` ways at each locus. `doubts` is [`crate::joint::odd_loci::doubts`].
    pub fn new(
        search: &mut Search,
        mixture: &Mixture,
        detail: &Detail,
        doubts: &[f64],
        most: usize,
    ) -> Self {
        let (peaks, panel, moi) = (search.peaks, search.setting.panel, mixture.moi());
        // For each locus, the likeliest ways to deal the strains among its rows. Row 0, the unseen
        // alleles, holds them all at a locus that was not read.
        let mut deals = vec![vec![(1.0, [0u8; MAX_MOI])]; panel.n_loci()];
        let mut lanes = vec![None; panel.n_loci()];
        search.with_likelihood(mixture, |likelihood, subsets| {
            let mut scales = Default::default();
            for (site, block, lane) in peaks.lanes() {
                if lane == 0 {
                    scales = likelihood.fill(block, &subsets, mixture.noise).0;
                }
                let scales = scales.map(|scale| scale[lane]);
                deals[site.locus.index()] =
                    deal(likelihood.work, scales, lane, site.laid, moi, most.max(4));
                lanes[site.locus.index()] = Some((site, block, lane));
            }
        });
        let mut spelling =
            Self { ways: Vec::with_capacity(panel.n_loci()), chances: vec![Vec::new(); moi] };
        for ((locus, deals), lane) in panel.loci().zip(deals).zip(lanes) {
            let first = panel.slots(locus).start;
            let laid = lane.map_or(&[][..], |(site, _, _)| peaks.laid(site));
            let seen: Vec<AlleleId> =
                laid.iter().map(|peak| AlleleId::new(peak.slot - first)).collect();
            let chance = |strain: usize, row: usize| {
                lane.map_or(1.0, |(_, b, lane)| {
                    detail.alleles[strain][peaks.blocks[b].rows.start + row][lane]
                })
            };
            let mut unseen = vec![Chances::new(); moi];
            for (strain, unseen) in unseen.iter_mut().enumerate() {
                if chance(strain, 0) > LEAST || deals.iter().any(|(_, rows)| rows[strain] == 0) {
                    *unseen = unseen_alleles(search, mixture, strain, locus, &seen);
                }
                let hidden = unseen.iter().map(|&(allele, p)| (p * chance(strain, 0), allele));
                let shown =
                    seen.iter().enumerate().map(|(row, &allele)| (chance(strain, row + 1), allele));
                let mut all: Vec<_> = shown.chain(hidden).collect();
                prune(&mut all, usize::MAX);
                spelling.chances[strain]
                    .push(all.into_iter().map(|(p, allele)| (allele, p.min(1.0))).collect());
            }
            let mut ways = name_alleles(&deals, &seen, &unseen, most);
            for strain in (0..moi)
                .filter(|&strain| search.shortlist.lacks(mixture.parts[strain].source, locus))
            {
                ways = settle(ways, strain, spelling.chances[strain][locus.index()][0].0);
            }
            for (strain, part) in mixture.parts.iter().enumerate().filter(|_| seen.len() > 1) {
                let trust =
                    1.0 - search.shortlist.strain(part.source).map_or(0.0, |id| doubts[id.index()]);
                ways.iter_mut().for_each(|way| way.0 *= trust);
                spelling.chances[strain][locus.index()]
                    .iter_mut()
                    .for_each(|allele| allele.1 *= trust);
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

/// The likeliest ways to deal the strains among one lane's rows: a beam search from the last row,
/// guided by the exact weight of all the ways to finish.
fn deal(
    work: &Workspace,
    scales: [f64; 2],
    lane: usize,
    rows: usize,
    moi: usize,
    most: usize,
) -> Vec<(f64, [u8; MAX_MOI])> {
    let partitions = [&work.sound, &work.outlier];
    // Rows past the lane's last hold no strain, and their factor for that is 1.
    let mut beam = vec![(1.0, (scales, (1usize << moi) - 1, [0u8; MAX_MOI]))];
    for row in (1..=rows).rev() {
        let mut next = Vec::new();
        for &(chance, (weights, left, dealt)) in &beam {
            for subset in subsets_of(left) {
                let weights = [0, 1].map(|i| weights[i] * partitions[i].factor(row, subset)[lane]);
                let finish =
                    |i: usize| weights[i] * partitions[i].weight_before(row, left ^ subset)[lane];
                let total = finish(0) + finish(1);
                if total > chance * LEAST / (1 << moi) as f64 {
                    let dealt = std::array::from_fn(|s| {
                        if subset >> s & 1 == 1 {
                            row as u8
                        } else {
                            dealt[s]
                        }
                    });
                    next.push((total, (weights, left ^ subset, dealt)));
                }
            }
        }
        prune(&mut next, most);
        if next.is_empty() {
            // The set cannot explain the locus at all, and its weight has underflowed.
            return vec![(f64::MIN_POSITIVE, [1; MAX_MOI])];
        }
        beam = next;
    }
    beam.into_iter().map(|(chance, (_, _, dealt))| (chance, dealt)).collect()
}

/// Turns rows into alleles, trying each likely one for a strain on the unseen row.
fn name_alleles(
    deals: &[(f64, [u8; MAX_MOI])],
    seen: &[AlleleId],
    unseen: &[Chances],
    most: usize,
) -> Vec<Way> {
    let mut all = Vec::with_capacity(deals.len());
    for (chance, rows) in deals {
        let alleles =
            rows.map(|row| row.checked_sub(1).map_or(AlleleId(0), |row| seen[usize::from(row)]));
        let mut ways = vec![(*chance, alleles)];
        for (strain, unseen) in unseen.iter().enumerate().filter(|&(strain, _)| rows[strain] == 0) {
            let with = |&(chance, mut alleles): &Way, &(allele, p): &(AlleleId, f64)| {
                alleles[strain] = allele;
                (chance * p, alleles)
            };
            ways = ways
                .iter()
                .flat_map(|way| unseen.iter().take(most).map(move |u| with(way, u)))
                .collect();
            prune(&mut ways, most);
        }
        all.extend(ways);
    }
    prune(&mut all, most);
    all
}

/// A strain that lacks a locus has no allele there to get right, so ways that differ only in that
/// are one.
fn settle(ways: Vec<Way>, strain: usize, allele: AlleleId) -> Vec<Way> {
    let mut merged: Vec<Way> = Vec::new();
    for (chance, mut alleles) in ways {
        alleles[strain] = allele;
        match merged.iter_mut().find(|way| way.1 == alleles) {
            Some(way) => way.0 += chance,
            None => merged.push((chance, alleles)),
        }
    }
    merged.sort_by(falling);
    merged
}

/// A strain's alleles, given that it has none of those `seen`. Imputation is just this.
fn unseen_alleles(
    search: &Search,
    mixture: &Mixture,
    strain: usize,
    locus: LocusId,
    seen: &[AlleleId],
) -> Chances {
    let mut chances = prior_chances(search, mixture, strain, locus);
    chances.iter_mut().for_each(|chance| *chance += 1e-30);
    if seen.len() < chances.len() {
        seen.iter().for_each(|allele| chances[allele.index()] = 0.0);
    }
    let total: f64 = chances.iter().sum();
    let mut likely: Vec<_> =
        chances.iter().enumerate().map(|(at, p)| (p / total, AlleleId::new(at))).collect();
    prune(&mut likely, 32);
    likely.into_iter().map(|(chance, allele)| (allele, chance)).collect()
}

fn prior_chances(search: &Search, mixture: &Mixture, strain: usize, locus: LocusId) -> Vec<f64> {
    let (panel, frequencies) = (search.setting.panel, &search.setting.frequencies);
    let fresh = &frequencies[panel.slots(locus)];
    let shared = |place: usize| {
        search.shortlist.candidates[place].profile.chances(locus, panel, frequencies)
    };
    let blend = |copied: &[f64], share: f64, other: &[f64]| -> Vec<f64> {
        copied
            .iter()
            .zip(other)
            .map(|(copied, other)| (1.0 - share) * copied + share * other)
            .collect()
    };
    let (parent, level) = match mixture.parts[strain].source {
        Source::New => return fresh.to_vec(),
        Source::Shared(place) => return shared(place),
        Source::Cross(a, b) => {
            return blend(&blend(&shared(a), 0.5, &shared(b)), CROSS_NOVELTY, fresh)
        }
        Source::Relative(place, level) => (shared(place), level),
        Source::Sibling(parent, level) => (prior_chances(search, mixture, parent, locus), level),
    };
    blend(&parent, DIVERGENCES[usize::from(level)], fresh)
}
