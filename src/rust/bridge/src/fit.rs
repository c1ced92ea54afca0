//! Fitting.

pub mod columns;
pub mod input;
mod output;

use extendr_api::deserializer::from_robj;
use extendr_api::prelude::*;
use litse::fit::Fit;
use litse::population::{expectation, Record};
use litse::{classic, imh};
use monitor::{Monitor, Stopped};

use self::input::Input;
use crate::guard::{guard, Fallible};
use crate::job::Job;

/// Starts a fit of `input` by `method`.
#[extendr]
fn fit_start(input: Robj, method: &str, control: Robj, threads: i32) -> List {
    guard(|| {
        let input = Input::read(&input)?;
        match method {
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

/// Runs `method` as a job whose result is the stored form of its fit.
fn start(
    input: Input,
    threads: i32,
    method: impl FnOnce(&Input, &Monitor) -> std::result::Result<Fit, Stopped> + Send + 'static,
) -> Fallible<ExternalPtr<Job>> {
    let work = move |monitor: &Monitor| {
        let fit = method(&input, monitor)?;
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
}
