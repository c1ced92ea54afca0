//! The classic search on its own: one tree in full, or a line on each.

use extendr_api::deserializer::from_robj;
use extendr_api::prelude::*;
use litse::classic::{self, Attempt, Level, Node, Settings, Tree, Verdict};
use litse::data::Panel;
use monitor::Monitor;
use rayon::prelude::*;

use crate::fit::columns::{counts, from_r, indexes, reals};
use crate::fit::input::Input;
use crate::guard::guard;
use crate::job::Job;

/// Starts the search of one sample at one MOI, with up to `shown` nodes of each level on record.
#[extendr]
fn tree_start(input: Robj, sample: i32, moi: i32, shown: i32, control: Robj) -> List {
    guard(|| {
        let data = Input::read(&input)?.data;
        let settings: Settings = from_robj(&control)?;
        let work = move |monitor: &Monitor| {
            let (sample, panel) = (&data.samples[from_r(sample)], &data.panel);
            let tree =
                classic::tree(sample, panel, moi as usize, shown as usize, &settings, monitor)?;
            Ok((tree.ok_or("The sample cannot have this MOI.")?, data.panel))
        };
        Job::start(1, work, |(tree, panel)| write_tree(&tree, &panel))
    })
}

/// A node's `parent` is a place in the level above, and `solutions` are places in the last level.
fn write_tree(tree: &Tree, panel: &Panel) -> Robj {
    let levels = || tree.levels().iter();
    let nodes = || levels().flat_map(|level| level.nodes.iter().map(move |node| (level, node)));
    let slots = |(level, node): (&Level, &Node)| -> Vec<_> {
        (0..tree.moi()).map(|strain| panel.slot(level.locus, level.allele(node, strain))).collect()
    };
    list!(
        locus = indexes(levels().map(|level| level.locus.index())),
        size = reals(levels().map(|level| level.size as f64)),
        shown = counts(levels().map(|level| level.nodes.len())),
        chosen = counts(levels().map(|level| level.chosen)),
        root_error = tree.root_error(),
        parent = indexes(nodes().map(|(_, node)| node.parent as usize)),
        rank = counts(nodes().map(|(level, node)| level.rank(node))),
        error = reals(nodes().map(|(level, node)| tree.node_error(level, node))),
        slots = indexes(nodes().flat_map(slots)),
        proportions = reals(nodes().flat_map(|(_, node)| tree.node_proportions(node)).copied()),
        solutions = indexes(tree.solution_leaves().iter().copied())
    )
    .into()
}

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
    mod tree;
    fn search_start;
    fn tree_start;
}
