# Raises an error of class `litse_error_<kind>` and `litse_error`. `message` is cli text: the
# problem, then the way out. Labels go in by `{.val {label}}`, never by pasting, so they stay text.
abort_litse <- function(message, kind, ..., call = rlang::caller_env(), env = parent.frame()) {
  class <- c(paste0("litse_error_", kind), "litse_error")
  cli::cli_abort(message, class = class, ..., call = call, .envir = env)
}
