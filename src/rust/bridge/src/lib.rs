//! Joins the engines to R: conversions and the job handle, nothing else.
//!
//! R calls `#[extendr] fn name` as `.Call(wrap__name, ...)`. Each goes through [`guard::guard`] or
//! returns a [`job::Job`], so that no error is raised on this side.

use extendr_api::prelude::*;

mod fit;
mod guard;
mod infinite_sites;
mod job;
mod population;
mod search;
mod study;
mod tree;

extendr_module! {
    mod litse;
    use fit;
    use infinite_sites;
    use job;
    use population;
    use search;
    use study;
    use tree;
}
