//! Solution set refinement: EM for p, pi and c (Algorithm 5).

use monitor::{Monitor, Stopped};
use rayon::prelude::*;
use statrs::function::factorial::ln_factorial;

use super::candidates::Candidates;
use super::evidence::Evidence;
use super::Settings;
use crate::data::Data;
use crate::fit::Iteration;
use crate::ids::LocusId;

pub struct Refined {
    /// For each sample, the log probability of each solution of each leaf, in order.
    pub ln_probabilities: Vec<Vec<f64>>,
    /// With a frequency for every haplotype of the candidates.
    pub trace: Vec<Iteration>,
    pub converged: bool,
}

/// Runs EM from equal p, equal pi, and the c that is best if a sample's leaves are equally likely.
/// With no iterations allowed, the trace holds that start.
pub fn refine(
    data: &Data,
    candidates: &Candidates,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Refined, Stopped> {
    monitor.begin("Refining solutions", settings.mi);
    let gather = |locus| {
        monitor.check().map(|()| Evidence::new(LocusId::new(locus), &data.samples, candidates))
    };
    let loci = (0..data.panel.n_loci()).into_par_iter().map(gather).collect::<Result<_, _>>()?;
    let model = Model { candidates, loci, monitor };

    let mut estimates = model.start()?;
    let mut posterior = model.ln_joint(&estimates)?;
    estimates.log_likelihood = normalise(&mut posterior);
    let mut trace: Vec<Iteration> = Vec::new();
    let mut converged = false;
    while trace.len() < settings.mi && !converged {
        let mut next = model.maximise(&posterior, estimates.moi.len())?;
        let mut ln_joint = model.ln_joint(&next)?;
        let q = expectation(&ln_joint, &posterior);
        converged = trace
            .last()
            .and_then(|last| last.q)
            .is_some_and(|last| (q - last).abs() < settings.qvd);
        (next.q, next.log_likelihood) = (Some(q), normalise(&mut ln_joint));
        posterior = ln_joint;
        trace.push(next);
        monitor.advance(1)?;
    }
    if trace.is_empty() {
        trace.push(estimates);
    }
    Ok(Refined { ln_probabilities: posterior, trace, converged })
}

struct Model<'a> {
    candidates: &'a Candidates,
    loci: Vec<Evidence>,
    monitor: &'a Monitor,
}

impl Model<'_> {
    fn start(&self) -> Result<Iteration, Stopped> {
        let Candidates { haplotypes, samples } = self.candidates;
        let equal = |n: usize| vec![1.0 / n as f64; n];
        let max_moi = samples.iter().flatten().map(|leaf| leaf.moi()).max().unwrap_or(0);
        let leaves: Vec<_> = samples.iter().flat_map(|leaves| equal(leaves.len())).collect();
        Ok(Iteration {
            moi: equal(max_moi),
            frequencies: equal(haplotypes.len()),
            concentration: self.concentrations(&leaves)?,
            ..Iteration::default()
        })
    }

    /// The log of eq. 2.44, without its constant, for each solution.
    fn ln_joint(&self, estimates: &Iteration) -> Result<Vec<Vec<f64>>, Stopped> {
        let samples = &self.candidates.samples;
        let loci = self.loci.par_iter().zip(&estimates.concentration);
        let densities =
            loci.map(|(locus, &c)| self.monitor.check().map(|()| locus.ln_densities(c)));
        let mut ln_likelihoods = vec![0.0; samples.iter().map(Vec::len).sum()];
        for (locus, densities) in self.loci.iter().zip(densities.collect::<Result<Vec<_>, _>>()?) {
            locus.add_to(&mut ln_likelihoods, &densities);
        }
        let ln_frequencies: Vec<_> = estimates.frequencies.iter().map(|pi| pi.ln()).collect();
        let ln_moi: Vec<_> =
            (1..).zip(&estimates.moi).map(|(z, p)| ln_factorial(z) + p.ln()).collect();
        let mut ln_likelihoods = ln_likelihoods.into_iter();
        let mut ln_joint = vec![Vec::new(); samples.len()];
        for (own, leaves) in ln_joint.iter_mut().zip(samples) {
            for (leaf, ln_likelihood) in leaves.iter().zip(&mut ln_likelihoods) {
                for strains in leaf.solutions() {
                    let ln_strains: f64 =
                        strains.iter().map(|strain| ln_frequencies[strain.index()]).sum();
                    own.push(ln_likelihood + ln_moi[leaf.moi() - 1] + ln_strains);
                }
            }
        }
        Ok(ln_joint)
    }

    /// Eqs. 2.51, 2.56 and 2.58. The denominator of eq. 2.56 also sums over haplotypes, so that the
    /// frequencies add up to 1.
    fn maximise(&self, posterior: &[Vec<f64>], max_moi: usize) -> Result<Iteration, Stopped> {
        let mut moi = vec![0.0; max_moi];
        let mut frequencies = vec![0.0; self.candidates.haplotypes.len()];
        let mut leaves = Vec::new();
        let mut probabilities = posterior.iter().flatten().map(|ln| ln.exp());
        for leaf in self.candidates.samples.iter().flatten() {
            let mut total = 0.0;
            for (strains, probability) in leaf.solutions().zip(&mut probabilities) {
                strains.iter().for_each(|strain| frequencies[strain.index()] += probability);
                total += probability;
            }
            moi[leaf.moi() - 1] += total;
            leaves.push(total);
        }
        for counts in [&mut moi, &mut frequencies] {
            let total: f64 = counts.iter().sum();
            counts.iter_mut().for_each(|count| *count /= total);
        }
        Ok(Iteration {
            moi,
            frequencies,
            concentration: self.concentrations(&leaves)?,
            ..Iteration::default()
        })
    }

    fn concentrations(&self, leaf_probabilities: &[f64]) -> Result<Vec<f64>, Stopped> {
        let estimate = |locus: &Evidence| {
            self.monitor.check().map(|()| locus.concentration(leaf_probabilities))
        };
        self.loci.par_iter().map(estimate).collect()
    }
}

/// Turns joint probabilities into each sample's posterior (eq. 2.43), and gives the log likelihood
/// of the observed data (eq. 2.45).
fn normalise(ln_joint: &mut [Vec<f64>]) -> f64 {
    let mut log_likelihood = 0.0;
    for sample in ln_joint.iter_mut().filter(|sample| !sample.is_empty()) {
        let top = sample.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let ln_sum = sample.iter().map(|ln| (ln - top).exp()).sum::<f64>().ln();
        sample.iter_mut().for_each(|ln| *ln = (*ln - top) - ln_sum);
        log_likelihood += top + ln_sum;
    }
    log_likelihood
}

/// The Q function (eq. 2.41). A solution whose frequencies have underflowed has no weight left.
fn expectation(ln_joint: &[Vec<f64>], posterior: &[Vec<f64>]) -> f64 {
    let solutions = ln_joint.iter().flatten().zip(posterior.iter().flatten());
    solutions.filter(|(ln, _)| ln.is_finite()).map(|(ln, weight)| weight.exp() * ln).sum()
}
