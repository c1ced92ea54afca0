//! The proposal of Hobolth, Uyenoyama and Wiuf (2008): each site is solved alone (section 7.2).

use rand::rngs::SmallRng;

use super::Proposal;
use crate::configuration::Configuration;
use crate::Error;

/// The table grows as the square of the sequences.
const MAX_SEQUENCES: usize = 6000;

pub struct Hobolth {
    /// `p(d)` at `[n][d]`: the chance that the latest event struck one of a site's `d` carriers.
    chances: Vec<Vec<f64>>,
}

impl Hobolth {
    /// Runs recursion (5) for one site, which gives the report's `p(d)` without its sums.
    pub fn new(sequences: usize, theta: f64) -> Result<Self, Error> {
        if sequences > MAX_SEQUENCES {
            return Err(Error::TooLarge);
        }
        let mut chances = vec![Vec::new(); 2];
        // The likelihood with one lineage fewer, over that of as many lineages with no site.
        let mut fewer = vec![0.0; 2];
        for n in 2..=sequences {
            let (mut likelihoods, mut row) = (vec![0.0; n + 1], vec![0.0; n]);
            let others = (n - 1) as f64;
            for d in 1..n {
                let carrier = match d {
                    1 => theta / (others + theta),
                    _ => (d - 1) as f64 / others * fewer[d - 1],
                };
                likelihoods[d] = carrier + (n - d - 1) as f64 / others * fewer[d];
                row[d] = carrier / likelihoods[d];
            }
            chances.push(row);
            fewer = likelihoods;
        }
        Ok(Self { chances })
    }
}

impl Proposal for Hobolth {
    type Scratch = ();

    fn score(
        &self,
        configuration: &Configuration,
        gains: &mut [f64],
        _: &mut (),
        _: &mut SmallRng,
    ) -> Result<(), Error> {
        let n = configuration.lineages();
        let chances = &self.chances[n as usize];
        for (index, branch) in configuration.branches.iter().enumerate().filter(|(_, b)| b.stem > 0)
        {
            let (chance, sites) = (chances[branch.below as usize], f64::from(branch.stem));
            let other = (1.0 - chance) / f64::from(n - branch.below);
            gains[0] += sites * other;
            gains[index] = sites * (chance / f64::from(branch.below) - other);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use statrs::function::factorial::binomial;

    use super::*;

    #[test]
    fn matches_the_reports_formula() {
        let (n, theta) = (9, 1.7);
        let hobolth = Hobolth::new(n as usize, theta).unwrap();
        for d in 2..n - 1 {
            let term =
                |k| binomial(n - d - 1, k - 2) / binomial(n - 1, k - 1) / (k as f64 - 1.0 + theta);
            let above: f64 =
                (2..=n - d + 1).map(|k| (d - 1) as f64 / (n - k) as f64 * term(k)).sum();
            let below: f64 = (2..=n - d + 1).map(term).sum();
            assert!((hobolth.chances[n as usize][d as usize] - above / below).abs() < 1e-12);
        }
    }
}
