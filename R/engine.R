# Unwraps the reply of a call into Rust, and raises its error if it has one.
engine_value <- function(reply, call = rlang::caller_env()) {
  if (!is.null(reply$error)) {
    abort_litse("{reply$error}", "engine", call = call)
  }
  reply$value
}

# Waits for a job that Rust has started, and returns its result. Ctrl-C stops it.
engine_wait <- function(reply, progress = FALSE, call = rlang::caller_env()) {
  job <- engine_value(reply, call)
  on.exit(.Call(wrap__job_stop, job), add = TRUE)
  bar <- NULL
  repeat {
    state <- engine_value(.Call(wrap__job_poll, job, 0.05), call)
    if (state$finished) {
      return(state$result)
    }
    signal_progress(state)
    if (progress) {
      if (is.null(bar)) {
        bar <- cli::cli_progress_bar(
          format = "{cli::pb_spin} {cli::pb_status} {cli::pb_bar} {cli::pb_percent}",
          total = 1000, auto_terminate = FALSE
        )
      }
      share <- state$done / max(state$total, 1)
      cli::cli_progress_update(id = bar, set = min(999, 1000 * share), status = state$step)
    }
  }
}

# Tells any `withCallingHandlers(litse_progress = )` where a job stands.
signal_progress <- function(state) {
  rlang::signal("", "litse_progress", step = state$step, done = state$done, total = state$total)
}

# A seed for Rust, from R's own stream, so that `set.seed()` is obeyed.
draw_seed <- function() {
  sample.int(.Machine$integer.max, 1)
}
