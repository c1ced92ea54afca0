# How litse_study() shares its trials among workers.

# Deals the trials out in batches, like cards, so that batches take about equally long. There are
# enough to move the bar, and few enough not to flood a scheduler.
run_futures <- function(settings, shared, run, workers, progress) {
  n <- nrow(settings)
  n_batches <- min(n, if (is.finite(workers)) workers * ceiling(20 / workers) else 100)
  batches <- split(seq_len(n), rep_len(seq_len(n_batches), n))
  needs <- future::getGlobalsAndPackages(quote(run), envir = environment())
  futures <- list()
  outcomes <- vector("list", n)
  running <- integer()
  bar <- if (progress) cli::cli_progress_bar("Running trials", total = n)

  wait_until_fewer <- function(limit) {
    while (length(running) >= limit) {
      for (at in running) {
        done <- collect_batch(futures[[at]], length(batches[[at]]))
        if (is.null(done)) next
        outcomes[batches[[at]]] <<- done
        running <<- setdiff(running, at)
        if (progress) cli::cli_progress_update(length(done), id = bar)
      }
      if (length(running) >= limit) Sys.sleep(0.02)
    }
  }
  for (at in seq_along(batches)) {
    futures[[at]] <- start_batch(settings[batches[[at]], ], shared, run, needs)
    running <- c(running, at)
    wait_until_fewer(workers)
  }
  wait_until_fewer(1)
  outcomes
}

# A future, or the error that kept it from starting. `needs` is what `run` refers to.
start_batch <- function(settings, shared, run, needs) {
  .job <- list(fun = run_trials, settings = settings, shared = shared, run = run)
  tryCatch(
    future::future(
      .job$fun(.job$settings, .job$shared, .job$run),
      globals = c(list(.job = .job), needs$globals), packages = c("litse", needs$packages),
      seed = NULL
    ),
    FutureError = identity
  )
}

# A batch's outcomes, or NULL while it runs. If it could not start, or its worker was lost, all its
# trials fail.
collect_batch <- function(future, size) {
  failure <- function(error) rep(list(trial_outcome(error = conditionMessage(error))), size)
  if (inherits(future, "error")) {
    return(failure(future))
  }
  tryCatch(if (future::resolved(future)) future::value(future), error = failure)
}
