//! Joint phasing.
