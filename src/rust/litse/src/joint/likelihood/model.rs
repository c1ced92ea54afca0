//! What the likelihood needs of the assay and the population, worked out once a sweep.

use crate::data::Panel;
use crate::ids::LocusId;
use crate::joint::assay::Assay;
use crate::joint::population::Population;
use crate::joint::Settings;

#[derive(Clone)]
pub struct Model<'a> {
    pub panel: &'a Panel,
    pub assay: &'a Assay,
    pub frequencies: Vec<f64>,
    /// Each allele's bias, and the factor by which that raises its signal.
    pub bias: Vec<f64>,
    gains: Vec<f64>,
    /// For each locus, [`Self::tally`] over its alleles by frequency.
    pub sums: Vec<[f64; 3]>,
    pub max_moi: usize,
}

impl<'a> Model<'a> {
    pub fn new(assay: &'a Assay, population: &Population<'a>, settings: &Settings) -> Self {
        let (panel, frequencies, max_moi) =
            (population.panel, population.frequencies.clone(), settings.max_moi);
        let raised = |power: f64| assay.bias.ln().iter().map(move |ln| (power * ln).exp());
        let gains: Vec<f64> = raised(assay.scale.power()).collect();
        let bias = raised(1.0).collect();
        let mut model = Self { panel, assay, frequencies, bias, gains, sums: Vec::new(), max_moi };
        model.sums = panel.loci().map(|locus| model.sum(locus)).collect();
        model
    }

    pub fn ln_bias(&self, slot: usize) -> f64 {
        self.bias[slot].ln()
    }

    /// Sets an allele's log bias, and returns the old one.
    pub fn set_bias(&mut self, locus: LocusId, slot: usize, ln: f64) -> f64 {
        let old = self.ln_bias(slot);
        (self.bias[slot], self.gains[slot]) = (ln.exp(), (self.assay.scale.power() * ln).exp());
        self.sums[locus.index()] = self.sum(locus);
        old
    }

    /// A reading's smallest alleles, past this many, are taken to be false. Without sizes there is
    /// no telling which to leave out.
    pub fn most_alleles(&self) -> usize {
        if self.assay.is_sized() {
            self.max_moi + 1
        } else {
            2 * self.max_moi + 4
        }
    }

    fn sum(&self, locus: LocusId) -> [f64; 3] {
        self.panel
            .slots(locus)
            .fold([0.0; 3], |sums, slot| self.tally(sums, slot, self.frequencies[slot]))
    }

    /// Adds to `sums` a `weight` of an allele's gain, its proneness to loss and its frequency.
    #[inline]
    pub fn tally(&self, sums: [f64; 3], slot: usize, weight: f64) -> [f64; 3] {
        let traits = [self.gains[slot], self.assay.losses.proneness[slot], self.frequencies[slot]];
        std::array::from_fn(|at| sums[at] + weight * traits[at])
    }
}
