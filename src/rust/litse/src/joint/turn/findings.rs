//! What one sample's best set says of the assay.

use crate::joint::assay::bias::Pull;
use crate::joint::assay::floor::{self, ByLevel};
use crate::joint::assay::losses::Exposed;
use crate::joint::assay::scale::Trend;
use crate::joint::assay::shrink::Count;
use crate::joint::assay::tally::{AlleleFinding, Findings, LocusFinding};
use crate::joint::likelihood::detail::Detail;
use crate::joint::likelihood::factors::{lower_tail, OUTLIER_ERROR};
use crate::joint::likelihood::lanes::Lanes;
use crate::joint::likelihood::peaks::Site;
use crate::joint::search::mixture::{Part, Source};
use crate::joint::search::score::Scored;
use crate::joint::search::Search;

/// A finished search, its best set, and that set's posterior at every locus.
pub struct Outcome<'a> {
    pub search: &'a Search<'a>,
    pub best: &'a Scored,
    pub detail: &'a Detail,
}

/// One seen allele of a sound, mixed locus, against what was expected of it.
struct Residual {
    /// The chance that it has a residual, and that times the residual, and times its square.
    chance: f64,
    first: f64,
    second: f64,
    proportion: f64,
    /// The change of its signal with the log of its proportion.
    lever: f64,
}

impl Residual {
    /// Its variance as a proportion, but for a factor.
    fn variance(&self) -> f64 {
        (self.proportion / self.lever).powi(2)
    }
}

impl Outcome<'_> {
    /// `smallest` is the sample's smallest reading.
    pub fn findings(&self, smallest: f64) -> Findings {
        let peaks = self.search.peaks;
        let mut findings = Findings {
            noise: self.best.mixture.noise,
            counts: self.best.counts,
            floor: self.floor(smallest),
            loci: Vec::with_capacity(peaks.sites.len()),
            alleles: Vec::with_capacity(peaks.peaks.len()),
            exposed: Vec::with_capacity(peaks.peaks.len()),
            trend: Trend::default(),
        };
        for (site, block, lane) in peaks.lanes() {
            self.add_alleles(&mut findings, site, block, lane);
            self.add_locus(&mut findings, site, block, lane);
            self.add_losses(&mut findings.exposed, site, block, lane);
        }
        findings
    }

    /// The likelihood of each level of the floor, going by the alleles that were lost.
    fn floor(&self, smallest: f64) -> ByLevel {
        let (scale, noise) = (self.search.peaks.scale, self.best.mixture.noise);
        let chance_lost = |part: &Part, level: f64| {
            let floor = level.max(floor::one_molecule(noise.concentration));
            let gap = scale.signal(part.proportion) - scale.signal(floor);
            let censored = lower_tail(Lanes::splat(gap * noise.concentration.sqrt()))[0];
            let failed = noise.dropout * self.search.model.assay.losses.at_size(part.proportion);
            failed + if level > 0.0 { censored } else { 0.0 }
        };
        floor::likelihood(smallest, |level| {
            let losses = self.best.mixture.parts.iter().zip(self.best.lost);
            let losses = losses.filter(|&(_, lost)| lost > 0.05);
            losses.map(|(part, lost)| lost * chance_lost(part, level).ln()).sum()
        })
    }

    /// Adds whether each allele of a locus is true, stutter or another artefact.
    fn add_alleles(&self, findings: &mut Findings, site: &Site, block: usize, lane: usize) {
        let peaks = self.search.peaks;
        let unclaimed = peaks.seen(&self.detail.unclaimed, site, block, lane).map(|(_, p)| p);
        let false_chances = unclaimed.chain(std::iter::repeat(1.0));
        for (peak, chance) in peaks.peaks[site.peaks.clone()].iter().zip(false_chances) {
            let artefact = peak.artefact * findings.noise.false_rate;
            let artefact_chance = chance * artefact / (artefact + peak.echo.intensity);
            findings.alleles.push(AlleleFinding {
                slot: peak.slot,
                place: peak.place,
                proportion: peak.proportion,
                artefact_chance,
                stutter_chance: chance - artefact_chance,
                echo: peak.echo,
                pull: Pull::default(),
            });
        }
        findings.counts.false_rate.events += (site.peaks.len() - site.laid) as f64;
    }

    /// Adds a locus, whose alleles were the last to be added.
    fn add_locus(&self, findings: &mut Findings, site: &Site, at: usize, lane: usize) {
        let (block, outlier) = (&self.search.peaks.blocks[at], self.detail.outlier[at][lane]);
        let (scatter, outlier) = if block.mixed[lane] > 0.0 {
            (self.add_residuals(findings, site, at, lane), Count { events: outlier, exposure: 1.0 })
        } else {
            // A lone allele is an outlier only in the chance that it lost another.
            let events = (outlier - block.outlier[lane]).max(0.0);
            (Count::default(), Count { events, exposure: OUTLIER_ERROR })
        };
        let (opening, alleles) = (findings.noise.false_rate * site.opening, site.peaks.len());
        findings.loci.push(LocusFinding { locus: site.locus, scatter, outlier, opening, alleles });
    }

    /// Adds what a mixed locus says of bias and of the scale, and returns its scatter.
    fn add_residuals(&self, findings: &mut Findings, site: &Site, at: usize, lane: usize) -> Count {
        let (peaks, power) = (self.search.peaks, self.search.peaks.scale.power());
        let (block, c) = (&peaks.blocks[at], self.detail.concentration[at][lane]);
        let residuals = || {
            peaks.laid(site).iter().zip(block.rows.start + 1..).map(|(peak, row)| {
                let [chance, first, second] = self.detail.residuals[row].map(|sum| sum[lane]);
                let lever = power * peaks.rows[row].signal[lane];
                Residual { chance, first, second, proportion: peak.corrected, lever }
            })
        };
        let sum = |term: fn(&Residual) -> f64| residuals().map(|r| term(&r)).sum::<f64>();
        let (pull, variance) = (sum(|r| r.lever * r.first), sum(|r| r.chance * r.variance()));
        // The proportions sum to 1, which takes this many degrees of freedom.
        let bound = residuals().map(|r| r.chance).fold(0.0, f64::max);
        let first = findings.alleles.len() - site.peaks.len();
        for (allele, r) in findings.alleles[first..].iter_mut().zip(residuals()) {
            let stiffness = c * r.lever * r.lever * r.chance;
            allele.pull = Pull {
                slope: c * (r.lever * r.first - r.proportion * pull),
                stiffness,
                information: stiffness * (1.0 - r.proportion).max(0.0),
                readings: r.chance,
            };
            if r.chance > 0.05 {
                let signal_ratio = (1.0 - power * r.first / (r.chance * r.lever)).max(0.05);
                let ln_expected = r.proportion.ln() + signal_ratio.ln() / power;
                let freedom = r.chance * (1.0 - bound * r.variance() / variance).max(0.0);
                findings.trend.add(ln_expected, freedom, c * r.second);
            }
        }
        let bounded = self.detail.concentration[at];
        let share = block.own_share(bounded, findings.noise.concentration)[lane];
        Count {
            events: 0.5 * share * (sum(|r| r.chance) - bound),
            exposure: 0.5 * share * c * sum(|r| r.second) / block.precision[lane],
        }
    }

    /// Adds the alleles that the strains have at a sound locus, whether they were seen or lost.
    fn add_losses(&self, exposed: &mut Vec<Exposed>, site: &Site, block: usize, lane: usize) {
        let sound = 1.0 - self.detail.outlier[block][lane];
        for (peak, unclaimed) in self.search.peaks.seen(&self.detail.unclaimed, site, block, lane) {
            let (slot, chance) = (Some(peak.slot), (1.0 - unclaimed) * sound);
            exposed.push(Exposed { slot, proportion: peak.corrected, chance, lost: false });
        }
        let parts = &self.best.mixture.parts;
        let failed = || self.detail.failed[block][..parts.len()].iter().map(|chance| chance[lane]);
        // Strains that are lost together are mostly on one allele.
        let together = failed().sum::<f64>().max(1.0);
        for (part, chance) in parts.iter().zip(failed()).filter(|&(_, chance)| chance > 1e-3) {
            let (slot, chance) = (self.lost_slot(part.source, site), chance / together);
            exposed.push(Exposed { slot, proportion: part.proportion, chance, lost: true });
        }
    }

    /// The unseen allele that a strain most likely has, if other samples say so.
    fn lost_slot(&self, source: Source, site: &Site) -> Option<usize> {
        let Source::Shared(place) = source else { return None };
        let Search { shortlist, model, peaks, .. } = self.search;
        let unseen = |slot: usize| peaks.laid(site).iter().all(|peak| peak.slot != slot);
        let profile = &shortlist.candidates[place].profile;
        let mut listed = profile.listed(site.locus, &model.frequencies);
        listed.find(|&(slot, chance)| chance > 0.5 && unseen(slot)).map(|(slot, _)| slot)
    }
}
