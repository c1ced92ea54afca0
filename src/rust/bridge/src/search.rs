//! The classic search on its own, with a line on each tree.

use extendr_api::deserializer::from_robj;
use extendr_api::prelude::*;
use litse::classic::{self, Attempt, Settings, Verdict};
use monitor::Monitor;
use rayon::prelude::*;

use crate::fit::columns::{counts, indexes, reals};
use crate::fit::input::Input;
use crate::guard::guard;
use crate::job::Job;

/// What is kept of an attempt, so that the trees of a whole study need not be.
struct Line {
    sample: usize,
    moi: usize,
    verdict: &'static str,
    levels: usize,
    floating: usize,
    most_alleles: usize,
    fewest_alleles: usize,
    nodes: f64,
    leaves: f64,
    solutions: usize,
    error: f64,
    seconds: f64,
}

impl Line {
    fn new(sample: usize, Attempt { tree, verdict, elapsed }: &Attempt) -> Self {
        let levels = tree.levels();
        let last = &levels[levels.len() - 1];
        Self {
            sample,
            moi: tree.moi(),
            verdict: match verdict {
                Verdict::Kept => "kept",
                Verdict::NoValidSolution => "no_valid_solution",
                Verdict::TooLittleGain => "too_little_gain",
            },
            levels: levels.len(),
            floating: levels.iter().filter(|level| level.floating).count(),
            most_alleles: levels[0].n_alleles,
            fewest_alleles: last.n_alleles,
            nodes: tree.size(),
            leaves: last.size as f64,
            solutions: tree.n_solutions(),
            error: tree.least_error().unwrap_or(f64::NAN),
            seconds: elapsed.as_secs_f64(),
        }
    }
}

/// Starts the searches of every sample.
#[extendr]
fn search_start(input: Robj, control: Robj, threads: i32) -> List {
    guard(|| {
        let data = Input::read(&input)?.data;
        let settings: Settings = from_robj(&control)?;
        let work = move |monitor: &Monitor| {
            monitor.begin("Searching for solutions", data.samples.len());
            let lines = |(at, sample)| {
                let attempts = classic::attempts(sample, &data.panel, &settings, monitor)?;
                monitor.advance(1).map(|()| attempts.iter().map(|one| Line::new(at, one)).collect())
            };
            let samples = data.samples.par_iter().enumerate().with_max_len(1);
            Ok(samples.map(lines).collect::<std::result::Result<Vec<Vec<_>>, _>>()?)
        };
        Job::start(threads as usize, work, |samples| write_lines(&samples))
    })
}

fn write_lines(samples: &[Vec<Line>]) -> Robj {
    let lines = || samples.iter().flatten();
    list!(
        sample = indexes(lines().map(|line| line.sample)),
        moi = counts(lines().map(|line| line.moi)),
        verdict = lines().map(|line| line.verdict).collect::<Vec<_>>(),
        loci_read = counts(lines().map(|line| line.levels)),
        floating = counts(lines().map(|line| line.floating)),
        most_alleles = counts(lines().map(|line| line.most_alleles)),
        fewest_alleles = counts(lines().map(|line| line.fewest_alleles)),
        nodes = reals(lines().map(|line| line.nodes)),
        leaves = reals(lines().map(|line| line.leaves)),
        solutions = counts(lines().map(|line| line.solutions)),
        error = reals(lines().map(|line| line.error)),
        seconds = reals(lines().map(|line| line.seconds))
    )
    .into()
}

extendr_module! {
    mod search;
    fn search_start;
}
