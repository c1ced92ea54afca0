//! Turns errors and panics into values for R to raise. Raising them here would crash R whenever the
//! message holds a `%` (extendr issue 1058).

use std::panic::{catch_unwind, AssertUnwindSafe};

use extendr_api::prelude::*;

/// The result of anything that may fail on its way to R.
pub type Fallible<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs `body`, and gives the message of its error or panic.
pub fn catch<T>(body: impl FnOnce() -> Fallible<T>) -> std::result::Result<T, String> {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            let message = message.or(panic.downcast_ref::<&str>().copied());
            Err(format!("internal error: {}", message.unwrap_or("unknown cause")))
        }
    }
}

/// Runs `body`, and gives R `list(value = )` or `list(error = )`.
pub fn guard<T: Into<Robj>>(body: impl FnOnce() -> Fallible<T>) -> List {
    match catch(body) {
        Ok(value) => list!(value = value.into()),
        Err(message) => list!(error = message),
    }
}
