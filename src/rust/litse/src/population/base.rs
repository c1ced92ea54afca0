//! The chance that a new strain is spelt like one already seen.
//!
//! Over many loci it is nil. Over two or three, most new strains repeat a known haplotype, and
//! their share of the population belongs to its frequency.

use crate::solution::Haplotype;

/// What is added to the count of each allele, and of one more that was not seen.
const PSEUDOCOUNT: f64 = 0.5;

/// The chance of each haplotype when its alleles are drawn independently from those of all
/// `strains`, each a haplotype and its count.
pub fn base_chances(strains: &[(&Haplotype, f64)]) -> Vec<f64> {
    let mut chances = vec![1.0; strains.len()];
    let total: f64 = strains.iter().map(|&(_, count)| count).sum();
    let mut counts: Vec<f64> = Vec::new();
    for locus in 0..strains.first().map_or(0, |(haplotype, _)| haplotype.len()) {
        counts.clear();
        for &(haplotype, count) in strains {
            let allele = haplotype[locus].index();
            counts.resize(counts.len().max(allele + 1), 0.0);
            counts[allele] += count;
        }
        let alleles = 1 + counts.iter().filter(|&&count| count > 0.0).count();
        for (chance, (haplotype, _)) in chances.iter_mut().zip(strains) {
            let count = counts[haplotype[locus].index()];
            *chance *= (count + PSEUDOCOUNT) / (total + PSEUDOCOUNT * alleles as f64);
        }
    }
    chances
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::AlleleId;

    #[test]
    fn a_haplotype_s_chance_is_the_product_of_its_alleles_shares() {
        let [a, b] = [[0, 0], [0, 3]].map(|alleles| alleles.map(AlleleId).to_vec());
        let chances = base_chances(&[(&a, 3.0), (&b, 1.0)]);
        for (chance, second) in chances.into_iter().zip([3.5, 1.5]) {
            assert!((chance - 4.5 / 5.0 * second / 5.5).abs() < 1e-12);
        }
    }
}
