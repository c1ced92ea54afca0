//! A strain as a distribution over alleles at each locus.
//!
//! It is the population's allele frequencies times one message from each sample that holds the
//! strain. A sample can tell apart only the alleles that it shows, so both are sparse.

use crate::data::Panel;
use crate::ids::LocusId;

/// Log likelihood ratios of some alleles against all the others of their locus, by rising slot.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Evidence(Vec<(u32, f32)>);

impl Evidence {
    /// The sum of terms in any order.
    pub fn sum(terms: impl IntoIterator<Item = (u32, f32)>) -> Self {
        let mut sum = Self::default();
        sum.add(terms);
        sum
    }

    pub fn add(&mut self, terms: impl IntoIterator<Item = (u32, f32)>) {
        self.0.extend(terms);
        self.0.sort_by_key(|term| term.0);
        self.0.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 += next.1;
            }
            same
        });
    }

    pub fn terms(&self) -> impl Iterator<Item = (u32, f32)> + '_ {
        self.0.iter().copied()
    }

    pub fn negated(&self) -> impl Iterator<Item = (u32, f32)> + '_ {
        self.terms().map(|(slot, ln)| (slot, -ln))
    }

    /// The base and the excesses of a [`Profile`], where all the evidence is of one locus.
    pub fn at_one_locus(&self, n_alleles: usize, frequencies: &[f64]) -> (f64, Vec<(u32, f32)>) {
        let mut excesses = Vec::new();
        (normalise(&self.0, n_alleles, frequencies, &mut Vec::new(), &mut excesses), excesses)
    }

    /// The terms of each locus in turn.
    fn by_locus<'a>(&'a self, panel: &'a Panel) -> impl Iterator<Item = &'a [(u32, f32)]> {
        let mut rest = &self.0[..];
        panel.loci().map(move |locus| {
            let end = panel.slots(locus).end as u32;
            let terms;
            (terms, rest) = rest.split_at(rest.iter().take_while(|term| term.0 < end).count());
            terms
        })
    }

    /// For each locus, the log of the evidence averaged over the alleles' frequencies.
    pub fn ln_totals<'a>(
        &'a self,
        panel: &'a Panel,
        frequencies: &'a [f64],
    ) -> impl Iterator<Item = f64> + 'a {
        let mut weights = Vec::new();
        self.by_locus(panel).zip(panel.loci()).map(move |(terms, locus)| {
            let (shift, rest) = weigh(terms, panel.n_alleles(locus), frequencies, &mut weights);
            shift + (rest.1 + weights.iter().sum::<f64>()).ln()
        })
    }
}

/// Fills `weights` with each term's frequency times its likelihood, over exp(shift). Returns the
/// shift, and the likelihood and the total weight of the other alleles.
fn weigh(
    terms: &[(u32, f32)],
    n_alleles: usize,
    frequencies: &[f64],
    weights: &mut Vec<f64>,
) -> (f64, (f64, f64)) {
    let complete = terms.len() == n_alleles;
    let shift =
        terms.iter().map(|term| term.1).fold(if complete { f32::MIN } else { 0.0 }, f32::max);
    let likelihood = |ln: f32| if ln - shift < -40.0 { 0.0 } else { f64::from((ln - shift).exp()) };
    weights.clear();
    weights.extend(terms.iter().map(|&(slot, ln)| frequencies[slot as usize] * likelihood(ln)));
    let listed: f64 = terms.iter().map(|&(slot, _)| frequencies[slot as usize]).sum();
    let other = if complete { 0.0 } else { likelihood(0.0) };
    (f64::from(shift), (other, other * (1.0 - listed)))
}

/// Appends the excesses of one locus, and returns its base. `weights` is working space.
fn normalise(
    terms: &[(u32, f32)],
    n_alleles: usize,
    frequencies: &[f64],
    weights: &mut Vec<f64>,
    excesses: &mut Vec<(u32, f32)>,
) -> f64 {
    let (_, (other, rest)) = weigh(terms, n_alleles, frequencies, weights);
    let scale = 1.0 / (rest + weights.iter().sum::<f64>());
    for (&(slot, _), weight) in terms.iter().zip(weights.iter()) {
        let excess = (weight - other * frequencies[slot as usize]) * scale;
        if excess.abs() > 1e-10 {
            excesses.push((slot, excess as f32));
        }
    }
    other * scale
}

/// An allele's chance is `base` times its frequency, plus its excess if it has one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Profile {
    /// For each locus, the base and the end of its excesses.
    loci: Vec<(f32, u32)>,
    excesses: Vec<(u32, f32)>,
}

impl Profile {
    pub fn new(evidence: &Evidence, panel: &Panel, frequencies: &[f64]) -> Self {
        let mut loci = Vec::with_capacity(panel.n_loci());
        let mut excesses = Vec::with_capacity(evidence.0.len().min(2 * panel.n_loci()));
        let mut weights = Vec::new();
        for (terms, locus) in evidence.by_locus(panel).zip(panel.loci()) {
            let base =
                normalise(terms, panel.n_alleles(locus), frequencies, &mut weights, &mut excesses);
            loci.push((base as f32, excesses.len() as u32));
        }
        Self { loci, excesses }
    }

    /// A locus's base, and its excesses by slot.
    #[inline]
    pub fn at(&self, locus: LocusId) -> (f64, &[(u32, f32)]) {
        let (base, end) = self.loci[locus.index()];
        let start = locus.index().checked_sub(1).map_or(0, |before| self.loci[before].1);
        (f64::from(base), &self.excesses[start as usize..end as usize])
    }

    /// The slots of a locus that the evidence speaks of, with their chances.
    pub fn listed<'a>(
        &'a self,
        locus: LocusId,
        frequencies: &'a [f64],
    ) -> impl Iterator<Item = (usize, f64)> + 'a {
        let (base, excesses) = self.at(locus);
        excesses.iter().map(move |&(slot, excess)| {
            (slot as usize, (base * frequencies[slot as usize] + f64::from(excess)).max(0.0))
        })
    }

    /// The chance of every allele of a locus.
    pub fn chances(&self, locus: LocusId, panel: &Panel, frequencies: &[f64]) -> Vec<f64> {
        let (slots, base) = (panel.slots(locus), self.at(locus).0);
        let mut chances: Vec<f64> = frequencies[slots.clone()].iter().map(|f| base * f).collect();
        self.listed(locus, frequencies).for_each(|(slot, p)| chances[slot - slots.start] = p);
        chances
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_is_the_frequencies_times_the_evidence() {
        let panel = Panel::new([3, 2, 2]);
        let frequencies = [0.5, 0.3, 0.2, 0.9, 0.1, 0.6, 0.4];
        let ln = |x: f32| x.ln();
        let evidence = Evidence::sum([(6, -500.0), (1, ln(2.0)), (5, -200.0), (1, ln(3.0))]);
        let profile = Profile::new(&evidence, &panel, &frequencies);
        let found = panel.loci().flat_map(|locus| profile.chances(locus, &panel, &frequencies));
        for (found, expected) in found.zip([0.2, 0.72, 0.08, 0.9, 0.1, 1.0, 0.0]) {
            assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
        }
    }
}
