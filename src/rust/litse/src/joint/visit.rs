//! One sample's turn: search it against the others, and say what it has to tell them.

use monitor::{Monitor, Stopped};

use super::assay::floor::{self, ByLevel, Floor};
use super::assay::losses::Exposed;
use super::assay::scale::Scale;
use super::assay::shrink::Count;
use super::assay::{AlleleFinding, Assay, Findings, LocusFinding, Noise};
use super::likelihood::factors::{lower_tail, OUTLIER_ERROR};
use super::likelihood::lanes::Lanes;
use super::likelihood::peaks::{Peaks, Setting, Site};
use super::likelihood::{prior::Prior, share_of_variance, Detail, Likelihood, Member, Workspace};
use super::population::profile::Evidence;
use super::population::{Answer, Holding, Population};
use super::search::mixture::{Mixture, Part, Source};
use super::search::moves::message;
use super::search::score::{subsets, Scored};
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
    pub floor: Option<ByLevel>,
    pub moi: Vec<f64>,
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
    pub setting: &'a Setting<'a>,
    pub max_moi: usize,
    pub monitor: &'a Monitor,
}

pub struct Turn<'a> {
    pub id: SampleId,
    pub sample: &'a Sample,
    pub memory: &'a Memory,
}

impl Turn<'_> {
    /// The sample's floor and scale, going by its last turn.
    pub fn floor_and_scale(&self, assay: &Assay) -> (Floor, Scale) {
        let Memory { noise, floor, .. } = self.memory;
        let floor_unknown = floor.is_none();
        let likelihood = floor.unwrap_or_else(|| floor::likelihood(self.smallest(), |_| 0.0));
        let floor = assay.is_sized().then(|| assay.floors.estimate(&likelihood));
        let share = if floor_unknown {
            1.0
        } else {
            noise.concentration / assay.samples.concentration.mean
        };
        (floor.unwrap_or_default(), assay.scale.for_sample(share))
    }

    /// Searches the sample, and hands `conclude` the finished search and its best set's detail.
    pub fn search<T>(
        &self,
        context: Context,
        effort: Effort,
        work: &mut Workspace,
        conclude: impl FnOnce(&mut Search, Detail) -> T,
    ) -> Result<T, Stopped> {
        let Context { population, setting, max_moi, monitor } = context;
        let (floor, scale) = self.floor_and_scale(setting.assay);
        let peaks = &Peaks::new(self.sample, setting, floor, scale, &self.memory.artefacts);
        let shortlist = Shortlist::new(population, self.id, &self.memory.moi, peaks, setting);
        let last = self.last_answer(population, &shortlist);
        let mut search =
            Search { peaks, setting, shortlist, max_moi, monitor, work, visited: Vec::new() };
        let detail = search.run(last, effort)?;
        Ok(conclude(&mut search, detail))
    }

    /// The message to each strain of the last answer, were nothing known of any of them.
    pub fn vote(
        &self,
        population: &Population,
        setting: &Setting,
        work: &mut Workspace,
    ) -> Vec<Evidence> {
        let (Memory { parts, noise, artefacts, .. }, assay) = (self.memory, setting.assay);
        let (floor, scale) = self.floor_and_scale(assay);
        let peaks = Peaks::new(self.sample, setting, floor, scale, artefacts);
        let blank = |held: &Holding| {
            Prior::fresh(&peaks).with_quirks(&population.strain(held.strain).quirks, &peaks)
        };
        let priors: Vec<Prior> = population.holdings[self.id.index()].iter().map(blank).collect();
        let members: Vec<Member> =
            priors.iter().map(|prior| Member { prior, sibling: None }).collect();
        let subsets = subsets(parts, scale, assay);
        let detail = Likelihood::new(&peaks, &members, assay.samples.false_rate.mean, work).detail(
            &subsets,
            Noise { concentration: noise.concentration.min(LOOSE_CONCENTRATION), ..*noise },
        );
        detail
            .alleles
            .iter()
            .zip(&priors)
            .map(|(posterior, prior)| peaks.evidence(&message(posterior, prior)))
            .collect()
    }

    /// What a finished search tells the population and the assay, and what to remember of it.
    pub fn report(&self, search: &Search, detail: &Detail) -> (Answer, Findings, Memory) {
        let sets = search.posterior();
        let (chance, best) = sets[0];
        let findings = self.findings(search, best, detail);
        let mut moi = vec![0.0; search.max_moi];
        sets.iter().for_each(|(chance, set)| moi[set.mixture.moi() - 1] += chance);
        let mut artefacts = vec![0.0; findings.alleles.len()];
        let peaks =
            search.peaks.sites.iter().flat_map(|site| &search.peaks.peaks[site.peaks.clone()]);
        peaks
            .zip(&findings.alleles)
            .for_each(|(peak, found)| artefacts[peak.place] = found.artefact_chance as f32);
        let shared = |set: &Scored| {
            let parts = set.mixture.canonical().into_iter();
            parts
                .map(|part| if part.source.is_new() { Source::New } else { part.source })
                .collect::<Vec<_>>()
        };
        let first = &search.visited[0].0;
        let moved = self.memory.parts.is_empty()
            || (best.score > first.score + 1.0 && shared(best) != shared(first));
        let memory = Memory {
            parts: best.mixture.parts.clone(),
            noise: best.mixture.noise,
            floor: Some(findings.floor),
            moi,
            artefacts,
            ln_evidence: best.score - chance.ln(),
            moved,
        };
        (answer(search, &best.mixture, detail), findings, memory)
    }

    fn smallest(&self) -> f64 {
        self.sample.readings().flat_map(|reading| reading.proportions).fold(1.0, |a, &b| b.min(a))
    }

    fn last_answer(&self, population: &Population, shortlist: &Shortlist) -> Option<Mixture> {
        let holdings = population.holdings[self.id.index()].iter();
        let parts = self.memory.parts.iter().zip(holdings).map(|(part, held)| {
            let new =
                if matches!(part.source, Source::Sibling(..)) { part.source } else { Source::New };
            Part { source: shortlist.place(held.strain).map_or(new, Source::Shared), ..*part }
        });
        let mut mixture = Mixture { parts: parts.collect(), noise: self.memory.noise };
        // Two of its strains may have been merged since.
        for at in (0..mixture.moi()).rev() {
            let source = mixture.parts[at].source;
            if let Some(twin) = mixture.parts[..at]
                .iter()
                .position(|part| !source.is_new() && part.source == source)
            {
                mixture = mixture.drop(at, Some(twin));
            }
        }
        (mixture.moi() > 0).then_some(mixture)
    }

    fn findings(&self, search: &Search, best: &Scored, detail: &Detail) -> Findings {
        let (peaks, noise, scale) = (search.peaks, best.mixture.noise, search.peaks.scale);
        let losses = || best.mixture.parts.iter().zip(best.lost).filter(|(_, lost)| *lost > 0.05);
        let ln_losses = |level: f64| {
            let ln_loss = |(part, lost): (&Part, f64)| {
                let clearance = (scale.signal(part.proportion)
                    - scale.signal(level.max(floor::one_molecule(noise.concentration))))
                    * noise.concentration.sqrt();
                let censored =
                    if level > 0.0 { lower_tail(Lanes::splat(clearance))[0] } else { 0.0 };
                lost * (censored
                    + noise.dropout * search.setting.assay.losses.at_size(part.proportion))
                .ln()
            };
            losses().map(ln_loss).sum()
        };
        let mut findings = Findings {
            noise,
            counts: best.counts,
            floor: floor::likelihood(self.smallest(), ln_losses),
            loci: Vec::with_capacity(peaks.sites.len()),
            alleles: Vec::with_capacity(peaks.peaks.len()),
            ..Findings::default()
        };
        for (site, block, lane) in peaks.lanes() {
            add_site(&mut findings, search, detail, (site, block, lane));
        }
        findings.exposed = exposed(search, &best.mixture, detail);
        findings.counts.false_rate.events +=
            peaks.sites.iter().map(|s| s.peaks.len() - s.laid).sum::<usize>() as f64;
        findings
    }
}

/// For each strain of a mixture: which one it is, and the log of its message to it.
fn answer(search: &Search, mixture: &Mixture, detail: &Detail) -> Answer {
    let tell = |(part, posterior): (&Part, &Vec<Lanes>)| {
        let message = message(posterior, &search.shortlist.prior(part.source));
        (search.shortlist.strain(part.source), search.peaks.evidence(&message))
    };
    mixture.parts.iter().zip(&detail.alleles).map(tell).collect()
}

/// The alleles that the mixture's strains have at sound loci, whether they were seen or lost.
fn exposed(search: &Search, mixture: &Mixture, detail: &Detail) -> Vec<Exposed> {
    let (peaks, mut exposed) = (search.peaks, Vec::with_capacity(search.peaks.peaks.len()));
    for (site, block, lane) in peaks.lanes() {
        let unclaimed = &detail.unclaimed[peaks.blocks[block].rows.start + 1..];
        exposed.extend(peaks.laid(site).iter().zip(unclaimed).map(|(peak, unclaimed)| Exposed {
            slot: Some(peak.slot),
            proportion: peak.corrected,
            chance: (1.0 - unclaimed[lane]) * (1.0 - detail.outlier[block][lane]),
            lost: false,
        }));
        let failed = &detail.failed[block][..mixture.moi()];
        // Strains that are lost together are mostly on one allele.
        let together = failed.iter().map(|chance| chance[lane]).sum::<f64>().max(1.0);
        for (part, chance) in
            mixture.parts.iter().zip(failed).filter(|(_, chance)| chance[lane] > 1e-3)
        {
            let slot = match part.source {
                Source::Shared(place) => {
                    let mut listed = search.shortlist.candidates[place]
                        .profile
                        .listed(site.locus, &search.setting.frequencies);
                    let unseen =
                        |slot: usize| peaks.laid(site).iter().all(|peak| peak.slot != slot);
                    listed
                        .find(|&(slot, chance)| chance > 0.5 && unseen(slot))
                        .map(|(slot, _)| slot)
                }
                _ => None,
            };
            exposed.push(Exposed {
                slot,
                proportion: part.proportion,
                chance: chance[lane] / together,
                lost: true,
            });
        }
    }
    exposed
}

/// Adds what one locus says of the assay.
fn add_site(
    findings: &mut Findings,
    search: &Search,
    detail: &Detail,
    (site, at, lane): (&Site, usize, usize),
) {
    let (peaks, scale, noise) = (search.peaks, search.peaks.scale, findings.noise);
    let (block, first) = (&peaks.blocks[at], findings.alleles.len());
    let rows = block.rows.start + 1..block.rows.start + 1 + site.laid;
    for (at, peak) in peaks.peaks[site.peaks.clone()].iter().enumerate() {
        let chance = if at < site.laid { detail.unclaimed[rows.start + at][lane] } else { 1.0 };
        let artefact = peak.artefact * noise.false_rate;
        let artefact_chance = chance * artefact / (artefact + peak.echo.intensity);
        findings.alleles.push(AlleleFinding {
            slot: peak.slot,
            proportion: peak.proportion,
            artefact_chance,
            stutter_chance: chance - artefact_chance,
            echo: peak.echo,
            ..AlleleFinding::default()
        });
    }
    let mut found = LocusFinding {
        locus: site.locus,
        opening: noise.false_rate * site.opening,
        alleles: site.peaks.len(),
        ..LocusFinding::default()
    };
    if block.mixed[lane] > 0.0 {
        let (c, outlier) = (detail.concentration[at][lane], detail.outlier[at][lane]);
        // For each row: its chance of a residual and their moments, its signal's change with the
        // log of its size, and its variance as a proportion.
        let terms = || {
            rows.clone().zip(peaks.laid(site)).map(|(row, peak)| {
                let lever = scale.power() * peaks.rows[row].signal[lane];
                (
                    detail.residuals[row].map(|moment| moment[lane]),
                    lever,
                    (peak.corrected / lever).powi(2),
                    peak,
                )
            })
        };
        let (mut claimed, mut squares, mut pull, mut variance) = (0.0, 0.0, 0.0, 1e-300);
        for (moments, lever, own_variance, _) in terms() {
            (claimed, squares) = (claimed + moments[0], squares + c * moments[2]);
            (pull, variance) =
                (pull + c * lever * moments[1], variance + moments[0] * own_variance);
        }
        let sound = terms().map(|term| term.0[0]).fold(0.0, f64::max);
        for (allele, (moments, lever, own_variance, peak)) in
            findings.alleles[first..].iter_mut().zip(terms())
        {
            allele.pull.slope = c * lever * moments[1] - peak.corrected * pull;
            allele.pull.stiffness = c * lever * lever * moments[0];
            allele.pull.readings = moments[0];
            allele.pull.information = allele.pull.stiffness * (1.0 - peak.corrected).max(0.0);
            if moments[0] > 0.05 {
                let expected = peak.corrected
                    * (1.0 - scale.power() * moments[1] / (moments[0] * lever))
                        .max(0.05)
                        .powf(1.0 / scale.power());
                let freedom = moments[0] * (1.0 - own_variance * sound / variance).max(0.0);
                findings.trend.add(expected.ln(), freedom, c * moments[2]);
            }
        }
        let share = share_of_variance(block, detail.concentration[at], noise.concentration)[lane];
        found.scatter = Count {
            events: 0.5 * share * (claimed - sound),
            exposure: 0.5 * share * squares / block.precision[lane],
        };
        found.outlier = Count { events: outlier, exposure: 1.0 };
    } else {
        // A lone allele is an outlier only in the chance that it lost another.
        let excess = detail.outlier[at][lane] - block.outlier[lane];
        found.outlier = Count { events: excess.max(0.0), exposure: OUTLIER_ERROR };
    }
    findings.loci.push(found);
}
