//! Which rows carry each mutation, and which pairs of sites no tree can hold.

use std::cmp::Reverse;

use monitor::{Monitor, Stopped};

/// A 0/1 matrix with a row for each type of sequence, and 0 for the ancestral state.
pub struct Sites {
    rows: usize,
    /// For each site, its carriers as a bit set.
    columns: Vec<Vec<u64>>,
}

/// The sites that break the model.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Conflicts {
    /// Sites whose removal leaves a tree.
    pub drop: Vec<usize>,
    /// For each of them, a site that it clashes with.
    pub against: Vec<usize>,
}

impl Sites {
    /// Takes the matrix a column at a time.
    pub fn new(cells: &[i32], rows: usize) -> Self {
        let word = |cells: &[i32]| cells.iter().rfold(0, |w, &cell| w << 1 | u64::from(cell != 0));
        let column = |cells: &[i32]| cells.chunks(64).map(word).collect();
        Self { rows, columns: cells.chunks_exact(rows.max(1)).map(column).collect() }
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn len(&self) -> usize {
        self.columns.len()
    }

    pub(crate) fn carriers(&self, site: usize) -> impl Iterator<Item = usize> + '_ {
        let column = &self.columns[site];
        (0..self.rows).filter(move |row| column[row / 64] >> (row % 64) & 1 == 1)
    }

    /// Two sites fit a rooted tree unless rows show all of 01, 10 and 11.
    fn clash(&self, a: usize, b: usize) -> bool {
        let words = self.columns[a].iter().zip(&self.columns[b]);
        let seen =
            words.fold([0; 3], |s, (a, b)| [s[0] | (a & !b), s[1] | (!a & b), s[2] | (a & b)]);
        !seen.contains(&0)
    }

    /// Removes the site with the most clashes, again and again, until there are none.
    pub fn conflicts(&self, monitor: &Monitor) -> Result<Conflicts, Stopped> {
        monitor.begin("Comparing sites", self.len());
        let mut clashes = vec![0_usize; self.len()];
        for a in 0..self.len() {
            for b in (0..a).filter(|&b| self.clash(a, b)) {
                clashes[a] += 1;
                clashes[b] += 1;
            }
            monitor.advance(1)?;
        }
        let mut pairs = Vec::new();
        while let Some(worst) =
            (0..self.len()).filter(|&s| clashes[s] > 0).min_by_key(|&s| Reverse((clashes[s], s)))
        {
            clashes[worst] = 0;
            let others: Vec<_> =
                (0..self.len()).filter(|&s| clashes[s] > 0 && self.clash(worst, s)).collect();
            others.iter().for_each(|&other| clashes[other] -= 1);
            pairs.push((worst, others[0]));
            monitor.check()?;
        }
        pairs.sort_unstable();
        let (drop, against) = pairs.into_iter().unzip();
        Ok(Conflicts { drop, against })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_the_one_site_that_clashes_with_two() {
        let sites = Sites::new(&[1, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1], 4);
        let conflicts = sites.conflicts(&Monitor::default()).unwrap();
        assert_eq!(conflicts, Conflicts { drop: vec![1], against: vec![0] });
    }
}
