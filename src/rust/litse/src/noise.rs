//! The likelihood of a reading.
