//! The strains that a sample might hold, as the other samples know them.

use std::borrow::Cow;

use super::mixture::{Mixture, Source};
use crate::ids::{LocusId, SampleId, StrainId};
use crate::joint::likelihood::lanes::Lanes;
use crate::joint::likelihood::model::Model;
use crate::joint::likelihood::peaks::Peaks;
use crate::joint::likelihood::prior::Prior;
use crate::joint::population::index::{Query, QUERY_LOCI};
use crate::joint::population::process::DIVERGENCES;
use crate::joint::population::profile::{Evidence, Profile};
use crate::joint::population::{Holding, Population};
use crate::order::Order;

/// How many strains one query of the index may add.
const LENGTH: usize = 14;

pub struct Candidate<'a> {
    pub id: StrainId,
    /// The chance that a strain drawn from the population is this one.
    pub chance: f64,
    pub profile: Cow<'a, Profile>,
    pub prior: Prior,
}

/// The population with one sample taken out. A sample must not vote for itself: that is what keeps
/// the probabilities honest.
pub struct Shortlist<'a> {
    population: &'a Population<'a>,
    own: &'a [Holding],
    pub candidates: Vec<Candidate<'a>>,
    pub fresh: Prior,
    /// Whether strains that fit the sample's alleles as well as those listed were left out.
    pub crowded: bool,
    /// The sum of all strains' weights, and the chance of a new one.
    total: f64,
    new_chance: f64,
    moi: Vec<f64>,
}

impl<'a> Shortlist<'a> {
    /// `own_moi` is the posterior that the sample added to the population's.
    pub fn new(
        population: &'a Population,
        sample: SampleId,
        own_moi: &[f64],
        peaks: &Peaks,
        model: &Model,
    ) -> Self {
        let own = &population.holdings[sample.index()][..];
        let sole =
            own.iter().filter(|held| population.strain(held.strain).count < 1.0 + 1e-6).count();
        let (strains, draws) =
            (population.n_strains - sole as f64, population.n_draws - own.len() as f64);
        let total = draws + population.process.strength;
        let mut shortlist = Self {
            population,
            own,
            candidates: Vec::with_capacity(LENGTH + own.len()),
            fresh: Prior::fresh(peaks),
            crowded: false,
            total,
            new_chance: population.process.new_weight(strains) / total,
            moi: population.moi.shares(own_moi),
        };
        own.iter().for_each(|held| shortlist.include(held.strain, peaks, model));
        let seen: Vec<Lanes> = peaks.rows.iter().map(|row| row.present).collect();
        shortlist.crowded = shortlist.extend(&seen, peaks, model);
        shortlist
    }

    /// Adds the strains that best fit the rows that `wanted` puts above 0.1. Returns whether some
    /// that fit about as well were left out.
    pub fn extend(&mut self, wanted: &[Lanes], peaks: &Peaks, model: &Model) -> bool {
        let rows = |block: usize, lane: usize| {
            peaks.blocks[block].rows.clone().skip(1).filter(move |&row| wanted[row][lane] > 0.1)
        };
        // The loci where a strain is least likely to fit by chance.
        let mut loci: Vec<(f64, usize, usize)> = (peaks.lanes())
            .map(|(_, b, lane)| {
                (rows(b, lane).map(|row| peaks.rows[row].frequency[lane]).sum(), b, lane)
            })
            .filter(|&(chance, _, _)| chance > 0.0)
            .collect();
        loci.sort_rising(|item| item.0);
        loci.truncate(QUERY_LOCI);
        let mut query = Query::default();
        for &(_, block, lane) in &loci {
            query.push_locus(rows(block, lane).map(|row| peaks.rows[row].slots[lane]));
        }
        // Half of a faint strain's alleles may be lost, and a relative differs at half its loci.
        let by_chance: f64 = loci.iter().map(|(chance, _, _)| 1.0 - chance).sum();
        let allowed = ((0.9 * by_chance) as usize + 1).min(loci.len().saturating_sub(1));
        let most = LENGTH + self.own.len();
        let nearest = self.population.index.nearest(&query, allowed, most);
        nearest.iter().for_each(|&(_, id)| self.include(id, peaks, model));
        nearest.len() == most && nearest[most - 1].0 <= 1 + loci.len() / 16
    }

    fn include(&mut self, id: StrainId, peaks: &Peaks, model: &Model) {
        let (population, strain) = (self.population, self.population.strain(id));
        let own = || self.own.iter().filter(|held| held.strain == id);
        let count = strain.count - own().count() as f64;
        if count < 1e-6 || self.place(id).is_some() {
            return;
        }
        let profile = own().next().map_or(Cow::Borrowed(&strain.profile), |_| {
            let others = Evidence::sum(
                strain.evidence.terms().chain(own().flat_map(|held| held.message.negated())),
            );
            Cow::Owned(Profile::new(&others, population.panel, &population.frequencies))
        });
        let chance = population.process.weight(count.max(1.0)) * count.min(1.0) / self.total;
        self.candidates.push(Candidate {
            id,
            chance,
            prior: Prior::from_loci(|locus| profile.at(locus), peaks, model)
                .with_quirks(&strain.quirks, peaks),
            profile,
        });
    }

    pub fn allows_kin(&self) -> bool {
        !self.population.is_warming_up()
    }

    pub fn allows_faint(&self) -> bool {
        self.population.faint_share > 0.0
    }

    /// Whether a strain fails to amplify at a locus.
    pub fn lacks(&self, source: Source, locus: LocusId) -> bool {
        let mut quirks =
            self.strain(source).into_iter().flat_map(|id| &self.population.strain(id).quirks);
        quirks.any(|quirk| quirk.locus == locus && quirk.is_null())
    }

    /// Which of the population's strains a source is, if it is one.
    pub fn strain(&self, source: Source) -> Option<StrainId> {
        let Source::Shared(place) = source else { return None };
        Some(self.candidates[place].id)
    }

    pub fn place(&self, id: StrainId) -> Option<usize> {
        self.candidates.iter().position(|candidate| candidate.id == id)
    }

    /// What is known of a strain from this source, but for a sibling's parent.
    pub fn prior(&self, source: Source) -> Cow<'_, Prior> {
        match source {
            Source::Shared(place) => Cow::Borrowed(&self.candidates[place].prior),
            Source::New | Source::Sibling(..) => Cow::Borrowed(&self.fresh),
            Source::Cross(a, b) => {
                let (a, b) = (&self.candidates[a].prior, &self.candidates[b].prior);
                Cow::Owned(a.diverged(0.5, b).diverged(source.divergence(), &self.fresh))
            }
            Source::Relative(place, _) => {
                Cow::Owned(self.candidates[place].prior.diverged(source.divergence(), &self.fresh))
            }
        }
    }

    /// The chance that one strain of a sample with this MOI is from `source`.
    pub fn chance(&self, source: Source, moi: usize) -> f64 {
        let (kinship, levels) = (self.population.kinship, DIVERGENCES.len() as f64);
        let parent =
            |place: usize| self.candidates[place].chance / (1.0 - self.new_chance).max(0.1);
        match source {
            Source::Shared(place) => self.candidates[place].chance,
            Source::New => self.new_chance * kinship.unrelated,
            Source::Relative(place, _) => {
                self.new_chance * kinship.relative * parent(place) / levels
            }
            Source::Cross(a, b) => self.new_chance * kinship.cross * 2.0 * parent(a) * parent(b),
            Source::Sibling(..) => self.new_chance * kinship.sibling / (levels * (moi - 1) as f64),
        }
    }

    /// The log prior of a mixture's MOI and strains, which are drawn in any order and not put back.
    pub fn ln_prior(&self, mixture: &Mixture) -> f64 {
        let moi = mixture.moi();
        let chances =
            || mixture.parts.iter().map(|part| (part.source, self.chance(part.source, moi)));
        let taken = chances().filter(|(source, _)| !source.is_new()).map(|(_, p)| p).sum::<f64>();
        let draw = |(before, (_, chance)): (usize, (Source, f64))| {
            (before + 1) as f64 * chance / (1.0 - taken * before as f64 / moi as f64)
        };
        let faint = mixture.parts.iter().filter(|part| part.is_faint()).count() as i32;
        let share = self.population.faint_share;
        // One strain at least is seen clearly.
        let faintness = share.powi(faint) * (1.0 - share).powi((moi as i32 - 1 - faint).max(0));
        (self.moi[moi - 1] * faintness).ln()
            + chances().enumerate().map(draw).map(f64::ln).sum::<f64>()
    }
}
