//! Simulating and scoring.

use extendr_api::prelude::*;

extendr_module! {
    mod study;
}
