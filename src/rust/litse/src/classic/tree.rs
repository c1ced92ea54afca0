//! A finished search: its levels, and the solutions at its leaves.

use std::collections::HashSet;

use super::beam::TIE;
use super::column::{Column, Shares, MAX_MOI};
use super::search::Search;
use crate::data::Reading;
use crate::ids::{AlleleId, LocusId};
use crate::order::Order;
use crate::solution::{Solution, Strain};

/// Stands in a haplotype for the allele of a locus that was not read.
pub const GAP: AlleleId = AlleleId(u16::MAX);

/// A partial solution: its parent's, and one more column.
#[derive(Debug, Clone, Copy)]
pub struct Node {
    /// Its place in the level above.
    pub parent: u32,
    pub(super) column: Column,
    /// The sum of squares over the loci filled so far.
    pub(super) squares: f64,
    /// Its place in the tree's table of proportions.
    pub(super) proportions: u32,
}

/// The nodes that fill one locus.
#[derive(Debug, Clone)]
pub struct Level {
    pub locus: LocusId,
    /// The number of alleles seen there.
    pub n_alleles: usize,
    /// The number of nodes as the text counts them: every child of every chosen parent.
    pub size: u64,
    /// How many have children or, at the last level, are kept as leaves.
    pub chosen: usize,
    /// Whether the nodes' proportions were computed afresh.
    pub floating: bool,
    /// Those on record, by rising error. The chosen come first.
    pub nodes: Vec<Node>,
    alleles: [AlleleId; MAX_MOI],
    /// The sum of squares of the loci below, which are still blank (Example 2.23).
    blank: f64,
}

impl Level {
    pub(super) fn new(
        reading: &Reading,
        size: u64,
        chosen: usize,
        floating: bool,
        room: usize,
    ) -> Self {
        let (locus, n_alleles) = (reading.locus, reading.alleles.len());
        let mut alleles = [GAP; MAX_MOI];
        alleles[..n_alleles].copy_from_slice(reading.alleles);
        let nodes = Vec::with_capacity(room);
        Self { locus, n_alleles, size, chosen, floating, nodes, alleles, blank: 0.0 }
    }

    /// A node's rank by error, from 1. Ties share the lowest.
    pub fn rank(&self, node: &Node) -> usize {
        1 + self.nodes.partition_point(|other| other.squares < node.squares - TIE)
    }

    /// The allele that a node gives a strain.
    pub fn allele(&self, node: &Node, strain: usize) -> AlleleId {
        self.alleles[usize::from(node.column[strain])]
    }
}

/// One level of the path to a solution.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    /// The node's rank in its level, from 1.
    pub rank: usize,
    pub error: f64,
    /// The strains keep their order from step to step.
    pub proportions: Vec<f64>,
}

/// The search of one sample at one MOI. Its solutions are numbered from 0, by rising error.
#[derive(Debug, Clone)]
pub struct Tree {
    moi: usize,
    n_loci: usize,
    possible_alleles: f64,
    /// The sum of squares of the root, where every locus is blank.
    blank: f64,
    levels: Vec<Level>,
    proportions: Vec<Shares>,
    /// Their places in the last level.
    solutions: Vec<usize>,
}

impl Tree {
    pub(super) fn new(
        search: &Search,
        moi: usize,
        mut levels: Vec<Level>,
        proportions: Vec<Shares>,
    ) -> Self {
        let mut blank = 0.0;
        for (level, reading) in levels.iter_mut().zip(&search.readings).rev() {
            level.blank = blank;
            blank += reading.proportions.iter().map(|x| x * x).sum::<f64>();
        }
        let (n_loci, possible_alleles) = (search.n_loci, search.possible_alleles as f64);
        let mut tree = Self {
            moi,
            n_loci,
            possible_alleles,
            blank,
            levels,
            proportions,
            solutions: Vec::new(),
        };
        tree.solutions = tree.valid_leaves(search.settings.min_proportion);
        tree
    }

    pub fn moi(&self) -> usize {
        self.moi
    }

    /// One for each locus that was read; the root has none.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The number of nodes as the text counts them, with the root.
    pub fn size(&self) -> f64 {
        1.0 + self.levels.iter().map(|level| level.size as f64).sum::<f64>()
    }

    /// The error (eq. 2.32) of the empty solution.
    pub fn root_error(&self) -> f64 {
        self.blank / self.possible_alleles
    }

    /// The error (eq. 2.32) of a node's partial solution.
    pub fn node_error(&self, level: &Level, node: &Node) -> f64 {
        (node.squares + level.blank) / self.possible_alleles
    }

    pub fn node_proportions(&self, node: &Node) -> &[f64] {
        &self.proportions[node.proportions as usize][..self.moi]
    }

    /// The number of distinct, valid solutions.
    pub fn n_solutions(&self) -> usize {
        self.solutions.len()
    }

    /// Each solution's place in the last level.
    pub fn solution_leaves(&self) -> &[usize] {
        &self.solutions
    }

    pub fn error(&self, solution: usize) -> f64 {
        self.leaf(solution).squares / self.possible_alleles
    }

    pub fn least_error(&self) -> Option<f64> {
        (!self.solutions.is_empty()).then(|| self.error(0))
    }

    /// Whether some solution's error is 0, but for rounding.
    pub(super) fn fits_exactly(&self) -> bool {
        !self.solutions.is_empty() && self.leaf(0).squares <= TIE
    }

    /// Spells a solution out, with [`GAP`] at the loci not read. It has no probability yet.
    pub fn solution(&self, solution: usize) -> Solution {
        let strain = |&proportion| Strain { haplotype: vec![GAP; self.n_loci], proportion };
        let mut strains: Vec<_> =
            self.node_proportions(self.leaf(solution)).iter().map(strain).collect();
        for (level, node) in self.ancestry(solution) {
            for (at, strain) in strains.iter_mut().enumerate() {
                strain.haplotype[level.locus.index()] = level.allele(node, at);
            }
        }
        strains.sort_falling(|item| item.proportion);
        Solution { strains, probability: f64::NAN }
    }

    /// The nodes from the first level down to a solution (3.2.4.4.3).
    pub fn path(&self, solution: usize) -> Vec<Step> {
        let step = |(level, node): (&Level, &Node)| Step {
            rank: level.rank(node),
            error: self.node_error(level, node),
            proportions: self.node_proportions(node).to_vec(),
        };
        let mut path: Vec<_> = self.ancestry(solution).map(step).collect();
        path.reverse();
        path
    }

    fn leaf(&self, solution: usize) -> &Node {
        &self.levels[self.levels.len() - 1].nodes[self.solutions[solution]]
    }

    /// A solution's nodes, from its leaf upwards.
    fn ancestry(&self, solution: usize) -> impl Iterator<Item = (&Level, &Node)> {
        self.levels.iter().rev().scan(self.solutions[solution], |at, level| {
            let node = &level.nodes[*at];
            *at = node.parent as usize;
            Some((level, node))
        })
    }

    /// The leaves whose strains are distinct and large enough (2.7.2.4.4). Of leaves that list the
    /// same haplotypes in another order, the best stands for all.
    fn valid_leaves(&self, min_proportion: f64) -> Vec<usize> {
        let last = &self.levels[self.levels.len() - 1];
        let mut seen = HashSet::new();
        let mut is_new = |mut names: [u32; MAX_MOI]| {
            let strains = &mut names[..self.moi];
            strains.sort_unstable();
            strains.windows(2).all(|pair| pair[0] != pair[1]) && seen.insert(names)
        };
        let large = |node| self.node_proportions(node).iter().all(|&share| share >= min_proportion);
        let leaves = self.name_haplotypes().into_iter().zip(&last.nodes).enumerate();
        leaves
            .filter(|&(_, (names, node))| large(node) && is_new(names))
            .map(|(at, _)| at)
            .collect()
    }

    /// For each leaf, a number for each strain: equal haplotypes get equal numbers.
    fn name_haplotypes(&self) -> Vec<[u32; MAX_MOI]> {
        let (mut above, mut n_names) = (vec![[0; MAX_MOI]], 1);
        let mut renamed = Vec::new();
        for level in &self.levels {
            renamed.clear();
            renamed.resize(n_names * level.n_alleles, None);
            n_names = 0;
            let name_node = |node: &Node| {
                let mut names = above[node.parent as usize];
                for (name, &allele) in names[..self.moi].iter_mut().zip(&node.column) {
                    let slot = &mut renamed[*name as usize * level.n_alleles + usize::from(allele)];
                    *name = *slot.get_or_insert_with(|| {
                        n_names += 1;
                        n_names as u32 - 1
                    });
                }
                names
            };
            above = level.nodes[..level.chosen].iter().map(name_node).collect();
        }
        above
    }
}
