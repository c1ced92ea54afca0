//! The times at which functions are tabulated, and how they are read in between.
//!
//! A function is a row of its logarithms. Between two times it is taken as linear in
//! `x = ln(t / (t + scale))`, which makes it exact for the first rush of coalescences.

pub struct Grid {
    pub times: Vec<f64>,
    xs: Vec<f64>,
    log_stretches: Vec<f64>,
    scale: f64,
}

/// A point in time: a cell of the grid, and the share of it passed. The first cell reaches back to
/// time 0, through negative shares.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub cell: usize,
    pub share: f64,
}

impl Moment {
    pub fn read(self, row: &[f64]) -> f64 {
        row[self.cell] + self.share * (row[self.cell + 1] - row[self.cell])
    }
}

impl Grid {
    /// Every event adds a little error, so more events get a finer grid. The last time is beyond
    /// the common ancestor even if every mutation fell on the last two lineages.
    pub fn new(sequences: usize, sites: usize, theta: f64) -> Self {
        let (n, s) = (sequences as f64, sites as f64);
        let (first, last) = (0.05 / (n + theta), (40.0 + 3.0 * s) / (1.0 + theta));
        let step = (80.0 + 1.5 * s + 0.1 * n).sqrt().recip();
        let cells = ((last / first).ln() / step).ceil() as u32;
        let times: Vec<_> = (0..=cells).map(|i| first * (step * f64::from(i)).exp()).collect();
        let scale = 2.0 / (n + theta / 2.0);
        let xs = times.iter().map(|t| -(scale / t).ln_1p()).collect();
        let log_stretches = times.iter().map(|t| (t * (1.0 + t / scale)).ln()).collect();
        Self { times, xs, log_stretches, scale }
    }

    pub fn len(&self) -> usize {
        self.times.len()
    }

    pub fn end(&self) -> Moment {
        Moment { cell: self.len() - 2, share: 1.0 }
    }

    /// A moment's time, and the time that passes there for each unit of its share.
    pub fn time(&self, moment: Moment) -> (f64, f64) {
        let time = self.scale / ((-moment.read(&self.xs)).exp() - 1.0);
        let width = self.xs[moment.cell + 1] - self.xs[moment.cell];
        (time, width * time * (1.0 + time / self.scale))
    }

    /// Turns a function into its integral from time 0.
    pub fn integrate(&self, row: &mut [f64]) {
        row.iter_mut().zip(&self.log_stretches).for_each(|(f, stretch)| *f += stretch);
        let mut before = row[0];
        row[0] -= ((row[1] - row[0]) / (self.xs[1] - self.xs[0])).max(0.5).ln();
        for i in 1..row.len() {
            let (peak, gap) = (row[i].max(before), (row[i] - before).abs().max(1e-6));
            let area = (self.xs[i] - self.xs[i - 1]) * (1.0 - (-gap).exp()) / gap;
            let so_far = row[i - 1];
            before = row[i];
            row[i] = if peak < so_far {
                so_far + (1.0 + area * (peak - so_far).exp()).ln()
            } else {
                so_far.max(peak + (area + (so_far - peak).exp()).ln())
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integrates_an_exponential() {
        let grid = Grid::new(20, 10, 2.0);
        let mut row: Vec<_> = grid.times.iter().map(|t| -3.0 * t).collect();
        grid.integrate(&mut row);
        for (integral, t) in row.iter().zip(&grid.times) {
            assert!((integral - ((1.0 - (-3.0 * t).exp()) / 3.0).ln()).abs() < 0.03);
        }
    }
}
