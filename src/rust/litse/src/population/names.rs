//! Finds the user's known strains among the haplotypes.

use std::collections::HashMap;

use crate::data::KnownStrain;
use crate::ids::StrainId;
use crate::solution::Haplotype;

/// For each known strain, the haplotype that takes its name: its own spelling, or the first of
/// `reported` that agrees with it outside its gaps. No haplotype takes two; the strain with
/// fewer gaps chooses first.
pub fn recognise(
    known: &[KnownStrain],
    haplotypes: &[Haplotype],
    reported: &[StrainId],
) -> Vec<Option<StrainId>> {
    if known.is_empty() {
        return Vec::new();
    }
    let mut unnamed: HashMap<&Haplotype, StrainId> =
        haplotypes.iter().zip((0..).map(StrainId)).collect();
    let mut turns: Vec<usize> = (0..known.len()).collect();
    turns.sort_by_cached_key(|&at| known[at].iter().filter(|allele| allele.is_none()).count());
    let mut found = vec![None; known.len()];
    for at in turns {
        found[at] = match known[at].iter().copied().collect::<Option<Haplotype>>() {
            Some(whole) => unnamed.remove(&whole),
            None => (reported.iter().map(|id| &haplotypes[id.index()]))
                .filter(|haplotype| agrees(&known[at], haplotype))
                .find_map(|haplotype| unnamed.remove(haplotype)),
        };
    }
    found
}

fn agrees(known: &KnownStrain, haplotype: &Haplotype) -> bool {
    known.iter().zip(haplotype).all(|(known, allele)| known.is_none() || known == &Some(*allele))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::AlleleId;

    #[test]
    fn gaps_match_the_commonest_haplotype_that_a_fuller_strain_leaves() {
        let haplotypes = [[0, 0], [0, 1], [0, 2]].map(|alleles| alleles.map(AlleleId).to_vec());
        let known = [[Some(0), None], [Some(0), Some(2)], [Some(1), None]];
        let known = known.map(|alleles| alleles.map(|allele| allele.map(AlleleId)).to_vec());
        let found = recognise(&known, &haplotypes, &[2, 1, 0].map(StrainId));
        assert_eq!(found, [Some(StrainId(1)), Some(StrainId(2)), None]);
    }
}
