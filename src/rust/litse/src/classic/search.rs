//! The beam search of one sample at one MOI (Algorithm 3).
//!
//! It chooses the nodes that the text's does, but never makes a child that a bound rules out.

use monitor::{Monitor, Stopped};

use super::beam::Beam;
use super::bound::LeastSquares;
use super::branch::Brancher;
use super::column::{combinations, count_permutations, Column, Shares};
use super::proportions::{Layer, Solver};
use super::tree::{Level, Node, Tree};
use super::Settings;
use crate::data::Reading;

/// The most leaves that a tree keeps, unless `hmnc` is more.
const MAX_LEAVES: usize = 2000;

/// Children wait in batches of this many, so that those with the lowest bounds are solved first.
const BATCH: usize = 512;

/// A node whose proportions were computed afresh, with what its children need to do the same.
struct Floating<'a> {
    proportions: Shares,
    layers: Vec<Layer<'a>>,
}

struct Child<'a> {
    parent: u32,
    column: Column,
    floating: Option<Box<Floating<'a>>>,
}

/// The searches of one sample.
pub struct Search<'a> {
    /// In the order of the levels.
    pub readings: Vec<Reading<'a>>,
    /// The denominator of eq. 2.32.
    pub possible_alleles: usize,
    pub n_loci: usize,
    pub settings: &'a Settings,
    pub monitor: &'a Monitor,
    /// How many of a level's best nodes to keep on record, chosen or not.
    pub shown: usize,
}

/// The chosen nodes of the level above.
struct Parents<'p, 'a> {
    nodes: &'p [Node],
    proportions: &'p [Shares],
    /// For each, while proportions float.
    floating: &'p [(Vec<Layer<'a>>, LeastSquares)],
}

impl<'a> Search<'a> {
    pub fn tree(&self, moi: usize) -> Result<Tree, Stopped> {
        let floating_levels = self.floating_levels(moi);
        let mut levels: Vec<Level> = Vec::with_capacity(self.readings.len());
        let mut proportions = Vec::new();
        let mut floating = vec![(Vec::new(), LeastSquares::new(moi))];
        for (depth, reading) in self.readings.iter().enumerate() {
            let floats = depth < floating_levels;
            let nodes = levels.last().map_or(&[][..], |level| &level.nodes[..level.chosen]);
            let parents = Parents { nodes, proportions: &proportions, floating: &floating };
            let best = |soft, hard| {
                let (beam, observed) = (Beam::new(soft, hard), reading.proportions);
                let beam = match (depth, floats) {
                    (0, _) => first_children(moi, observed, beam),
                    (_, true) => self.floating_children(moi, &parents, observed, beam)?,
                    (_, false) => self.fixed_children(moi, &parents, observed, beam)?,
                };
                Ok(beam.into_chosen())
            };
            let mut children = if depth + 1 == self.readings.len() {
                let most = MAX_LEAVES.max(self.settings.hmnc);
                best(most, most)?
            } else {
                best(self.settings.smnc, self.settings.hmnc)?
            };
            let chosen = children.len();
            if self.shown > chosen {
                add_others(&mut children, best(self.shown, self.shown)?, self.shown);
            }
            let size = match depth {
                0 => combinations(moi, reading.alleles.len()).len() as u64,
                _ => nodes.len() as u64 * count_permutations(moi, reading.alleles.len()),
            };

            let mut level = Level::new(reading, size, chosen, floats, children.len());
            let mut next = Vec::new();
            for (squares, Child { parent, column, floating: own }) in children {
                let shares = match own {
                    None => nodes[parent as usize].proportions,
                    Some(own) => {
                        if depth + 1 < floating_levels && next.len() < chosen {
                            let mut bound = floating[parent as usize].1.clone();
                            bound.add_locus(&column, reading.proportions);
                            next.push((own.layers, bound));
                        }
                        proportions.push(own.proportions);
                        proportions.len() as u32 - 1
                    }
                };
                level.nodes.push(Node { parent, column, squares, proportions: shares });
            }
            levels.push(level);
            floating = next;
        }
        Ok(Tree::new(self, moi, levels, proportions))
    }

    /// How many levels compute their own proportions (2.7.2.4.3): those of the first block if its
    /// loci have as many alleles as there are strains, else of the first two, and at most `mfl`.
    /// A locus with one allele says nothing of proportions.
    fn floating_levels(&self, moi: usize) -> usize {
        let blocks = self.readings.chunk_by(|a, b| a.alleles.len() == b.alleles.len());
        let n_blocks = if self.readings[0].alleles.len() == moi { 1 } else { 2 };
        let mixed = blocks.take(n_blocks).filter(|block| block[0].alleles.len() > 1);
        mixed.map(<[_]>::len).sum::<usize>().min(self.settings.mfl).max(1)
    }

    fn floating_children(
        &self,
        moi: usize,
        parents: &Parents<'_, 'a>,
        observed: &'a [f64],
        mut beam: Beam<Child<'a>>,
    ) -> Result<Beam<Child<'a>>, Stopped> {
        let mut solver = Solver::new(moi);
        let mut solve = |batch: &mut Vec<(f64, usize, Column)>, beam: &mut Beam<Child<'a>>| {
            batch.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (bound, parent, column) in batch.drain(..) {
                if bound > beam.cutoff() {
                    break;
                }
                let layers = &parents.floating[parent].0;
                let (proportions, squares) = solver.solve(layers, column, observed);
                beam.offer(squares, || floating_child(parent, column, proportions, &solver));
            }
        };
        let mut brancher = Brancher::new(moi, observed);
        let mut batch = Vec::new();
        for (parent, (_, fit)) in parents.floating.iter().enumerate() {
            brancher.branch(fit, fit.floor(), &mut |&column, bound| {
                batch.push((bound, parent, column));
                if batch.len() == BATCH {
                    solve(&mut batch, &mut beam);
                }
                self.monitor.check().map_or(f64::NEG_INFINITY, |()| beam.cutoff())
            });
            self.monitor.check()?;
        }
        solve(&mut batch, &mut beam);
        Ok(beam)
    }

    fn fixed_children(
        &self,
        moi: usize,
        parents: &Parents,
        observed: &[f64],
        mut beam: Beam<Child<'a>>,
    ) -> Result<Beam<Child<'a>>, Stopped> {
        let mut brancher = Brancher::new(moi, observed);
        for (parent, node) in (0..).zip(parents.nodes) {
            self.monitor.check()?;
            let proportions = &parents.proportions[node.proportions as usize];
            brancher.branch(&proportions, node.squares, &mut |&column, squares| {
                beam.offer(squares, || Child { parent, column, floating: None });
                beam.cutoff()
            });
        }
        Ok(beam)
    }
}

/// The root's children: combinations, since no strain is yet told from another.
fn first_children<'a>(
    moi: usize,
    observed: &'a [f64],
    mut beam: Beam<Child<'a>>,
) -> Beam<Child<'a>> {
    let mut solver = Solver::new(moi);
    for column in combinations(moi, observed.len()) {
        let (proportions, squares) = solver.solve(&[], column, observed);
        beam.offer(squares, || floating_child(0, column, proportions, &solver));
    }
    beam
}

fn floating_child<'a>(
    parent: usize,
    column: Column,
    proportions: Shares,
    solver: &Solver<'a>,
) -> Child<'a> {
    let floating = Floating { proportions, layers: solver.layers().to_vec() };
    Child { parent: parent as u32, column, floating: Some(Box::new(floating)) }
}

/// Fills `chosen` up to `total` with those of `best` that it lacks.
fn add_others<'a>(chosen: &mut Vec<(f64, Child<'a>)>, best: Vec<(f64, Child<'a>)>, total: usize) {
    let key = |(_, child): &(f64, Child)| (child.parent, child.column);
    let known: std::collections::HashSet<_> = chosen.iter().map(key).collect();
    chosen.extend(best.into_iter().filter(|child| !known.contains(&key(child))));
    chosen.truncate(total);
}
