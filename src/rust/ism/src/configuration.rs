//! An ancestral state of the data, and the events that lead further back (section 3).

use crate::GeneTree;

/// What is left of one branch of the gene tree.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Remnant {
    pub parent: usize,
    /// Mutations not yet removed. With none, a branch other than the root is gone.
    pub stem: u32,
    /// Lineages of exactly this type.
    pub count: u32,
    /// Lineages of this type or descended from it.
    pub below: u32,
}

impl Remnant {
    /// Whether two of its lineages can coalesce, or its only one can lose a private mutation.
    pub fn can_move(&self) -> bool {
        self.count > 1 || (self.below == 1 && self.stem > 0)
    }
}

/// The root comes first, and every other branch after its parent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Configuration {
    pub branches: Vec<Remnant>,
}

impl Configuration {
    pub fn new(tree: &GeneTree) -> Self {
        let remnants = tree.branches.iter().map(|branch| Remnant {
            parent: branch.parent,
            stem: branch.sites.len() as u32,
            count: branch.count,
            below: branch.count,
        });
        let mut branches: Vec<_> = remnants.collect();
        for index in (1..branches.len()).rev() {
            let Remnant { parent, below, .. } = branches[index];
            branches[parent].below += below;
        }
        Self { branches }
    }

    pub fn lineages(&self) -> u32 {
        self.branches[0].below
    }

    /// The branches that the latest event can have struck.
    pub fn movable(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.branches.len()).filter(|&index| self.branches[index].can_move())
    }

    /// Undoes the latest event on a movable branch. Gives its factor in (1) or (2): `n_j - 1` for a
    /// coalescence, and `n_i + 1` for a mutation.
    pub fn undo(&mut self, mut index: usize) -> u32 {
        let branch = &mut self.branches[index];
        if branch.count > 1 {
            branch.count -= 1;
            let factor = branch.count;
            while index > 0 {
                self.branches[index].below -= 1;
                index = self.branches[index].parent;
            }
            self.branches[0].below -= 1;
            return factor;
        }
        branch.stem -= 1;
        if branch.stem > 0 {
            return 1;
        }
        (branch.count, branch.below) = (0, 0);
        let parent = branch.parent;
        self.branches[parent].count += 1;
        self.branches[parent].count
    }
}
