//! The likelihood at given values of theta, by any method.

use monitor::Monitor;
use serde::{Deserialize, Serialize};

use crate::exact::{Exact, Plan};
use crate::importance::{sample, Streams};
use crate::mean_field::MeanField;
use crate::stepwise::{Hobolth, Marginals, StephensDonnelly, Stepwise};
use crate::{Error, Estimate, GeneTree};

/// `Auto` is exact if all thetas together take no more work than this: a second or two.
const CHEAP_WORK: f64 = 4e8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Auto,
    Exact,
    StephensDonnelly,
    Hobolth,
    Marginals,
    MeanField,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Settings {
    pub method: Method,
    /// Histories drawn in each run.
    pub n_draws: u32,
    /// Sites in each block of [`Method::Marginals`].
    pub block_size: u32,
    pub seed: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { method: Method::Auto, n_draws: 10_000, block_size: 4, seed: 1 }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    /// The method used, which is never `Auto`.
    pub method: Method,
    pub estimates: Vec<Estimate>,
}

/// The likelihood at each theta. A sampler makes one run for each, or with `driving` one for all.
pub fn likelihood(
    tree: &GeneTree,
    thetas: &[f64],
    driving: Option<f64>,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Curve, Error> {
    let mut evaluator = Evaluator::new(tree, thetas.len(), settings, monitor)?;
    let estimates = match driving {
        Some(driving) if evaluator.method != Method::Exact => {
            evaluator.begin("Computing the likelihood", 1);
            evaluator.run(driving, thetas)?
        }
        _ => {
            evaluator.begin("Computing the likelihood", thetas.len());
            thetas.iter().map(|&theta| evaluator.at(theta)).collect::<Result<_, _>>()?
        }
    };
    Ok(Curve { method: evaluator.method, estimates })
}

/// Evaluates one tree again and again, each run with random streams of its own.
pub(crate) struct Evaluator<'a> {
    pub method: Method,
    tree: &'a GeneTree,
    settings: &'a Settings,
    exact: Option<Exact>,
    runs: u64,
    monitor: &'a Monitor,
}

impl<'a> Evaluator<'a> {
    /// Settles `Auto` for about this many evaluations.
    pub fn new(
        tree: &'a GeneTree,
        evaluations: usize,
        settings: &'a Settings,
        monitor: &'a Monitor,
    ) -> Result<Self, Error> {
        let (mut method, mut exact) = (settings.method, None);
        if matches!(method, Method::Auto | Method::Exact) {
            let plan = Plan::new(tree);
            // However many thetas there are, a sum that is quicker than a run is cheap.
            let events = (tree.sequences() + tree.sites()) as f64;
            let run_work = 10.0 * events * f64::from(settings.n_draws);
            let cheap = (CHEAP_WORK / evaluations as f64).max(run_work.min(CHEAP_WORK));
            if method == Method::Exact || plan.work <= cheap {
                monitor.begin("Listing configurations", 1);
                (method, exact) = (Method::Exact, Some(Exact::new(tree, plan, monitor)?));
            } else {
                method = Method::MeanField;
            }
        }
        Ok(Self { method, tree, settings, exact, runs: 0, monitor })
    }

    pub fn begin(&self, step: &str, evaluations: usize) {
        let units = self.exact.as_ref().map_or(self.settings.n_draws as usize, Exact::steps);
        self.monitor.begin(step, evaluations * units);
    }

    pub fn at(&mut self, theta: f64) -> Result<Estimate, Error> {
        let Some(exact) = &mut self.exact else { return Ok(self.run(theta, &[theta])?[0]) };
        Ok(Estimate {
            log_likelihood: exact.log_likelihood(theta, self.monitor)?,
            se: 0.0,
            ess: None,
        })
    }

    fn run(&mut self, driving: f64, thetas: &[f64]) -> Result<Vec<Estimate>, Error> {
        self.runs += 1;
        let Self { tree, settings, monitor, .. } = *self;
        let streams = Streams { seed: settings.seed.into(), run: self.runs };
        let (points, draws) = (thetas.len(), settings.n_draws as usize);
        match self.method {
            Method::StephensDonnelly => sample(
                &Stepwise::new(tree, StephensDonnelly, thetas),
                points,
                draws,
                streams,
                monitor,
            ),
            Method::Hobolth => {
                let proposal = Hobolth::new(tree.sequences(), driving)?;
                sample(&Stepwise::new(tree, proposal, thetas), points, draws, streams, monitor)
            }
            Method::Marginals => {
                let block_size = settings.block_size as usize;
                let proposal = Marginals::new(tree, block_size, driving, monitor);
                sample(&Stepwise::new(tree, proposal, thetas), points, draws, streams, monitor)
            }
            Method::MeanField => {
                let rng = streams.rng(Streams::PILOT);
                let sampler = MeanField::new(tree, driving, thetas, rng, monitor)?;
                sample(&sampler, points, draws, streams, monitor)
            }
            Method::Auto | Method::Exact => unreachable!("only samplers make runs"),
        }
    }
}

#[cfg(test)]
mod tests;
