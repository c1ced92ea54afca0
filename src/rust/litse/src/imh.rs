//! The comparator of 2.5.4.1.
