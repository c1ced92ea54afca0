//! Joint phasing.

mod reference;

pub use reference::{Reference, ReferenceStrain};
