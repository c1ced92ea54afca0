//! Draws a genealogy from the tables, from the root to the tips.

use rand::rngs::SmallRng;
use rand::Rng;
use rand_distr::Exp1;

use super::grid::{Grid, Moment};
use super::table::{Event, Table, Tables};
use crate::importance::choose;
use crate::logs::Product;

/// The latest draw, and the buffers that it needed.
#[derive(Default)]
pub struct Genealogy {
    /// In increasing order.
    pub coalescences: Vec<f64>,
    /// The total length of its branches.
    pub length: f64,
    /// The log of its true density over its proposed one, short of the factors that hold theta.
    pub log_weight: f64,
    /// Children yet to draw, and when they joined their parents.
    pending: Vec<(usize, Moment)>,
    /// On a tilted branch, the copies left of each member of each pool.
    left: Vec<Vec<f64>>,
    weights: Vec<f64>,
}

impl Genealogy {
    pub fn draw(&mut self, tables: &Tables, grid: &Grid, rng: &mut SmallRng) {
        let mut weight = Product::ONE;
        self.coalescences.clear();
        self.pending.push((tables.tables.len() - 1, grid.end()));
        while let Some((table, top)) = self.pending.pop() {
            self.draw_branch(tables, &tables.tables[table], grid, top, &mut weight, rng);
        }
        // Positive floats sort as their bits do.
        self.coalescences.sort_unstable_by_key(|time| time.to_bits());
        // The coalescence that leaves k lineages ends k pairs.
        let pairs: f64 =
            (1..).zip(self.coalescences.iter().rev()).map(|(k, t)| f64::from(k) * t).sum();
        self.length = self.coalescences.iter().chain(self.coalescences.last()).sum();
        self.log_weight = weight.ln() - pairs;
    }

    /// Draws each earlier event of one branch: `a(s) / a(t)` is the distribution of its time, and
    /// its kind goes by its term.
    fn draw_branch(
        &mut self,
        tables: &Tables,
        table: &Table,
        grid: &Grid,
        mut now: Moment,
        weight: &mut Product,
        rng: &mut SmallRng,
    ) {
        if table.is_tilted {
            let copies =
                table.pools.iter().map(|p| p.members.iter().map(|m| f64::from(m.copies)).collect());
            self.left = copies.collect();
        }
        let mut state = table.terms.len() - 1;
        while state > 0 {
            let wait: f64 = rng.sample(Exp1);
            let hazard;
            (now, hazard) = if table.is_tilted {
                self.wait_tilted(tables, table, state, now, wait)
            } else {
                wait_for(&table.rows[state], now, wait)
            };
            let (index, odds) = if table.terms[state].len() == 1 {
                (0, 1.0)
            } else {
                self.weigh_terms(tables, table, state, now);
                choose(&self.weights, rng)
            };
            let term = &table.terms[state][index];
            let (time, pace) = grid.time(now);
            weight.times(term.ways * odds * pace / hazard);
            weight.times_exp(wait);
            match term.event {
                Event::Coalescence | Event::Root => self.coalescences.push(time),
                Event::Mutation => {}
                Event::Join(pool) => {
                    let (child, odds) = self.choose_child(table, pool, now, rng);
                    weight.times(odds);
                    self.pending.push((child, now));
                }
            }
            state = term.from;
        }
    }

    /// Fills `weights` with a state's terms, and gives the factor by which tilts change their sum.
    fn weigh_terms(&mut self, tables: &Tables, table: &Table, state: usize, now: Moment) -> f64 {
        let terms = &table.terms[state];
        self.weights.clear();
        self.weights.extend(terms.iter().map(|t| tables.log_term(table, t, |row| now.read(row))));
        let top = self.weights.iter().fold(f64::MIN, |top, &w| if w > top { w } else { top });
        self.weights.iter_mut().for_each(|w| *w = if *w == top { 1.0 } else { (*w - top).exp() });
        if !table.is_tilted {
            return 1.0;
        }
        let plain: f64 = self.weights.iter().sum();
        for (weight, term) in self.weights.iter_mut().zip(terms) {
            match term.event {
                Event::Join(pool) if table.pools[pool].members.len() > 1 => {
                    let members = table.pools[pool].members.iter().zip(&self.left[pool]);
                    *weight *=
                        members.map(|(m, left)| left * m.tilt[now.cell]).sum::<f64>() / term.ways;
                }
                _ => {}
            }
        }
        self.weights.iter().sum::<f64>() / plain
    }

    /// As [`wait_for`], with each cell's hazard tilted for the children that are left.
    fn wait_tilted(
        &mut self,
        tables: &Tables,
        table: &Table,
        state: usize,
        mut now: Moment,
        mut wait: f64,
    ) -> (Moment, f64) {
        let row = &table.rows[state];
        loop {
            let Moment { cell, share } = now;
            let tilt = self.weigh_terms(tables, table, state, Moment { cell, share: 0.5 });
            let hazard = tilt * (row[cell + 1] - row[cell]);
            if cell == 0 || wait < hazard * share {
                return (Moment { cell, share: share - wait / hazard }, hazard);
            }
            wait -= hazard * share;
            now = Moment { cell: cell - 1, share: 1.0 };
        }
    }

    /// Picks the child that joined, and gives its share of the pool over its chance.
    fn choose_child(
        &mut self,
        table: &Table,
        pool: usize,
        now: Moment,
        rng: &mut SmallRng,
    ) -> (usize, f64) {
        let members = &table.pools[pool].members;
        if let [only] = &members[..] {
            return (only.table, 1.0);
        }
        let left = &mut self.left[pool];
        self.weights.clear();
        self.weights.extend(members.iter().zip(&*left).map(|(m, left)| left * m.tilt[now.cell]));
        let (index, odds) = choose(&self.weights, rng);
        let share = left[index] / left.iter().sum::<f64>();
        left[index] -= 1.0;
        (members[index].table, share * odds)
    }
}

/// Goes towards the present until `row` has fallen by `wait`. Also gives its slope there.
fn wait_for(row: &[f64], now: Moment, wait: f64) -> (Moment, f64) {
    let target = now.read(row) - wait;
    let cell = row[1..row.len() - 1].partition_point(|&value| value < target);
    let hazard = row[cell + 1] - row[cell];
    (Moment { cell, share: (target - row[cell]) / hazard }, hazard)
}
