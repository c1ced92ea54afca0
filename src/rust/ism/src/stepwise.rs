//! The report's samplers, which go back from the data one event at a time (sections 6 to 8).

mod block;
mod hobolth;
mod marginals;

use rand::rngs::SmallRng;

use crate::configuration::Configuration;
use crate::importance::{choose, Sampler};
use crate::logs::Product;
use crate::{Error, GeneTree};
pub use hobolth::Hobolth;
pub use marginals::Marginals;

/// Says which lineage the latest event is likely to have struck.
pub trait Proposal: Sync {
    type Scratch: Default + Send;

    /// Adds to `gains`, so that a lineage's score is the sum over its branch and those above it.
    /// Called only while sites remain.
    fn score(
        &self,
        configuration: &Configuration,
        gains: &mut [f64],
        scratch: &mut Self::Scratch,
        rng: &mut SmallRng,
    ) -> Result<(), Error>;

    /// The log-likelihood, at all of `thetas`, of a configuration with this many sites, if the
    /// proposal knows it. The rest of the history then needs no drawing.
    fn ending(
        &self,
        _: &Configuration,
        _sites: usize,
        _thetas: &[f64],
        _: &mut Self::Scratch,
    ) -> Result<Option<f64>, Error> {
        Ok(None)
    }
}

/// Every lineage that can move is as likely as any other (section 7.1).
pub struct StephensDonnelly;

impl Proposal for StephensDonnelly {
    type Scratch = ();

    fn score(
        &self,
        _: &Configuration,
        gains: &mut [f64],
        _: &mut (),
        _: &mut SmallRng,
    ) -> Result<(), Error> {
        gains[0] = 1.0;
        Ok(())
    }
}

pub struct Stepwise<'a, P> {
    proposal: P,
    data: Configuration,
    thetas: &'a [f64],
    sites: usize,
    /// At each theta, the log of the product of `1 / (n - 1 + theta)` over all coalescences.
    shared: Vec<f64>,
}

impl<'a, P: Proposal> Stepwise<'a, P> {
    pub fn new(tree: &GeneTree, proposal: P, thetas: &'a [f64]) -> Self {
        let sequences = tree.sequences();
        let shared = |theta: &f64| -(1..sequences).map(|i| (i as f64 + theta).ln()).sum::<f64>();
        let shared = thetas.iter().map(shared).collect();
        Self { proposal, data: Configuration::new(tree), thetas, sites: tree.sites(), shared }
    }
}

#[derive(Default)]
pub struct Scratch<S> {
    proposal: S,
    configuration: Configuration,
    scores: Vec<f64>,
    movable: Vec<usize>,
    weights: Vec<f64>,
    /// The number of lineages at each mutation: all of a history that bears on theta.
    mutations: Vec<f64>,
}

impl<P: Proposal> Sampler for Stepwise<'_, P> {
    type Scratch = Scratch<P::Scratch>;

    fn draw(
        &self,
        scratch: &mut Self::Scratch,
        rng: &mut SmallRng,
        log_weights: &mut [f64],
    ) -> Result<(), Error> {
        let Scratch { proposal, configuration, scores, movable, weights, mutations } = scratch;
        configuration.branches.clone_from(&self.data.branches);
        mutations.clear();
        let mut weight = Product::ONE;
        while configuration.lineages() > 1 {
            let sites = self.sites - mutations.len();
            if let Some(rest) = self.proposal.ending(configuration, sites, self.thetas, proposal)? {
                weight.times_exp(rest);
                break;
            }
            movable.clear();
            movable.extend(configuration.movable());
            let mut chosen = movable[0];
            if movable.len() > 1 {
                let branches = &configuration.branches;
                scores.clear();
                scores.resize(branches.len(), 0.0);
                self.proposal.score(configuration, scores, proposal, rng)?;
                (1..branches.len()).for_each(|b| scores[b] += scores[branches[b].parent]);
                weights.clear();
                // Rounding must not rule out an event that can happen.
                let score = |&b: &usize| scores[b].max(1e-12) * f64::from(branches[b].count);
                weights.extend(movable.iter().map(score));
                let (index, odds) = choose(weights, rng);
                chosen = movable[index];
                weight.times(odds);
            }
            let lineages = configuration.lineages();
            weight.times(f64::from(configuration.undo(chosen)));
            if configuration.lineages() == lineages {
                mutations.push(f64::from(lineages));
            }
        }
        for ((log_weight, theta), shared) in
            log_weights.iter_mut().zip(self.thetas).zip(&self.shared)
        {
            let mut weight = weight;
            mutations.iter().for_each(|n| weight.times(theta / (n * (n - 1.0 + theta))));
            // An ending already holds the coalescences that were not drawn.
            (1..configuration.lineages()).for_each(|left| weight.times(f64::from(left) + theta));
            *log_weight = weight.ln() + shared;
        }
        Ok(())
    }
}
