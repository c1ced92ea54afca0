//! The infinite-sites likelihood. Indexes count from 1 on R's side.

use extendr_api::deserializer::from_robj;
use extendr_api::prelude::*;
use extendr_api::serializer::to_robj;
use ism::{Curve, Fit, GeneTree, Network, Settings, Sites};

use crate::fit::columns::indexes;
use crate::guard::{guard, Fallible};
use crate::job::Job;

fn gene_tree(sites: &[i32], counts: &[i32]) -> Fallible<GeneTree> {
    let counts: Vec<u32> = counts.iter().map(|&count| count.max(0) as u32).collect();
    Ok(GeneTree::new(&Sites::new(sites, counts.len()), &counts)?)
}

/// Data that are too large give R a `NULL`, and R says what to do about it.
fn unless_too_large<T>(result: std::result::Result<T, ism::Error>) -> Fallible<Option<T>> {
    match result {
        Err(ism::Error::TooLarge) => Ok(None),
        result => Ok(Some(result?)),
    }
}

/// Starts the search for sites that fit no tree.
#[extendr]
fn ism_conflicts_start(sites: &[i32], rows: i32) -> List {
    guard(|| {
        let sites = Sites::new(sites, rows as usize);
        Job::start(
            1,
            move |monitor| Ok(sites.conflicts(monitor)?),
            |found| list!(drop = indexes(found.drop), against = indexes(found.against)).into(),
        )
    })
}

#[extendr]
fn ism_configurations(sites: &[i32], counts: &[i32]) -> List {
    guard(|| Ok(gene_tree(sites, counts)?.configurations()))
}

#[extendr]
fn ism_network_of(sites: &[i32], counts: &[i32], theta: f64) -> List {
    guard(|| {
        let network = unless_too_large(ism::network(&gene_tree(sites, counts)?, theta))?;
        Ok(network.map_or_else(|| ().into(), network_columns))
    })
}

/// Starts the likelihood at each of `thetas`. `driving` holds one value or none.
#[extendr]
fn ism_likelihood_start(
    sites: &[i32],
    counts: &[i32],
    thetas: Vec<f64>,
    driving: &[f64],
    settings: Robj,
    threads: i32,
) -> List {
    guard(|| {
        let (tree, driving) = (gene_tree(sites, counts)?, driving.first().copied());
        let settings: Settings = from_robj(&settings)?;
        Job::start(
            threads as usize,
            move |at| unless_too_large(ism::likelihood(&tree, &thetas, driving, &settings, at)),
            |curve| curve.map_or_else(|| ().into(), curve_columns),
        )
    })
}

#[extendr]
fn ism_fit_start(sites: &[i32], counts: &[i32], level: f64, settings: Robj, threads: i32) -> List {
    guard(|| {
        let tree = gene_tree(sites, counts)?;
        let settings: Settings = from_robj(&settings)?;
        Job::start(
            threads as usize,
            move |monitor| unless_too_large(ism::fit(&tree, level, &settings, monitor)),
            |fit| fit.map_or_else(|| ().into(), fit_fields),
        )
    })
}

fn network_columns(Network { vertices, edges }: Network) -> Robj {
    let types = || vertices.iter().flat_map(|vertex| &vertex.types);
    let sites = types().map(|(sites, _)| indexes(sites.iter().copied()));
    list!(
        step = vertices.iter().map(|vertex| vertex.step as i32).collect_robj(),
        log_likelihood = vertices.iter().map(|vertex| vertex.log_likelihood).collect_robj(),
        types = vertices.iter().map(|vertex| vertex.types.len() as i32).collect_robj(),
        sites = List::from_values(sites.collect::<Vec<_>>()),
        count = types().map(|&(_, count)| count as i32).collect_robj(),
        from = indexes(edges.iter().map(|edge| edge.from)),
        to = indexes(edges.iter().map(|edge| edge.to)),
        is_coalescence = edges.iter().map(|edge| edge.is_coalescence).collect_robj(),
        probability = edges.iter().map(|edge| edge.probability).collect_robj()
    )
    .into()
}

fn curve_columns(Curve { method, estimates }: Curve) -> Robj {
    list!(
        log_likelihood = estimates.iter().map(|at| at.log_likelihood).collect_robj(),
        se = estimates.iter().map(|at| at.se).collect_robj(),
        ess = estimates.iter().map(|at| at.ess).collect_robj(),
        method = to_robj(&method).unwrap_or_default()
    )
    .into()
}

fn fit_fields(fit: Fit) -> Robj {
    let column = |at: usize| fit.curve.iter().map(|point| point[at]).collect_robj();
    list!(
        estimate = fit.estimate,
        interval = [fit.interval.0, fit.interval.1],
        log_likelihood = fit.peak.0,
        se = fit.peak.1,
        ess = fit.ess,
        method = to_robj(&fit.method).unwrap_or_default(),
        curve = list!(theta = column(0), log_likelihood = column(1), se = column(2))
    )
    .into()
}

extendr_module! {
    mod infinite_sites;
    fn ism_conflicts_start;
    fn ism_configurations;
    fn ism_network_of;
    fn ism_likelihood_start;
    fn ism_fit_start;
}
