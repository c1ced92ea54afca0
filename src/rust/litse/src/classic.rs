//! The published algorithm.
