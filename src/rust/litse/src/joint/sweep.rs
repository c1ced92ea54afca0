//! The loop: search every sample, then learn from all of them, until nothing moves.
//!
//! Samples are searched in batches against a frozen population, and their answers are entered in
//! order. So the result does not depend on the number of threads.

use std::collections::BTreeSet;

use monitor::{Monitor, Stopped};
use rayon::prelude::*;

use super::assay::tally::Tally;
use super::assay::Assay;
use super::likelihood::model::Model;
use super::likelihood::Workspace;
use super::population::process::{Kinship, MoiPrior};
use super::population::{Founder, Population};
use super::search::mixture::Source;
use super::search::Effort;
use super::turn::{Context, Memory, Turn};
use super::{odd_loci, posterior, Settings};
use crate::data::Data;
use crate::fit::{Abundance, Fit, Iteration};
use crate::ids::{LocusId, SampleId};

/// The rounds of looking for large biases.
const MOST_MENDINGS: usize = 2;
const LARGEST_BATCH: usize = 512;
const MOST_SWEEPS: usize = 15;

/// The loop has converged when at most this share of the samples moves in a sweep, or this larger
/// share wavers between near ties with no sign of stopping...
const MOVING: f64 = 0.01;
const WAVERING: f64 = 0.06;

/// ...and the log-likelihood gains less than this for each reading.
const GAINING: f64 = 0.01;

pub struct Loop<'a> {
    pub data: &'a Data,
    pub settings: &'a Settings,
    pub monitor: &'a Monitor,
    pub population: Population<'a>,
    pub assay: Assay,
    pub memories: Vec<Memory>,
    /// The samples that were read, the simplest first.
    pub order: Vec<SampleId>,
    /// The loci where a large bias or a quirk was found.
    pub odd_loci: BTreeSet<LocusId>,
    trace: Vec<Iteration>,
    /// The MOI of samples outside the data.
    outside_moi: Vec<f64>,
}

impl<'a> Loop<'a> {
    pub fn new(
        data: &'a Data,
        assay: Assay,
        founders: Vec<Founder>,
        outside_moi: Vec<f64>,
        settings: &'a Settings,
        monitor: &'a Monitor,
    ) -> Self {
        let mut seen = vec![0.0; data.panel.n_slots()];
        for reading in data.samples.iter().flat_map(|sample| sample.readings()) {
            for (&allele, share) in reading.alleles.iter().zip(reading.proportions) {
                seen[data.panel.slot(reading.locus, allele)] += share;
            }
        }
        let ids = (0..data.samples.len()).map(SampleId::new);
        let mut order: Vec<SampleId> = ids.filter(|&id| !data.sample(id).is_empty()).collect();
        order.sort_by_cached_key(|&id| {
            let readings = data.sample(id).readings();
            let spread = readings.clone().flat_map(|r| r.proportions).map(|share| share.sqrt());
            (1e6 * (spread.sum::<f64>() + 2.0) / (readings.len() + 1) as f64) as u64
        });
        let moi = MoiPrior::new(outside_moi.clone(), 0.0);
        Self {
            data,
            settings,
            monitor,
            population: Population::new(&data.panel, data.samples.len(), founders, seen, moi),
            assay,
            memories: vec![Memory::default(); data.samples.len()],
            order,
            odd_loci: BTreeSet::new(),
            trace: Vec::new(),
            outside_moi,
        }
    }

    pub fn run(mut self) -> Result<Fit, Stopped> {
        self.warm_up()?;
        self.population.kinship = Kinship::default().shares();
        let mut converged = false;
        let mut moved = self.sweep(Effort::Climb)?;
        while !converged && self.trace.len() < MOST_SWEEPS {
            let before = std::mem::replace(&mut moved, self.sweep(Effort::Check)?);
            converged = self.has_converged(moved, before);
        }
        let samples = posterior::conclude(&self)?;

        Ok(Fit {
            samples,
            trace: self.trace,
            converged,
            abundance: Abundance::PitmanYor(self.population.process),
            bias: self.assay.bias.ln().iter().map(|ln| ln.exp()).collect(),
        })
    }

    /// Learns the assay while no strain may be a relative of another. Otherwise a near copy of a
    /// strain would soak up each biased locus, and the bias would never show.
    fn warm_up(&mut self) -> Result<(), Stopped> {
        self.sweep(Effort::Restart)?;
        self.sweep(Effort::Restart)?;
        for round in 0..MOST_MENDINGS {
            let mended = odd_loci::mend(self, round > 0)?;
            if mended.is_empty() {
                break;
            }
            self.odd_loci.extend(mended);
            self.vote()?;
            self.sweep(Effort::Climb)?;
        }
        self.vote()
    }

    fn has_converged(&self, moved: usize, moved_before: usize) -> bool {
        let readings: usize = self.data.samples.iter().map(|sample| sample.readings().len()).sum();
        let [.., before, now] = &self.trace[..] else { return false };
        let allowed = if moved < moved_before { MOVING } else { WAVERING };
        moved as f64 <= allowed * self.order.len() as f64
            && now.log_likelihood - before.log_likelihood <= GAINING * readings as f64 + 1.0
    }

    /// Has every sample tell its strains what it sees with no regard to the others. Strains that
    /// keep meeting confirm each other's alleles, so the first samples' mistakes would otherwise last.
    fn vote(&mut self) -> Result<(), Stopped> {
        self.monitor.begin("Pooling the samples' alleles", self.order.len());
        let model = Model::new(&self.assay, &self.population, self.settings);
        for batch in self.order.chunks(LARGEST_BATCH) {
            let vote = |work: &mut Workspace, &id: &SampleId| {
                self.monitor
                    .advance(1)
                    .map(|()| (id, self.turn(id).vote(self.context(&model), work)))
            };
            let answers: Vec<_> =
                batch.par_iter().map_init(Workspace::default, vote).collect::<Result<_, _>>()?;
            self.population.commit(answers);
        }
        Ok(())
    }

    pub fn context<'b>(&'b self, model: &'b Model) -> Context<'b> {
        Context { population: &self.population, model, monitor: self.monitor }
    }

    pub fn turn(&self, id: SampleId) -> Turn<'_> {
        Turn { id, sample: self.data.sample(id), memory: &self.memories[id.index()] }
    }

    /// Gives every sample a turn, then learns. Returns the number of samples that moved.
    fn sweep(&mut self, effort: Effort) -> Result<usize, Stopped> {
        let number = self.trace.len();
        let Self { data, monitor, .. } = *self;
        monitor.begin(format!("Phasing, sweep {}", number + 1), self.order.len());
        let model = Model::new(&self.assay, &self.population, self.settings);
        let mut tally = Tally::new(&data.panel);
        for batch in batches(&self.order, number) {
            let context = self.context(&model);
            let take_turn = |work: &mut Workspace, &id: &SampleId| {
                let turn = self.turn(id);
                let effort = if turn.memory.moved { Effort::Restart } else { effort };
                let report = turn
                    .search(context, effort, work, |search, detail| turn.report(search, &detail))?;
                monitor.advance(1).map(|()| report)
            };
            let reports: Vec<_> = batch
                .par_iter()
                .with_max_len(4)
                .map_init(Workspace::default, take_turn)
                .collect::<Result<_, _>>()?;
            let mut answers = Vec::with_capacity(batch.len());
            for (&id, (answer, findings, memory)) in batch.iter().zip(reports) {
                tally.add(&findings, &self.assay);
                self.memories[id.index()] = memory;
                answers.push((id, answer));
            }
            self.population.commit(answers);
        }
        self.assay.learn(&tally, &data.panel, &self.population.frequencies);
        self.learn_priors();
        let moved = self.order.iter().copied().filter(|id| self.memories[id.index()].moved);
        for id in self.population.renew(&moved.collect::<Vec<_>>()) {
            self.memories[id.index()].moved = true;
        }
        let moved = self.memories.iter().filter(|memory| memory.moved).count();
        self.trace.push(self.iteration());
        Ok(moved)
    }

    fn learn_priors(&mut self) {
        let (mut moi, mut kinship) = (self.outside_moi.clone(), Kinship::default());
        for memory in &self.memories {
            moi.iter_mut().zip(&memory.moi).for_each(|(count, chance)| *count += chance);
            for part in &memory.parts {
                match part.source {
                    Source::Shared(_) => {}
                    Source::New => kinship.unrelated += 1.0,
                    Source::Relative(..) => kinship.relative += 1.0,
                    Source::Cross(..) => kinship.cross += 1.0,
                    Source::Sibling(..) => kinship.sibling += 1.0,
                }
            }
        }
        self.population.moi = MoiPrior::new(moi, if self.assay.is_sized() { 0.02 } else { 0.5 });
        if !self.assay.is_sized() {
            let further =
                || self.memories.iter().map(|memory| memory.parts.len().saturating_sub(1));
            let faint = self
                .memories
                .iter()
                .flat_map(|memory| &memory.parts)
                .filter(|part| part.is_faint());
            self.population.faint_share =
                (faint.count() as f64 + 2.0) / (further().sum::<usize>() as f64 + 10.0);
        }
        if !self.population.is_warming_up() {
            self.population.kinship = kinship.shares();
        }
    }

    fn iteration(&self) -> Iteration {
        Iteration {
            log_likelihood: self.memories.iter().map(|memory| memory.ln_evidence).sum(),
            moi: self.population.moi.estimate(),
            concentration: self.assay.concentrations(),
            ..Iteration::default()
        }
    }
}

/// Cuts the samples into batches. Those of the first sweep start small, since the population is
/// empty; the cuts then shift from sweep to sweep, so that no two samples always move together.
fn batches(mut order: &[SampleId], sweep: usize) -> Vec<&[SampleId]> {
    let (total, mut batches) = (order.len(), Vec::new());
    while !order.is_empty() {
        let size = match (sweep, total - order.len()) {
            (0, done) => (done / 8).clamp(2, LARGEST_BATCH),
            (_, 0) => 1 + sweep * 7 % (total / 12).clamp(4, LARGEST_BATCH),
            _ => (total / 12).clamp(4, LARGEST_BATCH),
        };
        let (batch, rest) = order.split_at(size.min(order.len()));
        batches.push(batch);
        order = rest;
    }
    batches
}
