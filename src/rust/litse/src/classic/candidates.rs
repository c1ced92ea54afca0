//! Every sample's proposed solutions, over one table of haplotypes.

use indexmap::IndexSet;

use super::tree::Tree;
use crate::ids::StrainId;
use crate::solution::Haplotype;

/// Distinct haplotypes; a [`StrainId`] is a place in the table.
pub type Haplotypes = IndexSet<Haplotype>;

pub fn intern(haplotypes: &mut Haplotypes, haplotype: Haplotype) -> StrainId {
    StrainId::new(haplotypes.insert_full(haplotype).0)
}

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
    /// The candidates of one sample: up to `most` solutions from each of its trees.
    pub fn from_trees<'t>(trees: impl IntoIterator<Item = &'t Tree>, most: usize) -> Self {
        let mut haplotypes = Haplotypes::default();
        let mut leaves = Vec::new();
        for tree in trees {
            for at in 0..tree.n_solutions().min(most) {
                let strains = tree.solution(at).strains.into_iter();
                let (proportions, strains) = strains
                    .map(|strain| (strain.proportion, intern(&mut haplotypes, strain.haplotype)))
                    .unzip();
                leaves.push(Leaf { proportions, strains });
            }
        }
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
