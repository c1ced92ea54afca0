//! R's vectors as columns. Indexes count from 1 in R, and an allele is its slot in the panel.

use extendr_api::prelude::*;
use litse::data::Panel;
use litse::ids::{AlleleId, LocusId};

use crate::guard::Fallible;

pub fn field(list: &Robj, name: &str) -> Fallible<Robj> {
    let found = list.as_list().and_then(|list| list.iter().find(|&(key, _)| key == name));
    Ok(found.ok_or_else(|| damaged(name))?.1)
}

pub fn read_reals(list: &Robj, name: &str) -> Fallible<Vec<f64>> {
    Ok(field(list, name)?.as_real_slice().ok_or_else(|| damaged(name))?.to_vec())
}

pub fn read_integers(list: &Robj, name: &str) -> Fallible<Vec<i32>> {
    Ok(field(list, name)?.as_integer_slice().ok_or_else(|| damaged(name))?.to_vec())
}

/// Reads indexes, and counts them from 0.
pub fn read_indexes(list: &Robj, name: &str) -> Fallible<impl Iterator<Item = usize>> {
    Ok(read_integers(list, name)?.into_iter().map(from_r))
}

pub fn from_r(index: i32) -> usize {
    (index as usize).wrapping_sub(1)
}

fn damaged(name: &str) -> String {
    format!("The object is damaged: its `{name}` is missing or of the wrong type.")
}

/// NaN becomes `NA`.
pub fn reals(values: impl IntoIterator<Item = f64>) -> Robj {
    let or_na = |value: f64| if value.is_nan() { f64::na() } else { value };
    values.into_iter().map(or_na).collect::<Vec<_>>().into()
}

/// Rounding may carry a sum of chances past 1, where R's distributions give NaN.
pub fn chances(values: impl IntoIterator<Item = f64>) -> Robj {
    reals(values.into_iter().map(|value| value.clamp(0.0, 1.0)))
}

pub fn counts(values: impl IntoIterator<Item = usize>) -> Robj {
    values.into_iter().map(|value| value as i32).collect::<Vec<_>>().into()
}

pub fn indexes(values: impl IntoIterator<Item = usize>) -> Robj {
    counts(values.into_iter().map(|index| index + 1))
}

/// The locus and allele of each slot.
pub fn slot_table(panel: &Panel) -> Vec<(LocusId, AlleleId)> {
    let alleles = |locus| (0..panel.n_alleles(locus)).map(move |at| (locus, AlleleId::new(at)));
    panel.loci().flat_map(alleles).collect()
}
