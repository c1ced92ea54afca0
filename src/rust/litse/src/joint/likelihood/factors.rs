//! The model itself: each row's factor for each subset of strains that might be on its allele.

use super::lanes::Lanes;
use super::partition::Partition;
use super::peaks::{Block, Peaks, Row};
use super::subsets::Subsets;
use super::Member;
use crate::joint::assay::{floor, Noise};
use crate::joint::MAX_MOI;

/// At an outlier, the chance that an allele is lost, and the rate of false alleles of any size.
pub const OUTLIER_ERROR: f64 = 0.1;

/// The peak density of [`bell`]'s distribution, over the normal's.
const BELL_PEAK: f64 = 1.1418;

/// The shape of a t distribution on 7 degrees of freedom with variance 1, at a squared residual.
/// Its tails forgive the quirks of real assays, and it takes no exponential.
#[inline(always)]
fn bell(square: Lanes) -> Lanes {
    let root = 5.0 / (square.min(Lanes::splat(1e5)) + 5.0);
    let square = root * root;
    square * square
}

/// The chance that a normal falls `z` or more below its mean, by Lin's (1989) approximation.
#[inline(always)]
pub fn lower_tail(z: Lanes) -> Lanes {
    let size = z.map(f64::abs).min(Lanes::splat(20.0));
    let root = 16.0 / (size * (size * 0.416 + 0.717) + 16.0);
    let tail = (0..4).fold(root, |power, _| power * power) * 0.5;
    tail.zip(z, |tail, z| if z > 0.0 { tail } else { 1.0 - tail })
}

/// How far below the mean a normal lies on average, given that it is `z` or more below.
#[inline(always)]
pub fn hazard(z: Lanes) -> Lanes {
    let far = (z + (z * z + 2.55).sqrt()) * 0.5;
    let near = (z * 0.4 + 1.0).at_least(0.0);
    far.min(near * near * 0.8)
}

/// What a block's sound factors were made from.
pub struct Scatter {
    /// The concentration, within the bound that depth sets.
    pub concentration: Lanes,
    /// 1 in the lanes where no strain has a quirk or is faint. Only these speak of the proportions.
    pub plain: Lanes,
    /// For each strain alone on an unseen allele: how far above the floor its signal is expected,
    /// in standard deviations, and the chance that it falls under.
    pub clearance: [Lanes; MAX_MOI],
    pub censored: [Lanes; MAX_MOI],
    /// And the chance that it is above the floor and lost all the same.
    pub failed: [Lanes; MAX_MOI],
}

/// A set of strains against a sample's peaks.
#[derive(Clone, Copy)]
pub struct Factors<'a> {
    pub peaks: &'a Peaks,
    pub members: &'a [Member<'a>],
}

impl Factors<'_> {
    /// Fills `partition` for a sound locus, and `signals` with each subset's expected signal.
    #[inline(always)]
    pub fn sound(
        self,
        at: usize,
        subsets: &Subsets,
        signals: &mut Vec<Lanes>,
        noise: Noise,
        partition: &mut Partition,
    ) -> Scatter {
        let (block, moi) = (&self.peaks.blocks[at], self.members.len());
        let plain =
            self.fill_signals(at, subsets, signals) * f64::from(subsets.faintness.is_empty());
        let concentration =
            1.0 / (1.0 / (block.precision * noise.concentration) + block.least_variance);
        let (root, molecule) =
            (concentration.sqrt(), subsets.scale.signal(floor::one_molecule(noise.concentration)));
        let blank = [Lanes::ZERO; MAX_MOI];
        let mut scatter =
            Scatter { concentration, plain, clearance: blank, censored: blank, failed: blank };
        for (strain, member) in self.members.iter().enumerate() {
            let [gain, proneness] = member.prior.unseen[at];
            let clearance = (signals[1 << strain] - (block.floor / gain).at_least(molecule)) * root;
            let odds = proneness * (subsets.fragility[strain] * noise.dropout);
            scatter.clearance[strain] = clearance;
            scatter.censored[strain] = lower_tail(clearance) * self.peaks.floor.chance
                + subsets.faintness.get(1 << strain).copied().unwrap_or(0.0);
            scatter.failed[strain] = (1.0 - scatter.censored[strain]) * odds / (odds + 1.0);
        }
        let mut rows = partition.rows_mut(block.rows.len(), moi).zip(block.rows.clone());
        if let Some((unseen, _)) = rows.next() {
            let lost = |strain: usize| scatter.censored[strain] + scatter.failed[strain];
            self.fill_unseen(block, lost, unseen);
        }
        let (precision, unmixed) = (concentration * block.mixed, 1.0 - block.mixed);
        let closure = (block.closure / root / BELL_PEAK) * block.mixed + unmixed;
        for (factors, at) in rows {
            let row = &self.peaks.rows[at];
            let height = (row.height * root * block.mixed * BELL_PEAK + unmixed * row.present)
                / (row.fragility * noise.dropout + 1.0);
            self.fill_priors(at, height, factors);
            // With every strain on one allele there is nothing to scatter.
            let last = factors.len() - 1;
            for (factor, &expected) in factors[..last].iter_mut().zip(&*signals).skip(1) {
                let residual = row.signal - expected;
                *factor = *factor * bell(residual * residual * precision);
            }
            for (factor, faintness) in factors.iter_mut().zip(&subsets.faintness) {
                *factor = *factor * (1.0 - faintness);
            }
            factors[0] = row.false_density(noise.false_rate);
            if at == block.rows.start + 1 {
                factors.iter_mut().for_each(|factor| *factor = *factor * closure);
            }
        }
        scatter
    }

    /// Fills `partition` for an outlier, where no proportion matters.
    #[inline(always)]
    pub fn outlier(self, at: usize, false_rate: f64, partition: &mut Partition) {
        let block = &self.peaks.blocks[at];
        let mut rows =
            partition.rows_mut(block.rows.len(), self.members.len()).zip(block.rows.clone());
        if let Some((unseen, _)) = rows.next() {
            self.fill_unseen(block, |_| Lanes::splat(OUTLIER_ERROR), unseen);
            unseen.iter_mut().for_each(|factor| *factor = *factor * block.flat);
        }
        for (factors, at) in rows {
            let row = &self.peaks.rows[at];
            self.fill_priors(at, row.present * (1.0 - OUTLIER_ERROR), factors);
            factors[0] = row.false_density(false_rate) + row.stray * OUTLIER_ERROR;
        }
    }

    /// Returns 1 in the lanes where no strain has a quirk.
    #[inline(always)]
    fn fill_signals(self, at: usize, subsets: &Subsets, signals: &mut Vec<Lanes>) -> Lanes {
        let yields = |strain: usize| {
            self.members[strain].prior.yields.iter().filter(|(block, _)| *block == at)
        };
        signals.clear();
        if (0..self.members.len()).all(|strain| yields(strain).next().is_none()) {
            signals.extend(subsets.signals.iter().map(|&signal| Lanes::splat(signal)));
            return Lanes::ONE;
        }
        let mut plain = Lanes::ONE;
        signals.push(Lanes::ZERO);
        for strain in 0..self.members.len() {
            let factor = yields(strain).fold(Lanes::ONE, |all, &(_, factor)| all * factor);
            plain = plain * factor.map(|factor| f64::from(factor == 1.0));
            for subset in 0..signals.len() {
                signals.push(signals[subset] + factor * subsets.strain(strain));
            }
        }
        let total = signals[signals.len() - 1];
        for (signal, &usual) in signals.iter_mut().zip(&subsets.signals) {
            let own = |share: f64, plain: f64| {
                if plain == 1.0 {
                    usual
                } else {
                    subsets.scale.signal(share)
                }
            };
            *signal = (*signal / total).zip(plain, own);
        }
        plain
    }

    /// `scale` times the chance that each subset's strains all have the allele of a row.
    #[inline(always)]
    fn fill_priors(self, row: usize, scale: Lanes, factors: &mut [Lanes]) {
        factors[0] = scale;
        for (strain, member) in self.members.iter().enumerate() {
            let (without, with) = factors[..2 << strain].split_at_mut(1 << strain);
            let chance = member.prior.rows[row];
            match member.sibling {
                None => {
                    with.iter_mut().zip(without).for_each(|(with, rest)| *with = *rest * chance)
                }
                Some((parent, divergence)) => {
                    for (subset, (with, rest)) in with.iter_mut().zip(without).enumerate() {
                        let copied = (1.0 - divergence) * (subset >> parent & 1) as f64;
                        *with = *rest * (chance * divergence + copied);
                    }
                }
            }
        }
    }

    /// The chance that each subset's strains have unseen alleles, and that these were lost. The
    /// strain that is hardest to lose must be lost; each other one shares its allele or is lost too.
    #[inline(always)]
    fn fill_unseen(self, block: &Block, lost: impl Fn(usize) -> Lanes, factors: &mut [Lanes]) {
        let mut follows = [Lanes::ZERO; MAX_MOI];
        // First the least, over a subset, of a strain's chance to be lost over its chance to follow.
        factors[0] = Lanes::ONE;
        for (strain, follows) in follows.iter_mut().enumerate().take(self.members.len()) {
            let lost = lost(strain);
            *follows = block.together + (1.0 - block.together) * lost;
            let (without, with) = factors[..2 << strain].split_at_mut(1 << strain);
            let leads = lost / *follows;
            with.iter_mut().zip(without).for_each(|(with, rest)| *with = rest.min(leads));
        }
        for (strain, member) in self.members.iter().enumerate() {
            let chance = member.prior.rows[block.rows.start];
            let (own, copied, parent) = match member.sibling {
                None => (chance * follows[strain], Lanes::ZERO, 0),
                Some((parent, divergence)) => (
                    chance * follows[strain] * divergence,
                    Lanes::splat(1.0 - divergence),
                    1 << parent,
                ),
            };
            for (subset, factor) in factors.iter_mut().enumerate() {
                if subset >> strain & 1 == 1 {
                    *factor = *factor * if subset & parent == 0 { own } else { own + copied };
                }
            }
        }
    }
}

impl Row {
    #[inline(always)]
    pub fn false_density(&self, false_rate: f64) -> Lanes {
        self.artefact * false_rate + self.stutter
    }
}
