//! The published algorithm.

mod settings;

pub use settings::Settings;
