//! Reads what R's `code_input()` made.

use extendr_api::deserializer::from_robj;
use extendr_api::prelude::*;
use litse::data::{Data, KnownStrain, Panel, Sample};
use litse::ids::{AlleleId, LocusId};

use super::columns::{field, from_r, read_indexes, read_integers, read_reals, slot_table};
use crate::guard::Fallible;

/// A row of the long table, whether or not its value is above 0.
#[derive(Clone, Copy)]
pub struct Row {
    pub sample: usize,
    pub locus: LocusId,
    pub allele: AlleleId,
    pub value: f64,
}

pub struct Input {
    pub data: Data,
    pub rows: Vec<Row>,
    pub known: Vec<KnownStrain>,
}

impl Input {
    pub fn read(input: &Robj) -> Fallible<Self> {
        let panel = read_panel(input)?;
        let slots = slot_table(&panel);
        let table = field(input, "rows")?;
        let rows: Vec<_> = (read_indexes(&table, "sample")?.zip(read_indexes(&table, "slot")?))
            .zip(read_reals(&table, "value")?)
            .map(|((sample, slot), value)| {
                let (locus, allele) = slots[slot];
                Row { sample, locus, allele, value }
            })
            .collect();
        let mut values = vec![Vec::new(); field(input, "samples")?.len()];
        for row in &rows {
            values[row.sample].push((row.locus, row.allele, row.value));
        }
        let samples = values.into_iter().map(Sample::new).collect();
        let allele = |&slot: &i32| (!slot.is_na()).then(|| slots[from_r(slot)].1);
        let known = read_integers(&field(input, "known")?, "slots")?;
        let known = known.chunks(panel.n_loci()).map(|one| one.iter().map(allele).collect());
        let known = known.collect();
        let measure = from_robj(&field(input, "measure")?)?;
        Ok(Self { data: Data { panel, measure, samples }, rows, known })
    }
}

/// Reads the panel of an input or of a stored fit.
pub fn read_panel(owner: &Robj) -> Fallible<Panel> {
    let panel = field(owner, "panel")?;
    let sizes = read_integers(&panel, "sizes")?.into_iter().map(|size| size as usize);
    let lengths = read_reals(&panel, "lengths")?.into_iter();
    Ok(Panel::new(sizes).with_lengths(lengths.map(|x| x.is_finite().then_some(x)).collect()))
}
