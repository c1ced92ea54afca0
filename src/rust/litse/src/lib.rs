//! The phasing engine: from pooled allele proportions to each sample's strains.
//!
//! Every method takes [`data::Data`] and returns a [`fit::Fit`]. Equation numbers are those of
//! Hansen (2015), *The LITSE Algorithm*. Work runs on the caller's rayon pool.

pub mod data;
pub mod fit;
pub mod ids;
pub mod solution;
