//! A fitted population's strains, as new samples are to find them.

use std::collections::HashSet;

use super::{Carried, Population};
use crate::data::KnownStrain;
use crate::fit::Fit;
use crate::ids::StrainId;
use crate::joint::ReferenceStrain;

/// An allele at least this likely is part of what a strain's name means.
const SURE: f32 = 0.95;

impl Population {
    /// Each of `strains`, with the doubts of the sample that most surely holds it.
    pub fn reference_strains(&self, strains: &[StrainId]) -> Vec<ReferenceStrain> {
        let mut found: Vec<(f64, Option<&Carried>)> = vec![(0.0, None); self.haplotypes.len()];
        for one in self.samples.iter().flatten() {
            let (count, surest) = &mut found[one.strain.index()];
            *count += one.probability * one.identity;
            if surest.map_or(true, |surest| one.probability > surest.probability) {
                *surest = Some(one);
            }
        }
        let describe = |id: &StrainId| {
            let (count, surest) = found[id.index()];
            let doubts = surest.map_or(Vec::new(), |one| one.doubts.clone());
            ReferenceStrain { haplotype: self.haplotypes[id.index()].clone(), doubts, count }
        };
        strains.iter().map(describe).collect()
    }
}

/// The alleles by which each of `strains` is known again in `fit`, a fit of new samples.
///
/// Those may settle a locus that was in doubt, and so spell a strain otherwise. Such loci are gaps,
/// unless the old spelling was found or too few loci would be left to know the strain by.
pub fn marks(strains: &[ReferenceStrain], fit: &Fit) -> Vec<KnownStrain> {
    let carriages = fit.samples.iter().flat_map(|sample| &sample.carriages);
    let found: HashSet<_> =
        carriages.filter(|one| one.probability > 0.5).map(|one| &one.haplotype).collect();
    let mark = |strain: &ReferenceStrain| {
        let whole: KnownStrain = strain.haplotype.iter().copied().map(Some).collect();
        let mut sure = whole.clone();
        for doubts in strain.doubts.chunk_by(|a, b| a.locus == b.locus) {
            if doubts.iter().all(|doubt| doubt.probability < SURE) {
                sure[doubts[0].locus.index()] = None;
            }
        }
        let too_few = 2 * sure.iter().flatten().count() <= sure.len();
        if too_few || found.contains(&strain.haplotype) {
            whole
        } else {
            sure
        }
    };
    strains.iter().map(mark).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::AlleleChance;
    use crate::ids::{AlleleId, LocusId};

    #[test]
    fn a_strain_has_its_expected_count_and_its_surest_carrier_s_doubts() {
        let mut population = Population::of(&[vec![(0, 0.25)], vec![(0, 0.75), (1, 1.0)]], None);
        population.haplotypes = vec![vec![AlleleId(0)], vec![AlleleId(1)]];
        let doubts =
            vec![AlleleChance { locus: LocusId(0), allele: AlleleId(0), probability: 0.6 }];
        population.samples[1][0].doubts.clone_from(&doubts);
        let expected = ReferenceStrain { haplotype: vec![AlleleId(0)], doubts, count: 1.0 };
        assert_eq!(population.reference_strains(&[StrainId(0)]), [expected]);
    }
}
