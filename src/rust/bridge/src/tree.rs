//! One tree of the classic search, in full.

use extendr_api::deserializer::from_robj;
use extendr_api::prelude::*;
use litse::classic::{self, Level, Node, Settings, Tree};
use litse::data::Panel;
use monitor::Monitor;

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

extendr_module! {
    mod tree;
    fn tree_start;
}
