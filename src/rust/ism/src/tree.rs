//! The data as a rooted gene tree.

use std::cmp::Reverse;

use crate::{Error, Sites};

/// A type of sequence, seen or ancestral, and the mutations that lead to it from its parent.
#[derive(Debug, Clone, Default)]
pub(crate) struct Branch {
    pub parent: usize,
    /// The columns that mutate on the way. Only the root has none.
    pub sites: Vec<usize>,
    /// Sequences of exactly this type.
    pub count: u32,
    pub children: Vec<usize>,
}

/// Branch 0 is the root, and every other branch comes after its parent.
#[derive(Debug, Clone)]
pub struct GeneTree {
    pub(crate) branches: Vec<Branch>,
}

impl GeneTree {
    /// Builds the perfect phylogeny (Gusfield 1991). Sites that do not segregate are left out.
    pub fn new(sites: &Sites, counts: &[u32]) -> Result<Self, Error> {
        let total = counts.iter().try_fold(0_u32, |total, &count| total.checked_add(count));
        if counts.len() != sites.rows() || counts.contains(&0) || total.unwrap_or(0) < 2 {
            return Err(Error::Counts);
        }
        let mut order: Vec<_> = (0..sites.len()).map(|s| (sites.carriers(s).count(), s)).collect();
        order.retain(|&(carriers, _)| 0 < carriers && carriers < counts.len());
        order.sort_by_key(|&(carriers, _)| Reverse(carriers));

        let mut branches = vec![Branch::default()];
        let mut rows_below = vec![counts.len()];
        let mut place = vec![0; counts.len()];
        for (carriers, site) in order {
            let parent = sites.carriers(site).next().map_or(0, |row| place[row]);
            if sites.carriers(site).any(|row| place[row] != parent) {
                return Err(Error::NoTree);
            }
            if carriers == rows_below[parent] {
                branches[parent].sites.push(site);
                continue;
            }
            let child = branches.len();
            branches[parent].children.push(child);
            branches.push(Branch { parent, sites: vec![site], ..Branch::default() });
            rows_below.push(carriers);
            sites.carriers(site).for_each(|row| place[row] = child);
        }
        place.iter().zip(counts).for_each(|(&branch, count)| branches[branch].count += count);
        Ok(Self { branches })
    }

    pub fn sequences(&self) -> usize {
        self.branches.iter().map(|branch| branch.count as usize).sum()
    }

    /// The number of segregating sites.
    pub fn sites(&self) -> usize {
        self.branches.iter().map(|branch| branch.sites.len()).sum()
    }

    /// Watterson's (1975) estimate of theta.
    pub fn watterson(&self) -> f64 {
        self.sites() as f64 / (1..self.sequences()).map(|i| 1.0 / i as f64).sum::<f64>()
    }

    /// The size of the configuration network (section 3), without building it.
    pub fn configurations(&self) -> f64 {
        let mut sizes = vec![0.0; self.branches.len()];
        for (index, branch) in self.branches.iter().enumerate().rev() {
            let children = branch.children.iter().map(|&child| (sizes[child], 1));
            sizes[index] = count_states(branch.sites.len() as u32, branch.count, children);
        }
        sizes[0]
    }
}

/// How many states a branch with `stem` mutations and `count` sequences passes through on its way
/// to one lineage with one mutation. `children` are (states, copies), copies being interchangeable.
///
/// Each child is in one of its states or has joined the branch, which then holds from 1 to
/// `count + joined` lineages, or none if that is 0.
pub(crate) fn count_states(
    stem: u32,
    count: u32,
    children: impl Iterator<Item = (f64, u32)>,
) -> f64 {
    let (mut ways, mut mean_joined, mut none_joined) = (1.0, 0.0, 1.0);
    for (states, copies) in children {
        if states.is_infinite() {
            return states;
        }
        ways *= (1..=copies).map(|i| 1.0 + states / f64::from(i)).product::<f64>();
        mean_joined += f64::from(copies) / (states + 1.0);
        none_joined *= states / (states + f64::from(copies));
    }
    let own = if count == 0 { none_joined } else { f64::from(count) };
    (ways * (own + mean_joined)).round() + f64::from(stem.saturating_sub(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{data_a, data_b, toy};

    #[test]
    fn counts_the_configurations_of_the_reports_data() {
        assert_eq!([toy(), data_a(), data_b()].map(|t| t.configurations()), [7.0, 85.0, 2285.0]);
    }

    #[test]
    fn refuses_sites_that_fit_no_tree() {
        let sites = Sites::new(&[0, 1, 1, 1, 0, 1], 3);
        assert_eq!(GeneTree::new(&sites, &[1, 1, 1]).unwrap_err(), Error::NoTree);
    }
}
