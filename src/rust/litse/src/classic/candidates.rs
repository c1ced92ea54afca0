//! Every sample's proposed solutions, over one table of haplotypes.

use crate::haplotypes::{intern, Haplotypes};
use crate::ids::StrainId;
use crate::solution::Solution;

/// A leaf of a search, and the solutions that it stands for.
#[derive(Debug, Clone, PartialEq)]
pub struct Leaf {
    /// The largest first.
    pub proportions: Vec<f64>,
    /// One solution's strains after another's. There is one solution, unless completion has found
    /// several ways to fill the leaf's gaps.
    pub strains: Vec<StrainId>,
}

impl Leaf {
    pub fn moi(&self) -> usize {
        self.proportions.len()
    }

    pub fn solutions(&self) -> std::slice::ChunksExact<'_, StrainId> {
        self.strains.chunks_exact(self.moi())
    }
}

/// The text's `propSols`.
#[derive(Debug, Clone, Default)]
pub struct Candidates {
    pub haplotypes: Haplotypes,
    /// Each sample's leaves: by MOI, then by rising error.
    pub samples: Vec<Vec<Leaf>>,
}

impl Candidates {
    pub fn of_sample(solutions: impl IntoIterator<Item = Solution>) -> Self {
        let mut haplotypes = Haplotypes::default();
        let leaf = |Solution { strains, .. }| Leaf {
            proportions: strains.iter().map(|strain| strain.proportion).collect(),
            strains: strains
                .into_iter()
                .map(|strain| intern(&mut haplotypes, strain.haplotype))
                .collect(),
        };
        let leaves = solutions.into_iter().map(leaf).collect();
        Self { haplotypes, samples: vec![leaves] }
    }

    /// Adds other samples after these.
    pub fn append(&mut self, mut other: Self) {
        let renamed: Vec<_> = other
            .haplotypes
            .into_iter()
            .map(|haplotype| intern(&mut self.haplotypes, haplotype))
            .collect();
        for strain in other.samples.iter_mut().flatten().flat_map(|leaf| &mut leaf.strains) {
            *strain = renamed[strain.index()];
        }
        self.samples.append(&mut other.samples);
    }
}
