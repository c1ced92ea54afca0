//! The curve `m(t)`: the number of lineages expected at each time, before the common ancestor.

use super::grid::Grid;
use crate::GeneTree;

/// The curve is good enough once `∫ (mean n - m)^2 dt` is below this.
const SETTLED: f64 = 0.1;

pub struct Field {
    lineages: Vec<f64>,
    theta: f64,
    /// The last correction asked for, and the share of a correction that is applied.
    correction: Vec<f64>,
    damping: f64,
}

/// The factors of a genealogy's approximate density, as rows of logarithms.
pub struct Survival {
    /// `G = exp(-∫ (m - 1/2 + theta/2))`, for a lineage that ends at each time.
    pub lineage: Vec<f64>,
    /// `G^2 exp(∫ m^2 / 2)`, for the last two.
    pub root: Vec<f64>,
}

/// Tallies of a short run, by the first grid time after each event.
pub struct Pilot {
    coalescences: Vec<f64>,
    roots: Vec<f64>,
}

impl Pilot {
    pub fn new(grid: &Grid) -> Self {
        Self { coalescences: vec![0.0; grid.len() + 1], roots: vec![0.0; grid.len() + 1] }
    }

    /// Takes one genealogy's times of coalescence, in increasing order.
    pub fn record(&mut self, times: &[f64], grid: &Grid) {
        let mut next = 0;
        for time in times {
            next += grid.times[next..].iter().take_while(|&t| t < time).count();
            self.coalescences[next] += 1.0;
        }
        self.roots[next] += 1.0;
    }
}

impl Field {
    /// Lets events come at the rate that `theta` gives, with mutations in the share that the data
    /// show.
    pub fn guess(tree: &GeneTree, theta: f64, grid: &Grid) -> Self {
        let (mut m, mut before, watterson) = (tree.sequences() as f64, 0.0, tree.watterson());
        let step = |&time: &f64| {
            let rate = (m - 1.0) / 2.0 * (m - 1.0 + theta) / (m - 1.0 + watterson);
            m = (m / (1.0 + rate * (time - before))).max(2.0);
            before = time;
            m
        };
        let lineages = grid.times.iter().map(step).collect();
        Self { lineages, theta, correction: vec![0.0; grid.len()], damping: 0.6 }
    }

    pub fn survival(&self, grid: &Grid) -> Survival {
        let (mut lineage, mut root) = (vec![0.0], vec![0.0]);
        for (i, (m, t)) in self.lineages.windows(2).zip(grid.times.windows(2)).enumerate() {
            let (m, dt) = ((m[0] + m[1]) / 2.0, t[1] - t[0]);
            let rate = m - 0.5 + self.theta / 2.0;
            lineage.push(lineage[i] - rate * dt);
            root.push(root[i] + (m * m / 2.0 - 2.0 * rate) * dt);
        }
        Survival { lineage, root }
    }

    /// Moves towards the pilot's mean number of lineages, and tells whether it was already there.
    /// A higher curve draws fewer lineages, so full steps would swing ever wider.
    pub fn refit(&mut self, pilot: &Pilot, grid: &Grid) -> bool {
        let draws: f64 = pilot.roots.iter().sum();
        let (mut to_come, mut alive) = (pilot.coalescences.iter().sum::<f64>(), draws);
        let (mut gap, mut last_gap, mut agreement, mut before) = (0.0, 0.0, 0.0, 0.0);
        for (i, &time) in grid.times.iter().enumerate() {
            to_come -= pilot.coalescences[i];
            alive -= pilot.roots[i];
            let mean = if alive > 0.0 { 1.0 + to_come / alive } else { 2.0 };
            let (correction, last) = (mean - self.lineages[i], self.correction[i]);
            let weight = (time - before) * alive / draws;
            gap += weight * correction * correction;
            last_gap += weight * last * last;
            agreement += weight * correction * last;
            (self.correction[i], before) = (correction, time);
        }
        if last_gap > 0.0 {
            // The secant rule: the step that would have left none of the last correction.
            let change = 1.0 / (1.0 - agreement / last_gap).clamp(0.7, 3.0);
            self.damping = (self.damping * change).min(0.6);
        }
        self.lineages.iter_mut().zip(&self.correction).for_each(|(m, c)| *m += self.damping * c);
        gap < SETTLED
    }
}
