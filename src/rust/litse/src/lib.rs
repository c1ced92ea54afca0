//! The phasing engine: from pooled allele proportions to each sample's strains.
//!
//! Every method takes [`data::Data`] and returns a [`fit::Fit`]. Equation numbers are those of
//! Hansen (2015), *The LITSE Algorithm*. Work runs on the caller's rayon pool.

// What the methods share.
pub mod data;
pub mod fit;
mod haplotypes;
pub mod ids;
pub mod noise;
mod order;
pub mod solution;

// The methods.
pub mod classic;
pub mod imh;
pub mod joint;

// From a fit to tables and answers.
pub mod population;

// Trials with known truth.
pub mod score;
pub mod simulate;
