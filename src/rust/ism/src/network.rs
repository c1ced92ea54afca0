//! The configuration network of small data (section 3, Figures 1 and 5).

use rustc_hash::FxHashMap;

use crate::configuration::Configuration;
use crate::logs::log_add;
use crate::{Error, GeneTree};

/// A network may hold this many configurations times branches.
const MAX_CELLS: f64 = 2e5;

pub struct Vertex {
    /// Events back from the data.
    pub step: usize,
    /// Each type's mutated sites, and its count.
    pub types: Vec<(Vec<usize>, u32)>,
    pub log_likelihood: f64,
}

/// An event, from a configuration back to an ancestor.
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub is_coalescence: bool,
    /// The chance that `to` turns into `from`: equation (1) or (2).
    pub probability: f64,
}

/// The data come first, and the common ancestor last.
pub struct Network {
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
}

/// Lists every ancestral configuration, with its likelihood by recursion (5).
pub fn network(tree: &GeneTree, theta: f64) -> Result<Network, Error> {
    if tree.configurations() * (tree.branches.len() + tree.sites() / 10) as f64 > MAX_CELLS {
        return Err(Error::TooLarge);
    }
    let mut found = vec![(Configuration::new(tree), 0)];
    let mut numbers = FxHashMap::default();
    let (mut vertices, mut edges) = (Vec::new(), Vec::new());
    while let Some((configuration, step)) = found.get(vertices.len()).cloned() {
        let n = f64::from(configuration.lineages());
        for branch in configuration.movable() {
            let mut ancestor = configuration.clone();
            let factor = f64::from(ancestor.undo(branch));
            let is_coalescence = ancestor.lineages() < configuration.lineages();
            let rate = if is_coalescence { factor } else { factor * theta / n };
            let to = *numbers.entry(ancestor.clone()).or_insert_with(|| {
                found.push((ancestor, step + 1));
                found.len() - 1
            });
            let probability = rate / (n - 1.0 + theta);
            edges.push(Edge { from: vertices.len(), to, is_coalescence, probability });
        }
        let log_likelihood = if n == 1.0 { 0.0 } else { f64::NEG_INFINITY };
        vertices.push(Vertex { step, types: types(tree, &configuration), log_likelihood });
    }
    for edge in edges.iter().rev() {
        let term = edge.probability.ln() + vertices[edge.to].log_likelihood;
        vertices[edge.from].log_likelihood = log_add(vertices[edge.from].log_likelihood, term);
    }
    Ok(Network { vertices, edges })
}

fn types(tree: &GeneTree, configuration: &Configuration) -> Vec<(Vec<usize>, u32)> {
    let mut paths: Vec<Vec<usize>> = Vec::new();
    for (branch, remnant) in tree.branches.iter().zip(&configuration.branches) {
        let above = paths.get(branch.parent).map_or(&[][..], Vec::as_slice);
        paths.push([above, &branch.sites[..remnant.stem as usize]].concat());
    }
    let counts = configuration.branches.iter().map(|remnant| remnant.count);
    paths.into_iter().zip(counts).filter(|&(_, count)| count > 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{data_b, toy};

    #[test]
    fn draws_figure_1() {
        let Network { vertices, edges } = network(&toy(), 1.22).unwrap();
        assert_eq!(vertices.iter().map(|v| v.step).collect::<Vec<_>>(), [0, 1, 1, 2, 2, 3, 4]);
        assert_eq!(edges.len(), 8);
        assert!((vertices[0].log_likelihood.exp() - 0.051_957_013_589_8).abs() < 1e-12);
    }

    #[test]
    fn holds_as_many_configurations_as_were_counted() {
        assert_eq!(network(&data_b(), 4.0).unwrap().vertices.len(), 2285);
    }
}
