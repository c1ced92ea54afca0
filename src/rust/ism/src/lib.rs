//! The infinite-sites likelihood of the mutation rate theta. Sections and equations are those of
//! Andreassen and Okholm (2008), *From Exact Marginals to Better Importance Sampling*.
//!
//! [`Sites`] become a [`GeneTree`], whose [`likelihood`] is summed exactly or sampled, and
//! maximised by [`fit`].
//!
//! ```
//! use ism::{likelihood, GeneTree, Settings, Sites};
//!
//! // The report's toy data (6): two types at two sites, a column at a time.
//! let tree = GeneTree::new(&Sites::new(&[0, 1, 1, 0], 2), &[2, 1])?;
//! let curve = likelihood(&tree, &[1.0], None, &Settings::default(), &Default::default())?;
//! assert!((curve.estimates[0].log_likelihood.exp() - 11.0 / 216.0).abs() < 1e-12);
//! # Ok::<(), ism::Error>(())
//! ```

mod chebyshev;
mod configuration;
mod exact;
mod fit;
mod importance;
mod likelihood;
mod logs;
mod mean_field;
mod network;
mod recursion;
mod shape;
mod sites;
mod stepwise;
#[cfg(test)]
mod testing;
mod tree;

pub use fit::{fit, Fit};
pub use importance::Estimate;
pub use likelihood::{likelihood, Curve, Method, Settings};
pub use network::{network, Edge, Network, Vertex};
pub use sites::{Conflicts, Sites};
pub use tree::GeneTree;

/// Why there is no answer.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the sites fit no tree")]
    NoTree,
    #[error("the data need two sequences or more, and a positive count for each row")]
    Counts,
    #[error("the data are too large for this method")]
    TooLarge,
    #[error(transparent)]
    Stopped(#[from] monitor::Stopped),
}
