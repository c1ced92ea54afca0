//! From the settled population to each sample's answers.
//!
//! The sets that a last search visits give the posterior over sets. Each is spelt out into
//! haplotypes, which give the ranked solutions and the chance of each allele.

mod rank;
mod spell;
mod strains;
mod ways;

use monitor::Stopped;
use rayon::prelude::*;

use self::spell::Spelling;
use self::strains::Held;
use super::assay::Noise;
use super::likelihood::detail::Detail;
use super::likelihood::model::Model;
use super::likelihood::peaks::Peak;
use super::likelihood::Workspace;
use super::odd_loci;
use super::search::score::Scored;
use super::search::{Effort, Search};
use super::sweep::Loop;
use crate::fit::{SampleFit, SampleNoise, Status};
use crate::ids::SampleId;
use crate::solution::Solution;

/// Sets are spelt out down to this probability, and up to this number.
const LEAST_SET: f64 = 0.003;
const MOST_SETS: usize = 8;

/// No sample lists more solutions than this, whatever was asked.
const MOST_SOLUTIONS: usize = 1000;

/// Under this concentration, an even mixture of two strains reads as anything from 1:4 to 4:1.
const NOISY_CONCENTRATION: f64 = 10.0;

/// A sample is too complex if its strains leave this many peaks a locus unexplained, not counting
/// stutter or peaks under this size. Fewer are enough when it may have no more strains.
const SURPLUS: f64 = 0.6;
const SURPLUS_AT_LIMIT: f64 = 0.15;
const CLEAR_PEAK: f64 = 0.02;

/// A set of strains, spelt out.
struct Set {
    probability: f64,
    scored: Scored,
    spelling: Spelling,
}

pub fn conclude(state: &Loop) -> Result<Vec<SampleFit>, Stopped> {
    state.monitor.begin("Ranking solutions", state.data.samples.len());
    let model = Model::new(&state.assay, &state.population, state.settings);
    let misleads = odd_loci::misleads(state);
    let most = (state.settings.max_solutions as usize).clamp(1, MOST_SOLUTIONS);
    let answer = |work: &mut Workspace, at: usize| {
        let turn = state.turn(SampleId::new(at));
        state.monitor.advance(1)?;
        if turn.sample.is_empty() {
            return Ok((SampleFit { status: Status::Empty, ..SampleFit::default() }, Vec::new()));
        }
        turn.search(state.context(&model), Effort::Climb, work, |search, detail| {
            summarise(search, detail, &misleads, most)
        })
    };
    let samples = (0..state.data.samples.len()).into_par_iter().with_max_len(8);
    let (mut fits, mut held): (Vec<SampleFit>, Vec<Vec<Held>>) =
        samples.map_init(Workspace::default, answer).collect::<Result<_, _>>()?;
    strains::agree_on_spellings(&mut held);
    for (fit, held) in fits.iter_mut().zip(held) {
        fit.carriages = held.into_iter().map(|held| held.carriage).collect();
    }
    Ok(fits)
}

/// A sample's answers. Its carriages come apart, to be agreed with the other samples'.
fn summarise(
    search: &mut Search,
    detail: Detail,
    misleads: &[f64],
    most: usize,
) -> (SampleFit, Vec<Held>) {
    let posterior = search.posterior();
    let (moi, noise) =
        (search.moi(&posterior), sample_noise(search, posterior[0].1.mixture.noise, &detail));
    let likely = posterior.partition_point(|&(chance, _)| chance > LEAST_SET).clamp(1, MOST_SETS);
    let likely: Vec<(f64, Scored)> =
        posterior[..likely].iter().map(|&(chance, set)| (chance, set.clone())).collect();
    let mut detail = Some(detail);
    let spell = |(probability, scored): (f64, Scored)| {
        let detail = detail.take().unwrap_or_else(|| search.detail(&scored.mixture));
        let spelling = Spelling::new(search, &scored.mixture, &detail, misleads, most + 2);
        Set { probability, scored, spelling }
    };
    let sets: Vec<Set> = likely.into_iter().map(spell).collect();
    let ranked = rank::rank(&sets, &moi, most);
    let (call_chances, held) = strains::describe(&sets, &ranked[0], &search.shortlist);
    let sized = search.model.assay.is_sized();
    let solutions: Vec<Solution> = ranked.iter().map(|one| one.solution(&sets, sized)).collect();
    let status = status(search, &solutions[0], &noise);
    let (carriages, noise) = (Vec::new(), Some(noise));
    (SampleFit { status, solutions, moi, call_chances, carriages, noise }, held)
}

fn sample_noise(search: &Search, noise: Noise, detail: &Detail) -> SampleNoise {
    let (peaks, sized) = (search.peaks, search.model.assay.is_sized());
    let mut false_chances = vec![1.0; peaks.peaks.len()];
    for (site, block, lane) in peaks.lanes() {
        for (peak, unclaimed) in peaks.seen(&detail.unclaimed, site, block, lane) {
            false_chances[peak.place] = unclaimed.min(1.0) as f32;
        }
    }
    SampleNoise {
        concentration: if sized { noise.concentration } else { f64::NAN },
        false_rate: noise.false_rate,
        floor: if sized { peaks.floor.proportion } else { f64::NAN },
        false_chances,
    }
}

fn status(search: &Search, best: &Solution, noise: &SampleNoise) -> Status {
    let peaks = search.peaks;
    let unexplained =
        |peak: &&Peak| noise.false_chances[peak.place] > 0.5 && peak.echo.intensity < peak.artefact;
    let surplus =
        peaks.peaks.iter().filter(unexplained).filter(|peak| peak.proportion > CLEAR_PEAK).count();
    let allowed = if best.moi() == search.model.max_moi { SURPLUS_AT_LIMIT } else { SURPLUS };
    if surplus as f64 > allowed * peaks.sites.len() as f64 {
        Status::TooComplex
    } else if best.moi() > 1 && noise.concentration < NOISY_CONCENTRATION {
        Status::TooNoisy
    } else {
        Status::Ok
    }
}
