//! The likeliest alleles of a set's strains at one locus.

use crate::ids::{AlleleId, LocusId};
use crate::joint::likelihood::detail::Detail;
use crate::joint::likelihood::partition::subsets_of;
use crate::joint::likelihood::peaks::Site;
use crate::joint::likelihood::Workspace;
use crate::joint::search::mixture::{Mixture, Source};
use crate::joint::search::Search;
use crate::joint::MAX_MOI;
use crate::order::Order;

/// Alleles and ways less likely than this are not kept.
const LEAST: f64 = 1e-3;

/// An allele for each strain at one locus, and the chance of that.
pub type Way = (f64, [AlleleId; MAX_MOI]);

/// A strain's likely alleles at one locus, the likeliest first.
pub type Chances = Vec<(AlleleId, f64)>;

/// Keeps the `most` likeliest, and of those only the ones that come near the best.
pub fn prune<T>(items: &mut Vec<(f64, T)>, most: usize) {
    items.sort_falling(|item| item.0);
    let least = items.first().map_or(0.0, |best| best.0 * LEAST);
    items.truncate(items.partition_point(|item| item.0 >= least).min(most));
}

/// A row for each strain, and the chance of that. Row 0 is the unseen alleles.
pub type Deal = (f64, [u8; MAX_MOI]);

/// One locus under a set of strains.
pub struct Locus<'a> {
    pub search: &'a Search<'a>,
    pub mixture: &'a Mixture,
    pub detail: &'a Detail,
    pub locus: LocusId,
    /// Its site, block and lane, if it was read.
    pub read: Option<(&'a Site, usize, usize)>,
}

impl Locus<'_> {
    /// Up to `most` ways, from the likeliest `deals`, and each strain's chances.
    pub fn spell(&self, deals: &[Deal], most: usize) -> (Vec<Way>, Vec<Chances>) {
        let Self { search, mixture, locus, .. } = *self;
        let first = search.model.panel.slots(locus).start;
        let laid = self.read.map_or(&[][..], |(site, _, _)| search.peaks.laid(site));
        let seen: Vec<AlleleId> =
            laid.iter().map(|peak| AlleleId::new(peak.slot - first)).collect();
        let unseen = |strain: usize| {
            let needed =
                self.chance(strain, 0) > LEAST || deals.iter().any(|(_, rows)| rows[strain] == 0);
            if needed {
                unseen_alleles(search, mixture, strain, locus, &seen)
            } else {
                Chances::new()
            }
        };
        let unseen: Vec<Chances> = (0..mixture.moi()).map(unseen).collect();
        let chances: Vec<Chances> =
            (0..mixture.moi()).map(|strain| self.chances(strain, &seen, &unseen[strain])).collect();
        let mut ways = name_alleles(deals, &seen, &unseen, most);
        for (strain, part) in mixture.parts.iter().enumerate() {
            if search.shortlist.lacks(part.source, locus) {
                ways = settle(ways, strain, chances[strain][0].0);
            }
        }
        (ways, chances)
    }

    /// The chance that a strain is on a row.
    fn chance(&self, strain: usize, row: usize) -> f64 {
        let Some((_, block, lane)) = self.read else { return 1.0 };
        self.detail.alleles(strain)[self.search.peaks.blocks[block].rows.start + row][lane]
    }

    fn chances(&self, strain: usize, seen: &[AlleleId], unseen: &Chances) -> Chances {
        let hidden = unseen.iter().map(|&(allele, p)| (p * self.chance(strain, 0), allele));
        let shown = seen.iter().zip(1..).map(|(&allele, row)| (self.chance(strain, row), allele));
        let mut all: Vec<_> = shown.chain(hidden).collect();
        prune(&mut all, usize::MAX);
        all.into_iter().map(|(chance, allele)| (allele, chance.min(1.0))).collect()
    }
}

/// The likeliest ways to deal the strains among one lane's rows: a beam search from the last row,
/// guided by the exact weight of all the ways to finish.
pub fn deal(
    work: &Workspace,
    scales: [f64; 2],
    lane: usize,
    rows: usize,
    moi: usize,
    most: usize,
) -> Vec<Deal> {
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
fn name_alleles(deals: &[Deal], seen: &[AlleleId], unseen: &[Chances], most: usize) -> Vec<Way> {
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
    merged.sort_falling(|item| item.0);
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
    let (panel, frequencies) = (search.model.panel, &search.model.frequencies);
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
    let source = mixture.parts[strain].source;
    let copied = match source {
        Source::New => return fresh.to_vec(),
        Source::Shared(place) | Source::Relative(place, _) => shared(place),
        Source::Cross(a, b) => blend(&shared(a), 0.5, &shared(b)),
        Source::Sibling(parent, _) => prior_chances(search, mixture, parent, locus),
    };
    blend(&copied, source.divergence(), fresh)
}
