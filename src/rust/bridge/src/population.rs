//! Frequencies and links.

use extendr_api::prelude::*;

extendr_module! {
    mod population;
}
