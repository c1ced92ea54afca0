//! The infinite-sites likelihood of the mutation rate theta.
