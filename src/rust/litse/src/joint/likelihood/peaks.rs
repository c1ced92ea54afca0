//! One sample's readings, freed of bias and laid out for the likelihood.
//!
//! Loci with as many alleles share a *block*, one to a lane. A block has a *row* for each allele
//! that was seen, the tallest first, after a first row that stands for all the unseen ones.

use std::f64::consts::TAU;
use std::ops::Range;

use super::lanes::{Lanes, WIDTH};
use super::model::Model;
use super::prior::MUTATION;
use crate::data::{Measure, Reading, Sample};
use crate::ids::{AlleleId, LocusId};
use crate::joint::assay::artefacts;
use crate::joint::assay::floor::Floor;
use crate::joint::assay::scale::Scale;
use crate::joint::assay::stutter::Echo;
use crate::joint::population::profile::Evidence;
use crate::order::Order;

/// The slot of a lane that has no allele in a row.
pub const NO_SLOT: u32 = u32::MAX;

/// One allele that was seen.
#[derive(Debug, Clone, Copy)]
pub struct Peak {
    pub slot: usize,
    /// Its place among all of the sample's alleles.
    pub place: usize,
    /// As read, and once freed of bias and stutter.
    pub proportion: f64,
    pub corrected: f64,
    /// The chance that it is false, going by its size and its allele alone.
    pub suspicion: f64,
    pub echo: Echo,
    /// The density of an artefact like it, for each unit of the sample's rate.
    pub artefact: f64,
    /// Its share of the locus's false alleles.
    share: f64,
    /// 1, falling to nearly 0 for a peak too dominant to be false.
    room: f64,
}

/// One locus that was read.
#[derive(Debug, Clone)]
pub struct Site {
    pub locus: LocusId,
    /// Its part of [`Peaks::peaks`]. The first `laid` have rows; the rest are false.
    pub peaks: Range<usize>,
    pub laid: usize,
    /// Turns an allele's share into its part of the locus's false alleles.
    pub opening: f64,
    /// The sum by which the corrected proportions were divided.
    total: f64,
    depth: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Block {
    pub rows: Range<usize>,
    /// 1 in the lanes that hold a locus of their own. The others repeat the last.
    pub used: Lanes,
    /// 1 where the proportions say something: two alleles or more, with sizes.
    pub mixed: Lanes,
    /// The locus's concentration relative to the sample's, and the variance that no c removes.
    pub precision: Lanes,
    pub least_variance: Lanes,
    /// The signal under which an allele without bias is lost.
    pub floor: Lanes,
    /// Rows treat the alleles as independent, but they sum to 1. This, over root c, mends that.
    pub closure: Lanes,
    pub outlier: Lanes,
    /// The density of a reading whose proportions tell nothing.
    pub flat: Lanes,
    /// The chance that two strains on unseen alleles are on the same one.
    pub together: Lanes,
    /// The sums over unseen alleles, by frequency, of their gain and their proneness to loss.
    pub unseen: [Lanes; 2],
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    pub slots: [u32; WIDTH],
    /// 1 in the lanes that have an allele here.
    pub present: Lanes,
    pub frequency: Lanes,
    pub signal: Lanes,
    /// The density, over root c, of this reading when it is just what was expected.
    pub height: Lanes,
    /// The density of this reading as a false allele is the sample's rate times `artefact`, plus
    /// `stutter`. Where there is no allele, that comes to 1.
    pub artefact: Lanes,
    pub stutter: Lanes,
    /// Its share of the locus's false alleles.
    pub share: Lanes,
    /// The same at an outlier, where its size counts only if it is dominant.
    pub stray: Lanes,
    /// The odds that it would have been lost, for each unit of the dropout rate.
    pub fragility: Lanes,
}

#[derive(Debug, Clone)]
pub struct Peaks {
    pub peaks: Vec<Peak>,
    /// Site i is in lane i % WIDTH of block i / WIDTH.
    pub sites: Vec<Site>,
    pub blocks: Vec<Block>,
    pub rows: Vec<Row>,
    pub floor: Floor,
    pub scale: Scale,
    /// The number of typical loci that the sample's loci count for, as to false alleles.
    pub false_exposure: f64,
}

impl Peaks {
    /// `own_artefacts` is what the sample last added to each of its alleles' records.
    pub fn new(
        sample: &Sample,
        model: &Model,
        floor: Floor,
        scale: Scale,
        own_artefacts: &[f32],
    ) -> Self {
        let mut peaks = Vec::with_capacity(own_artefacts.len());
        let read = |reading| Site::new(&reading, model, own_artefacts, &mut peaks);
        let mut sites: Vec<Site> = sample.readings().map(read).collect();
        sites.sort_falling(|site| site.laid as f64);
        let false_exposure = sites.iter().map(|s| model.assay.artefacts.at_locus(s.locus)).sum();
        let mut rows = Vec::new();
        let lay = |sites: &[Site]| Block::new(sites, &peaks, model, floor, scale, &mut rows);
        let blocks = sites.chunks(WIDTH).map(lay).collect();
        Self { peaks, sites, blocks, rows, floor, scale, false_exposure }
    }

    /// Each site with its block and its lane.
    pub fn lanes(&self) -> impl Iterator<Item = (&Site, usize, usize)> {
        self.sites.iter().enumerate().map(|(at, site)| (site, at / WIDTH, at % WIDTH))
    }

    /// A message laid out like the rows, as evidence on the alleles.
    pub fn evidence(&self, message: &[Lanes]) -> Evidence {
        let mut terms = vec![(0, 0.0); self.peaks.len()];
        for (site, block, lane) in self.lanes() {
            let rows = &message[self.blocks[block].rows.clone()];
            // Whatever the strain's allele, this copy may have mutated to one that was seen.
            let shares =
                self.rows[self.blocks[block].rows.clone()].iter().map(|row| row.share[lane]);
            let mutated = MUTATION
                * shares.zip(rows).map(|(share, row)| share * row[lane]).sum::<f64>()
                + 1e-100;
            let unseen = rows[0][lane] + mutated;
            for (peak, row) in self.laid(site).iter().zip(&rows[1..]) {
                let ratio = ((row[lane] + mutated) / unseen) as f32;
                terms[peak.place] = (peak.slot as u32, ratio.ln());
            }
        }
        Evidence::sum(terms.into_iter().filter(|term| term.1 != 0.0))
    }

    /// Each peak of a site that has a row, with its value among those laid out like the rows.
    pub fn seen<'a>(
        &'a self,
        values: &'a [Lanes],
        site: &Site,
        block: usize,
        lane: usize,
    ) -> impl Iterator<Item = (&'a Peak, f64)> {
        let values = values[self.blocks[block].rows.start + 1..].iter();
        self.laid(site).iter().zip(values.map(move |value| value[lane]))
    }

    /// The peaks of a site that have rows, the tallest first.
    pub fn laid(&self, site: &Site) -> &[Peak] {
        &self.peaks[site.peaks.clone()][..site.laid]
    }
}

impl Site {
    fn new(reading: &Reading, model: &Model, own: &[f32], all: &mut Vec<Peak>) -> Self {
        let (Model { panel, assay, frequencies, .. }, locus) = (model, reading.locus);
        let slot = |allele: AlleleId| panel.slot(locus, allele);
        let share = |slot: usize| artefacts::share(frequencies[slot], panel.n_alleles(locus));
        let seen: f64 = reading.alleles.iter().map(|&allele| share(slot(allele))).sum();
        let opening = 1.0 / (1.0 - seen).max(0.3);
        let start = all.len();
        let depth = if assay.measure == Measure::Reads { reading.total } else { f64::INFINITY };
        for (at, (&allele, &proportion)) in
            reading.alleles.iter().zip(reading.proportions).enumerate()
        {
            let (slot, place) = (slot(allele), start + at);
            let own = own.get(place).map_or(0.0, |&chance| f64::from(chance));
            let share = (opening * share(slot)).min(1.0);
            let size =
                if assay.is_sized() { assay.artefacts.size_density(proportion) } else { 1.0 };
            // A false allele that is nearly the whole locus needs all the true ones gone as well.
            let room = if assay.is_sized() {
                (2.0 * (1.0 - proportion) + 5.0 / depth).clamp(1e-3, 1.0).powi(2)
            } else {
                1.0
            };
            let rate =
                room * assay.artefacts.at_locus(locus) * assay.artefacts.proneness(slot, own);
            let (artefact, echo) = (rate * share * size, assay.stutter.echo(panel, reading, at));
            // A sample has two strains or so, of any size.
            let false_density = assay.samples.false_rate.mean * artefact + echo.intensity;
            let suspicion = false_density / (false_density + 3.0 * frequencies[slot]);
            let corrected = (proportion - echo.expected).max(0.3 * proportion) / model.bias[slot];
            all.push(Peak {
                slot,
                place,
                proportion,
                corrected,
                suspicion,
                echo,
                artefact,
                share,
                room,
            });
        }
        let peaks = &mut all[start..];
        let credit = |peak: &Peak| peak.corrected * (1.0 - peak.suspicion);
        peaks.sort_by(|a, b| credit(b).total_cmp(&credit(a)));
        // The tallest peak counts in full, for something was there.
        let total = peaks[0].corrected + peaks[1..].iter().map(credit).sum::<f64>();
        peaks.iter_mut().for_each(|peak| peak.corrected /= total);

        let laid = peaks.len().min(model.most_alleles());
        Self { locus, peaks: start..all.len(), laid, opening, total, depth }
    }
}

impl Block {
    /// The part of the variance that is the sample's own, and not due to depth. `bounded` is the
    /// concentration within the bound that depth sets.
    #[inline(always)]
    pub fn own_share(&self, bounded: Lanes, concentration: f64) -> Lanes {
        bounded / (self.precision * concentration)
    }

    fn new(
        sites: &[Site],
        peaks: &[Peak],
        model: &Model,
        floor: Floor,
        scale: Scale,
        rows: &mut Vec<Row>,
    ) -> Self {
        let (assay, start) = (model.assay, rows.len());
        let blank = Row { slots: [NO_SLOT; WIDTH], stutter: Lanes::ONE, ..Row::default() };
        rows.resize(start + 1 + sites[0].laid, blank);
        let mut block = Self { rows: start..rows.len(), ..Self::default() };
        for lane in 0..WIDTH {
            let site = &sites[lane.min(sites.len() - 1)];
            let (mut unseen, mut variance) = (1.0, 0.0);
            let mut sums = model.sums[site.locus.index()];
            for (row, peak) in
                rows[start + 1..].iter_mut().zip(&peaks[site.peaks.clone()][..site.laid])
            {
                let frequency = model.frequencies[peak.slot];
                let signal = scale.signal(peak.corrected);
                let slope = scale.slope(peak.corrected, signal);
                row.slots[lane] = peak.slot as u32;
                row.present[lane] = 1.0;
                row.frequency[lane] = frequency;
                row.signal[lane] = signal;
                row.height[lane] = slope / (TAU.sqrt() * model.bias[peak.slot] * site.total);
                row.artefact[lane] = peak.artefact;
                row.stutter[lane] = peak.echo.intensity;
                row.share[lane] = peak.share;
                row.stray[lane] = peak.share * peak.room;
                row.fragility[lane] =
                    assay.losses.at_size(peak.corrected) * assay.losses.proneness[peak.slot];
                unseen -= frequency;
                sums = model.tally(sums, peak.slot, -frequency);
                variance += 1.0 / (slope * slope);
            }
            let unseen = if site.laid < model.panel.n_alleles(site.locus) { unseen } else { 0.0 };
            let floor = floor.proportion.max(assay.fewest_reads / site.depth).min(0.5);
            rows[start].frequency[lane] = unseen;
            block.used[lane] = f64::from(lane < sites.len());
            block.mixed[lane] = f64::from(assay.is_sized() && site.laid > 1);
            block.precision[lane] = assay.precision[site.locus.index()];
            block.least_variance[lane] = 1.0 / site.depth;
            block.floor[lane] = scale.signal(floor / site.total);
            block.closure[lane] = (TAU * variance).sqrt();
            block.outlier[lane] = assay.outliers[site.locus.index()];
            block.flat[lane] = (1..site.laid.min(5)).product::<usize>() as f64;
            block.together[lane] = (sums[2] / (unseen * unseen + 1e-300)).clamp(0.01, 1.0);
            (0..2).for_each(|at| block.unseen[at][lane] = sums[at].max(0.0));
        }
        block
    }
}
