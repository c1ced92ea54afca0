//! The run parameters of Tables 2.5 and 3.1.

/// Defaults are those of Table 3.13. A count too large for `usize`, such as R's `Inf`, means no
/// limit.
#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The highest MOI to attempt.
    #[serde(deserialize_with = "count")]
    pub max_moi: usize,
    /// The most solutions to list for a sample. All of them count towards its posterior.
    #[serde(deserialize_with = "count")]
    pub max_solutions: usize,
    /// Soft maximum of nodes chosen: a level keeps this many, and their ties.
    #[serde(deserialize_with = "count")]
    pub smnc: usize,
    /// Hard maximum of nodes chosen, ties included.
    #[serde(deserialize_with = "count")]
    pub hmnc: usize,
    /// Maximum floating level: the last at which proportions may be computed afresh.
    #[serde(deserialize_with = "count")]
    pub mfl: usize,
    /// Additional MOIs to attempt above the least that is feasible.
    #[serde(deserialize_with = "count")]
    pub am: usize,
    /// Maximum error ratio of one MOI to the one before.
    pub mer: f64,
    /// Maximum iterations of EM.
    #[serde(deserialize_with = "count")]
    pub mi: usize,
    /// EM stops once the Q function changes by less than this.
    pub qvd: f64,
    /// The least proportion that a strain of a valid solution has (2.7.2.4.4).
    pub min_proportion: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_moi: 8,
            max_solutions: 10,
            smnc: 20,
            hmnc: 50,
            mfl: 5,
            am: 2,
            mer: 0.2,
            mi: 30,
            qvd: 0.005,
            min_proportion: 0.001,
        }
    }
}

/// Reads a count from any number; the cast saturates.
fn count<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    <f64 as serde::Deserialize>::deserialize(deserializer).map(|number| number as usize)
}
