//! For each branch, the weight `a(t)` of reaching each of its states by time t.
//!
//! A state is the children that have joined, S, and the branch's own lineages, c. With `b_j` the
//! weight of child j as one lineage with one mutation left,
//!
//! `d a[S, c] / dt = c (c + 1) / 2 G a[S, c + 1] + sum over j in S of b_j a[S - j, c - 1]`.

use monitor::Monitor;

use super::field::Survival;
use super::grid::Grid;
use super::pool::{pool, Kind, Pool};
use crate::logs::log_sum;
use crate::shape::{Form, Shapes};
use crate::Error;

/// The most numbers that all tables may hold together.
const MAX_CELLS: usize = 100_000_000;

#[derive(Debug, Clone, Copy)]
pub enum Event {
    Coalescence,
    /// The coalescence of the last two lineages of all.
    Root,
    /// A mutation on the branch's stem.
    Mutation,
    /// A child from this pool loses its last mutation.
    Join(usize),
}

/// One way to reach a state.
pub struct Term {
    pub event: Event,
    pub from: usize,
    /// The pairs that can coalesce, or the children that can have joined.
    pub ways: f64,
    log_ways: f64,
}

impl Term {
    fn new(event: Event, from: usize, ways: f64) -> Self {
        Self { event, from, ways, log_ways: ways.ln() }
    }
}

/// State 0 is the branch as sampled, and the last is one lineage with one mutation left.
pub struct Table {
    pub terms: Vec<Vec<Term>>,
    pub rows: Vec<Vec<f64>>,
    pub pools: Vec<Pool>,
    pub is_tilted: bool,
}

/// A table for each shape in the gene tree, the root's last.
pub struct Tables {
    pub tables: Vec<Table>,
    lineage: Vec<f64>,
    root: Vec<f64>,
    one: Vec<f64>,
}

impl Tables {
    pub fn new(
        shapes: &Shapes,
        max_states: usize,
        grid: &Grid,
        survival: &Survival,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let (lineage, root) = (survival.lineage.clone(), survival.root.clone());
        let mut all = Self { tables: Vec::new(), lineage, root, one: vec![0.0; grid.len()] };
        let mut cells = 0;
        for shape in shapes.iter() {
            let form = &shape.form;
            let kinds = form.children.iter().map(|&(child, copies)| {
                let rows = &all.tables[child.index()].rows;
                Kind { table: child.index(), copies, row: &rows[rows.len() - 1] }
            });
            let pools = pool(kinds.collect(), form.count, max_states, grid, &all.lineage);
            let sets: usize = pools.iter().map(|pool| pool.size as usize + 1).product();
            let children: usize = pools.iter().map(|pool| pool.size as usize).sum();
            cells +=
                (sets * (form.count as usize + children / 2) + form.stem as usize) * grid.len();
            if cells > MAX_CELLS {
                return Err(Error::TooLarge);
            }
            let table = all.tabulate(form, pools, grid, monitor)?;
            all.tables.push(table);
        }
        Ok(all)
    }

    /// The states of the smallest table that pools unlike children.
    pub fn smallest_tilted(&self) -> Option<usize> {
        self.tables.iter().filter(|table| table.is_tilted).map(|table| table.rows.len()).min()
    }

    /// A term's log weight at the time that `read` picks from a row.
    #[inline]
    pub fn log_term(&self, table: &Table, term: &Term, read: impl Fn(&[f64]) -> f64) -> f64 {
        let factor = match term.event {
            Event::Coalescence => &self.lineage,
            Event::Root => &self.root,
            Event::Mutation => &self.one,
            Event::Join(pool) => &table.pools[pool].row,
        };
        term.log_ways + read(factor) + read(&table.rows[term.from])
    }

    fn tabulate(
        &self,
        form: &Form,
        pools: Vec<Pool>,
        grid: &Grid,
        monitor: &Monitor,
    ) -> Result<Table, Error> {
        let is_tilted = pools.iter().any(|pool| pool.members.len() > 1);
        let terms = states(form, &pools);
        let mut table = Table { terms, rows: vec![self.one.clone()], pools, is_tilted };
        let mut logs = Vec::new();
        for state in 1..table.terms.len() {
            monitor.check()?;
            let slope = |i: usize| {
                logs.clear();
                logs.extend(
                    table.terms[state].iter().map(|t| self.log_term(&table, t, |row| row[i])),
                );
                log_sum(&logs)
            };
            let mut row: Vec<_> = (0..grid.len()).map(slope).collect();
            grid.integrate(&mut row);
            table.rows.push(row);
        }
        Ok(table)
    }
}

/// The terms of each state of a branch, every state after those that it is reached from.
fn states(form: &Form, pools: &[Pool]) -> Vec<Vec<Term>> {
    let mut states: Vec<Vec<Term>> = Vec::new();
    // A set of children is a number in mixed radix. Its states run from the most lineages down.
    let mut firsts = Vec::new();
    for set in 0..pools.iter().map(|pool| pool.size as usize + 1).product() {
        let (mut joined, mut stride) = (Vec::new(), 1);
        for pool in pools {
            joined.push((set / stride % (pool.size as usize + 1), stride));
            stride *= pool.size as usize + 1;
        }
        let most = form.count as usize + joined.iter().map(|(count, _)| count).sum::<usize>();
        firsts.push(states.len());
        for lineages in (most.min(1)..=most).rev() {
            let mut terms = Vec::new();
            if lineages < most {
                let pairs = (lineages * (lineages + 1) / 2) as f64;
                terms.push(Term::new(Event::Coalescence, states.len() - 1, pairs));
            }
            // A branch that ever had a lineage keeps one.
            if lineages > 1 || most == 1 {
                for (pool, &(count, stride)) in joined.iter().enumerate().filter(|(_, j)| j.0 > 0) {
                    let from = firsts[set - stride] + most - lineages;
                    terms.push(Term::new(Event::Join(pool), from, count as f64));
                }
            }
            states.push(terms);
        }
    }
    if form.stem == 0 {
        let last = states.len() - 1;
        states[last][0].event = Event::Root;
    }
    for _ in 1..form.stem {
        states.push(vec![Term::new(Event::Mutation, states.len() - 1, 1.0)]);
    }
    states
}
