//! One sample's turn: search it against the others, and say what it has to tell them.

mod findings;

use monitor::{Monitor, Stopped};

use self::findings::Outcome;
use super::assay::floor::{self, ByLevel, Floor};
use super::assay::scale::Scale;
use super::assay::tally::Findings;
use super::assay::{Assay, Noise};
use super::likelihood::detail::Detail;
use super::likelihood::model::Model;
use super::likelihood::peaks::Peaks;
use super::likelihood::prior::{ln_product, Prior};
use super::likelihood::{Likelihood, Member, Workspace};
use super::population::profile::Evidence;
use super::population::{Answer, Holding, Population};
use super::search::mixture::{subsets, Mixture, Part, Source};
use super::search::shortlist::Shortlist;
use super::search::{Effort, Search, LOOSE_CONCENTRATION};
use crate::data::Sample;
use crate::ids::SampleId;

/// What a sample keeps from one turn to the next, beside its holdings.
#[derive(Debug, Clone, Default)]
pub struct Memory {
    /// Its best set, in the order of its holdings. Places in the shortlist have lapsed.
    pub parts: Vec<Part>,
    pub noise: Noise,
    floor: Option<ByLevel>,
    pub moi: Vec<f64>,
    /// The chance that each of its alleles is an artefact.
    artefacts: Vec<f32>,
    /// The log of the sample's evidence, given the other samples.
    pub ln_evidence: f64,
    /// Whether the turn found a clearly better set than the last one.
    pub moved: bool,
}

/// What stays fixed while a batch of samples is searched.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub population: &'a Population<'a>,
    pub model: &'a Model<'a>,
    pub monitor: &'a Monitor,
}

pub struct Turn<'a> {
    pub id: SampleId,
    pub sample: &'a Sample,
    pub memory: &'a Memory,
}

impl Turn<'_> {
    /// Searches the sample, and hands `conclude` the finished search and its best set's detail.
    pub fn search<T>(
        &self,
        context: Context,
        effort: Effort,
        work: &mut Workspace,
        conclude: impl FnOnce(&mut Search, Detail) -> T,
    ) -> Result<T, Stopped> {
        let Context { population, model, monitor } = context;
        let (mut floor, scale) = self.floor_and_scale(model.assay);
        if effort == Effort::Restart && model.assay.is_sized() {
            floor = floor.at_its_highest(self.smallest());
        }
        let peaks = &Peaks::new(self.sample, model, floor, scale, &self.memory.artefacts);
        let shortlist = Shortlist::new(population, self.id, &self.memory.moi, peaks, model);
        let last = self.last_answer(population, &shortlist);
        let mut search = Search { peaks, model, shortlist, monitor, work, visited: Vec::new() };
        let detail = search.run(last, effort)?;
        Ok(conclude(&mut search, detail))
    }

    /// What a finished search tells the population and the assay, and what to remember of it.
    pub fn report(&self, search: &Search, detail: &Detail) -> (Answer, Findings, Memory) {
        let sets = search.posterior();
        let ((chance, best), first) = (sets[0], &search.visited[0].0);
        let findings = Outcome { search, best, detail }.findings(self.smallest());
        let mut artefacts = vec![0.0; findings.alleles.len()];
        for allele in &findings.alleles {
            artefacts[allele.place] = allele.artefact_chance as f32;
        }
        let improved = best.score > first.score + 1.0 && !best.mixture.shares_like(&first.mixture);
        let memory = Memory {
            parts: best.mixture.parts.clone(),
            noise: best.mixture.noise,
            floor: Some(findings.floor),
            moi: search.moi(&sets),
            artefacts,
            ln_evidence: best.score - chance.ln(),
            moved: self.memory.parts.is_empty() || improved,
        };
        let tell = |(at, part): (usize, &Part)| {
            let message = search.shortlist.prior(part.source).message(detail.alleles(at));
            // Replicates share their scatter, and would confirm each other's ghost.
            let ghostly = matches!(part.source, Source::Shared(_) | Source::New)
                && detail.is_unbacked(at, search.peaks);
            let evidence =
                if ghostly { Evidence::default() } else { search.peaks.evidence(&message) };
            (search.shortlist.strain(part.source), evidence)
        };
        (best.mixture.parts.iter().enumerate().map(tell).collect(), findings, memory)
    }

    /// The last answer, with the messages that it would send were nothing known of its strains.
    pub fn vote(&self, context: Context, work: &mut Workspace) -> Answer {
        let Context { population, model, .. } = context;
        let peaks = self.peaks(self.sample, &self.memory.artefacts, model);
        let holdings = &population.holdings[self.id.index()];
        let blank = |held: &Holding| {
            Prior::fresh(&peaks).with_quirks(&population.strain(held.strain).quirks, &peaks)
        };
        let priors: Vec<Prior> = holdings.iter().map(blank).collect();
        let (_, messages) = self.replay(&peaks, &priors, LOOSE_CONCENTRATION, model, work);
        holdings.iter().map(|held| Some(held.strain)).zip(messages).collect()
    }

    /// The log-likelihood of `peaks` at the last answer's proportions, and its messages, were its
    /// strains known as `priors` and its concentration no higher than `most_concentration`.
    pub fn replay(
        &self,
        peaks: &Peaks,
        priors: &[Prior],
        most_concentration: f64,
        model: &Model,
        work: &mut Workspace,
    ) -> (f64, Vec<Evidence>) {
        let Memory { parts, noise, .. } = self.memory;
        let members: Vec<Member> =
            priors.iter().map(|prior| Member { prior, sibling: None }).collect();
        let subsets = subsets(parts, peaks.scale, model.assay);
        let noise = Noise { concentration: noise.concentration.min(most_concentration), ..*noise };
        let detail = Likelihood::new(peaks, &members, model.assay, work).detail(&subsets, noise);
        let tell =
            |(at, prior): (usize, &Prior)| peaks.evidence(&prior.message(detail.alleles(at)));
        let messages = priors.iter().enumerate().map(tell).collect();
        (ln_product(detail.likelihood.into_iter(), peaks), messages)
    }

    /// Lays out the sample, or a part of it, with the floor and the scale of its last turn.
    pub fn peaks(&self, readings: &Sample, own_artefacts: &[f32], model: &Model) -> Peaks {
        let (floor, scale) = self.floor_and_scale(model.assay);
        Peaks::new(readings, model, floor, scale, own_artefacts)
    }

    fn floor_and_scale(&self, assay: &Assay) -> (Floor, Scale) {
        let memory = self.memory;
        let (likelihood, share) = match memory.floor {
            Some(floor) => (floor, memory.noise.concentration / assay.samples.concentration.mean),
            None => (floor::likelihood(self.smallest(), |_| 0.0), 1.0),
        };
        let floor =
            if assay.is_sized() { assay.floors.estimate(&likelihood) } else { Floor::default() };
        (floor, assay.scale.for_sample(share))
    }

    fn smallest(&self) -> f64 {
        self.sample.readings().flat_map(|reading| reading.proportions).fold(1.0, |a, &b| b.min(a))
    }

    /// The last turn's best set. A strain that no other sample holds is new again.
    fn last_answer(&self, population: &Population, shortlist: &Shortlist) -> Option<Mixture> {
        let renewed = |(part, held): (&Part, &Holding)| {
            let source = match (shortlist.place(held.strain), part.source) {
                (Some(place), _) => Source::Shared(place),
                (None, Source::Sibling(..)) => part.source,
                (None, _) => Source::New,
            };
            Part { source, ..*part }
        };
        let parts = self.memory.parts.iter().zip(&population.holdings[self.id.index()]);
        let mixture = Mixture { parts: parts.map(renewed).collect(), noise: self.memory.noise };
        // Two of its strains may have been merged since.
        (mixture.moi() > 0).then(|| mixture.without_repeats())
    }
}
