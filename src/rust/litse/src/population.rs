//! From a fit to answers about the population.
