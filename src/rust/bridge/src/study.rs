//! Trials with known truth.

mod score;
mod simulate;

use extendr_api::prelude::*;

extendr_module! {
    mod study;
    use score;
    use simulate;
}
