//! The haplotypes nearest to one with gaps (Algorithm 4, lines 3 and 6).
//!
//! A sample's solutions mostly respell the same few strains. So haplotypes are grouped in families,
//! and one comparison of two families rules out all their pairs.

use std::cmp::Reverse;

use super::candidates::Candidates;
use super::tree::GAP;
use crate::haplotypes::Haplotypes;
use crate::ids::{AlleleId, StrainId};

/// The haplotypes that first appear as the same strain, by size, of one sample at one MOI. They
/// have the same gaps.
pub struct Family {
    pub members: Vec<StrainId>,
    /// The loci that were not read, in rising order.
    pub gaps: Vec<usize>,
    /// At each locus, a bit for each allele that a member has. Alleles may share a bit.
    sketch: Vec<u16>,
}

impl Family {
    fn new(members: Vec<StrainId>, haplotypes: &Haplotypes) -> Self {
        let first = &haplotypes[members[0].index()];
        let gaps = (0..first.len()).filter(|&locus| first[locus] == GAP).collect();
        let mut sketch = vec![0; first.len()];
        for member in &members {
            let alleles = sketch.iter_mut().zip(&haplotypes[member.index()]);
            alleles.for_each(|(bits, &allele)| *bits |= bit(allele));
        }
        Self { members, gaps, sketch }
    }

    pub fn has(&self, locus: usize) -> bool {
        self.sketch[locus] != 0
    }

    /// No member shares more alleles than this with a haplotype of that sketch.
    fn most_shared(&self, sketch: &[u16]) -> usize {
        count_pairs(&self.sketch, sketch, |a, b| a & b != 0)
    }
}

fn bit(allele: AlleleId) -> u16 {
    u16::from(allele != GAP) << (allele.0 % 16)
}

/// Counts in 16 bits, so that the compiler takes eight loci at a time.
#[inline]
fn count_pairs<T: Copy>(a: &[T], b: &[T], test: impl Fn(T, T) -> bool) -> usize {
    let count =
        |(a, b): (&[T], &[T])| a.iter().zip(b).map(|(&a, &b)| u16::from(test(a, b))).sum::<u16>();
    a.chunks(1 << 15).zip(b.chunks(1 << 15)).map(count).map(usize::from).sum()
}

/// Puts each haplotype in one family.
pub fn families(candidates: &Candidates) -> Vec<Family> {
    let mut placed = vec![false; candidates.haplotypes.len()];
    let mut families = Vec::new();
    for tree in
        candidates.samples.iter().flat_map(|leaves| leaves.chunk_by(|a, b| a.moi() == b.moi()))
    {
        for place in 0..tree[0].moi() {
            let strains = tree.iter().map(|leaf| leaf.strains[place]);
            let members: Vec<_> = strains
                .filter(|strain| !std::mem::replace(&mut placed[strain.index()], true))
                .collect();
            if !members.is_empty() {
                families.push(Family::new(members, &candidates.haplotypes));
            }
        }
    }
    families
}

/// For each member of `family`, the members of `donors` that share the most alleles with it.
pub fn nearest(family: &Family, donors: &[&Family], haplotypes: &Haplotypes) -> Vec<Vec<StrainId>> {
    let mut donors: Vec<_> =
        donors.iter().map(|&donor| (donor.most_shared(&family.sketch), donor)).collect();
    donors.sort_by_key(|&(bound, _)| Reverse(bound));
    let nearest_to = |member: &StrainId| {
        let haplotype = &haplotypes[member.index()];
        let sketch: Vec<_> = haplotype.iter().copied().map(bit).collect();
        let (mut most, mut nearest) = (0, Vec::new());
        for &(bound, donor) in &donors {
            if bound < most {
                break;
            }
            if donor.most_shared(&sketch) < most {
                continue;
            }
            for &other in &donor.members {
                let shared = count_pairs(haplotype, &haplotypes[other.index()], |a, b| {
                    (a == b) & (a != GAP)
                });
                if shared > most {
                    most = shared;
                    nearest.clear();
                }
                if shared == most {
                    nearest.push(other);
                }
            }
        }
        nearest
    };
    family.members.iter().map(nearest_to).collect()
}
