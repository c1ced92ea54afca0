//! Fitting.

pub mod columns;
pub mod input;
mod output;

use extendr_api::deserializer::from_robj;
use extendr_api::prelude::*;
use litse::fit::Fit;
use litse::ids::StrainId;
use litse::joint::Reference;
use litse::population::{expectation, marks, Record};
use litse::{classic, imh, joint};
use monitor::{Monitor, Stopped};

use self::columns::{read_indexes, read_reals};
use self::input::Input;
use crate::guard::{guard, Fallible};
use crate::job::Job;
use crate::population::read_population;

/// Starts a fit of `input` by `method`.
#[extendr]
fn fit_start(input: Robj, method: &str, control: Robj, threads: i32) -> List {
    guard(|| {
        let input = Input::read(&input)?;
        match method {
            "joint" => {
                let settings = from_robj(&control)?;
                start(input, threads, move |input, at| {
                    joint::fit(&input.data, &input.known, &settings, at)
                })
            }
            "classic" => {
                let settings = from_robj(&control)?;
                start(input, threads, move |input, at| classic::fit(&input.data, &settings, at))
            }
            "imh" => {
                let settings = from_robj(&control)?;
                start(input, threads, move |input, at| imh::fit(&input.data, &settings, at))
            }
            _ => Err(format!("There is no method \"{method}\".").into()),
        }
    })
}

/// Starts phasing `input` against what R's `as_reference()` made. The result recognises the
/// reference's strains, and after them the input's known ones.
#[extendr]
fn predict_start(input: Robj, reference: Robj, control: Robj, threads: i32) -> List {
    guard(|| {
        let (input, settings) = (Input::read(&input)?, from_robj(&control)?);
        let strains: Vec<_> = read_indexes(&reference, "strains")?.map(StrainId::new).collect();
        let reference = Reference {
            strains: read_population(&reference, &input.data.panel)?.reference_strains(&strains),
            bias: read_reals(&reference, "bias")?,
            concentration: read_reals(&reference, "concentration")?,
            moi: read_reals(&reference, "moi")?,
        };
        start(input, threads, move |input, monitor| {
            let fit = joint::predict(&input.data, &reference, &settings, monitor)?;
            input.known.splice(..0, marks(&reference.strains, &fit));
            Ok(fit)
        })
    })
}

/// Runs `method` as a job whose result is the stored form of its fit.
fn start(
    mut input: Input,
    threads: i32,
    method: impl FnOnce(&mut Input, &Monitor) -> std::result::Result<Fit, Stopped> + Send + 'static,
) -> Fallible<ExternalPtr<Job>> {
    let work = move |monitor: &Monitor| {
        let fit = method(&mut input, monitor)?;
        monitor.begin("Making the tables", 1);
        let Input { data, rows, known } = input;
        let expected: Vec<_> = {
            let of_samples: Vec<_> = (data.samples.iter().zip(&fit.samples))
                .map(|(sample, own)| expectation(sample, own, &data.panel, &fit.bias))
                .collect();
            rows.iter().map(|row| of_samples[row.sample](row.locus, row.allele)).collect()
        };
        monitor.check()?;
        Ok((Record::new(fit, &data, &known), expected, data))
    };
    Job::start(threads as usize, work, |(record, expected, data)| {
        output::write(&record, &expected, &data)
    })
}

extendr_module! {
    mod fit;
    fn fit_start;
    fn predict_start;
}
