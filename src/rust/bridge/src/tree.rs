//! The classic search tree.

use extendr_api::prelude::*;

extendr_module! {
    mod tree;
}
