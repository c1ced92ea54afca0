//! Alleles that are lost though they lie above the floor.
//!
//! Reactions fail, and denoisers take a minor allele for errors of a major one that it resembles.
//! So the odds of a loss are the sample's dropout rate, times a curve over the allele's proportion,
//! times how prone that allele is. The last two make up its *fragility*.

use std::array::from_fn;

use super::shrink::{Count, Gamma};

/// The curve before any data, at proportions of 1, 1/2, 1/4 and so on.
const GUESS: [f64; 6] = [1.0, 1.0, 1.0, 3.0, 8.0, 12.0];

/// The odds of losing an allele that is half of its locus or more are never learnt to be above
/// this. Where many such alleles go missing, a strain has been taken for its relative.
const MOST_LARGE: f64 = 0.005;

#[derive(Debug, Clone)]
pub struct Losses {
    curve: [f64; GUESS.len()],
    pub proneness: Vec<f64>,
}

/// One sweep's true alleles, lost or not.
#[derive(Debug, Clone)]
pub struct LossTally {
    sizes: [Count; GUESS.len()],
    alleles: Vec<Count>,
}

/// An allele that a sample's strains have, with the chance of that.
#[derive(Debug, Clone, Copy)]
pub struct Exposed {
    /// None if it is lost, and nobody knows which it was.
    pub slot: Option<usize>,
    pub proportion: f64,
    pub chance: f64,
    pub lost: bool,
}

/// The two points of the curve around a proportion, with their weights.
#[inline]
fn neighbours(proportion: f64) -> [(usize, f64); 2] {
    let octaves = (-proportion.log2()).clamp(0.0, GUESS.len() as f64 - 1.001);
    let below = octaves as usize;
    [(below, 1.0 - (octaves - below as f64)), (below + 1, octaves - below as f64)]
}

impl Losses {
    pub fn new(n_slots: usize, sized: bool) -> Self {
        Self {
            curve: if sized { GUESS } else { [1.0; GUESS.len()] },
            proneness: vec![1.0; n_slots],
        }
    }

    #[inline]
    pub fn at_size(&self, proportion: f64) -> f64 {
        neighbours(proportion).iter().map(|&(point, weight)| weight * self.curve[point]).sum()
    }

    pub fn learn(&mut self, tally: &LossTally, dropout: f64, sized: bool) {
        // An allele's first loss does not count, or that sample would vote for itself.
        let repeated = |count: &Count| Count { events: (count.events - 1.0).max(0.0), ..*count };
        let spread = Gamma { mean: 1.0, ..Gamma { mean: 1.0, shape: 5.0 }.learn(&tally.alleles) };
        self.proneness =
            tally.alleles.iter().map(|count| spread.estimate(repeated(count))).collect();
        if sized {
            let total = |part: fn(&Count) -> f64| tally.sizes.iter().map(part).sum::<f64>() + 1.0;
            let whole = Gamma { mean: total(|n| n.events) / total(|n| n.exposure), shape: 1.0 };
            self.curve =
                from_fn(|point| GUESS[point] * whole.estimate(tally.sizes[point]) / whole.mean);
            self.curve[..2].iter_mut().for_each(|point| *point = point.min(MOST_LARGE / dropout));
        }
    }
}

impl LossTally {
    pub fn new(n_slots: usize) -> Self {
        Self { sizes: Default::default(), alleles: vec![Count::default(); n_slots] }
    }

    /// Counts an allele of a sample with this `dropout` rate.
    pub fn add(&mut self, allele: &Exposed, dropout: f64, losses: &Losses) {
        let (size, prone) =
            (losses.at_size(allele.proportion), allele.slot.map_or(1.0, |s| losses.proneness[s]));
        let events = if allele.lost { allele.chance } else { 0.0 };
        let exposure = allele.chance * dropout / (1.0 + dropout * size * prone);
        if let Some(slot) = allele.slot {
            self.alleles[slot] += Count { events, exposure: exposure * size };
        }
        for (point, weight) in neighbours(allele.proportion) {
            let events = events * weight * losses.curve[point] / size;
            self.sizes[point] +=
                Count { events, exposure: exposure * prone * weight * GUESS[point] };
        }
    }
}
