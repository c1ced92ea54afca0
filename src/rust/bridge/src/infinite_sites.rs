//! The infinite-sites likelihood.

use extendr_api::prelude::*;

extendr_module! {
    mod infinite_sites;
}
