# Raises an error of class `litse_error_<kind>` and `litse_error`. `message` is cli text: the
# problem, then the way out. Labels go in by `{.val {label}}`, never by pasting, so they stay text.
abort_litse <- function(message, kind, ..., call = rlang::caller_env(), env = parent.frame()) {
  class <- c(paste0("litse_error_", kind), "litse_error")
  cli::cli_abort(message, class = class, ..., call = call, .envir = env)
}

# Likewise, a warning of class `litse_warning_<kind>` and `litse_warning`.
warn_litse <- function(message, kind, call = NULL, env = parent.frame()) {
  class <- c(paste0("litse_warning_", kind), "litse_warning")
  cli::cli_warn(message, class = class, call = call, .envir = env)
}
