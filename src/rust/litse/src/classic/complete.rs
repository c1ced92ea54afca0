//! Solution set completion: missing loci from the nearest haplotypes (Algorithm 4).

use std::cmp::Reverse;

use indexmap::IndexMap;
use monitor::{Monitor, Stopped};
use rayon::prelude::*;

use super::candidates::{Candidates, Leaf};
use super::donors::{families, nearest, Family};
use super::tree::GAP;
use crate::haplotypes::{intern, Haplotypes};
use crate::ids::{AlleleId, StrainId};
use crate::solution::Haplotype;

/// The most solutions that one leaf is split into.
pub const MAX_SPLIT: usize = 64;

/// Splitting takes no sample past this many solutions.
const MAX_SOLUTIONS: usize = 4096;

/// The most families that one is compared with: those of some thousands of samples. This keeps the
/// cost linear in larger studies.
const MAX_DONORS: usize = 10_000;

/// Alleles for a haplotype's gaps, in the order of the panel.
type Filling = Vec<AlleleId>;

/// Fills every gap, splitting a leaf into at most `max_split` solutions where donors tie.
pub fn complete(
    candidates: Candidates,
    max_split: usize,
    monitor: &Monitor,
) -> Result<Candidates, Stopped> {
    let partial = &candidates.haplotypes;
    if !partial.iter().any(|haplotype| haplotype.contains(&GAP)) {
        return Ok(candidates);
    }
    let families = families(&candidates);
    monitor.begin("Filling in missing loci", families.len());
    let fill = |family| {
        monitor.advance(1)?;
        fillings(family, &families, partial, max_split, monitor)
    };
    let found: Vec<_> = families.par_iter().map(fill).collect::<Result<_, _>>()?;
    let mut fillings = vec![Vec::new(); partial.len()];
    for (member, own) in
        families.iter().flat_map(|family| &family.members).zip(found.into_iter().flatten())
    {
        fillings[member.index()] = own;
    }

    let mut haplotypes = Haplotypes::default();
    let mut samples = candidates.samples;
    for leaves in &mut samples {
        monitor.check()?;
        let most = (MAX_SOLUTIONS / leaves.len().max(1)).clamp(1, max_split);
        for leaf in leaves {
            split(leaf, &fillings, most, |strain, filling| {
                intern(&mut haplotypes, filled(&partial[strain.index()], filling))
            });
        }
    }
    Ok(Candidates { haplotypes, samples })
}

/// For each member of a family, up to `most` ways to fill its gaps, the commonest first.
///
/// Donors must have all the gaps' loci. If none has, the gaps are filled in rounds, each as many as
/// one donor has. A locus that nobody has gets the panel's first allele.
fn fillings(
    family: &Family,
    families: &[Family],
    haplotypes: &Haplotypes,
    most: usize,
    monitor: &Monitor,
) -> Result<Vec<Vec<Filling>>, Stopped> {
    let gaps = &family.gaps;
    let mut fillings = vec![vec![vec![AlleleId(0); gaps.len()]]; family.members.len()];
    let mut open: Vec<usize> = (0..gaps.len()).collect();
    while !open.is_empty() {
        monitor.check()?;
        let lacking = |donor: &&Family| open.iter().filter(|&&gap| !donor.has(gaps[gap])).count();
        let has_all =
            |donor: &&Family, these: &[usize]| these.iter().all(|&gap| donor.has(gaps[gap]));
        let fullest = families.iter().find(|donor| has_all(donor, &open));
        let fullest = fullest.or_else(|| families.iter().min_by_key(lacking)).unwrap_or(family);
        let round: Vec<usize>;
        (round, open) = open.iter().partition(|&&gap| fullest.has(gaps[gap]));
        if round.is_empty() {
            break;
        }
        let donors: Vec<_> =
            families.iter().filter(|donor| has_all(donor, &round)).take(MAX_DONORS).collect();
        for (own, nearest) in fillings.iter_mut().zip(nearest(family, &donors, haplotypes)) {
            let offer = |donor: StrainId| {
                round.iter().map(|&gap| haplotypes[donor.index()][gaps[gap]]).collect()
            };
            let offers = commonest_first(nearest.into_iter().map(offer));
            let merge = |(filling, offer): (&Filling, &Filling)| {
                let mut filling = filling.clone();
                round.iter().zip(offer).for_each(|(&gap, &allele)| filling[gap] = allele);
                filling
            };
            let pairs =
                own.iter().flat_map(|filling| offers.iter().map(move |offer| (filling, offer)));
            *own = pairs.take(most).map(merge).collect();
        }
    }
    Ok(fillings)
}

fn commonest_first(offers: impl Iterator<Item = Filling>) -> Vec<Filling> {
    let mut counts = IndexMap::<_, usize>::new();
    offers.for_each(|offer| *counts.entry(offer).or_default() += 1);
    counts.sort_by(|a, &m, b, &n| (Reverse(m), a).cmp(&(Reverse(n), b)));
    counts.into_keys().collect()
}

fn filled(haplotype: &Haplotype, filling: &Filling) -> Haplotype {
    let mut haplotype = haplotype.clone();
    let gaps = haplotype.iter_mut().filter(|allele| **allele == GAP);
    gaps.zip(filling).for_each(|(gap, &allele)| *gap = allele);
    haplotype
}

/// Turns a leaf into the Cartesian product of its strains' fillings. While that has more than `most`
/// solutions, the strain with the most fillings loses its rarest.
fn split(
    leaf: &mut Leaf,
    fillings: &[Vec<Filling>],
    most: usize,
    mut name: impl FnMut(StrainId, &Filling) -> StrainId,
) {
    let mut counts: Vec<_> =
        leaf.strains.iter().map(|strain| fillings[strain.index()].len()).collect();
    let product =
        |counts: &[usize]| counts.iter().fold(1, |product: usize, &n| product.saturating_mul(n));
    while product(&counts) > most {
        counts.iter_mut().max().into_iter().for_each(|largest| *largest -= 1);
    }
    let options = |(&strain, &count): (&StrainId, &usize)| -> Vec<_> {
        fillings[strain.index()][..count].iter().map(|filling| name(strain, filling)).collect()
    };
    let options: Vec<_> = leaf.strains.iter().zip(&counts).map(options).collect();
    leaf.strains.clear();
    for mut digits in 0..product(&counts) {
        for options in &options {
            leaf.strains.push(options[digits % options.len()]);
            digits /= options.len();
        }
    }
}
