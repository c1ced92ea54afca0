#' Run a grid of simulated trials
#'
#' For each row of a grid, simulates data, fits them and scores the fit. Use it to plan a study (how
#' many loci and samples are enough?) or to compare methods.
#'
#' @section Many processes or machines:
#' Trials run wherever your [future::plan()] says: `plan(multisession)` on this computer,
#' `plan(cluster, workers = hosts)` on several, or `plan(future.batchtools::batchtools_slurm)` on a
#' SLURM cluster. Every worker needs litse installed. With more than one worker, each fit uses one
#' thread unless you set `threads`.
#'
#' The study obeys [set.seed()], and everything but `seconds` is the same on any plan. Rows that
#' differ only in `method` or in arguments of [litse_control()] get the same data.
#'
#' @param grid A data frame with one row for each setting, as from [expand.grid()]. Its columns are
#'   `method` or arguments of [litse_simulate()], [litse_assay()] and [litse_control()]; a list
#'   column holds longer values. A `seed` column, if any, fixes each row's data.
#' @param ... Settings of the same kinds that all trials share.
#' @param replicates The number of trials for each row.
#' @param run What to do with a trial's data, in place of fitting and scoring them: a
#'   `function(truth, method, control)` that returns a data frame of any number of rows.
#' @param progress Whether to show a progress bar. `NULL` shows one in an interactive session.
#' @return A tibble with one row for each trial, or for each row that `run` returns:
#' * `trial`, the grid's columns, `replicate` and `seed`. After `set.seed(seed)`, [litse_simulate()]
#'   gives that trial's data again.
#' * The shares of samples whose best solution is `correct`, whose solutions have the correct one
#'   `included`, and whose best solution has the `right_moi`.
#' * The means of `recall`, `precision`, `proportional_recall` and `proportional_precision`, and
#'   `l2_p`, `l2_pi`, `l2_c`, `renkonen_p` and `renkonen_pi`: see [litse_score()].
#' * The `seconds` that the fit took.
#' * `error_message` and `warning_message`, which are `NA` if all went well. A trial that fails
#'   does not stop the others.
#' @family simulation
#' @export
#' @examplesIf rlang::is_installed("future")
#' set.seed(1)
#' grid <- expand.grid(n_loci = c(6, 12), method = c("joint", "classic"))
#' study <- litse_study(grid, n_samples = 20, moi = 1:3, missing = 0.05, threads = 1)
#' study[c("n_loci", "method", "correct", "right_moi", "recall")]
litse_study <- function(grid, ..., replicates = 1, run = NULL, progress = NULL) {
  rlang::check_installed("future", "to run a study.")
  shared <- rlang::list2(...)
  check_study(grid, shared, run)
  progress <- choose_progress(progress)
  check_flag(progress)
  replicates <- in_range(replicates, 1, 1e6 %/% nrow(grid), whole = TRUE)
  grid <- tibble::as_tibble(lapply(grid, function(x) if (is.factor(x)) as.character(x) else x))
  trials <- plan_trials(grid, replicates)

  workers <- future::nbrOfWorkers()
  if (workers > 1 && !"threads" %in% c(names(grid), names(shared))) {
    shared$threads <- 1
  }
  if (is.null(run)) run <- fit_and_score
  settings <- trials[union(names(grid), "seed")]
  outcomes <- run_futures(settings, shared, run, workers, progress)

  rows <- lapply(outcomes, `[[`, "rows")
  each <- rep(seq_along(rows), vctrs::list_sizes(rows))
  column <- function(name) vapply(outcomes, `[[`, "", name)
  errors <- column("error")
  warn_failures(errors)
  vctrs::vec_cbind(
    trials[each, ], vctrs::vec_rbind(!!!rows),
    error_message = errors[each], warning_message = column("warning")[each],
    .name_repair = make.unique
  )
}

check_study <- function(grid, shared, run, call = rlang::caller_env()) {
  refuse <- function(...) abort_litse(c(...), "argument", call = call, env = parent.frame())
  if (!is.data.frame(grid) || nrow(grid) == 0) {
    refuse("{.arg grid} must be a data frame with one row for each setting.")
  }
  given <- c(names(grid), rlang::names2(shared))
  allowed <- c("method", unlist(lapply(c(litse_simulate, litse_assay, litse_control), arguments)))
  if (!all(given %in% allowed)) {
    refuse(
      "Unknown setting{?s}: {.val {setdiff(given, allowed)}}.",
      i = "Use {.arg method}, or arguments of {.fn litse_simulate}, {.fn litse_assay} and
           {.fn litse_control}."
    )
  }
  if (anyDuplicated(given)) {
    refuse("The setting {.arg {given[anyDuplicated(given)]}} is given twice.")
  }
  if ("seed" %in% names(shared)) {
    refuse("Trials cannot share one {.arg seed}.", i = "Call {.fn set.seed} before the study.")
  }
  if (!is.null(run) && !is.function(run)) refuse("{.arg run} must be a function.")
}

warn_failures <- function(errors) {
  failed <- errors[!is.na(errors)]
  if (length(failed) > 0) {
    warn_litse(
      c(
        "{length(failed)} of {length(errors)} trial{?s} failed: see {.field error_message}.",
        x = "{failed[1]}"
      ),
      "study"
    )
  }
}

arguments <- function(fun) {
  names(formals(fun))
}

# One row for each trial, with the seed of its data.
plan_trials <- function(grid, replicates, call = rlang::caller_env()) {
  row <- rep(seq_len(nrow(grid)), each = replicates)
  replicate <- rep(seq_len(replicates), nrow(grid))
  if ("seed" %in% names(grid)) {
    if (replicates > 1) {
      message <- "Give a {.field seed} column or {.arg replicates}, not both."
      abort_litse(message, "argument", call = call)
    }
    seed <- in_range(grid$seed, 0, 2^31 - 1, whole = TRUE, scalar = FALSE, call = call)
  } else {
    design <- vctrs::vec_group_id(grid[!names(grid) %in% c("method", arguments(litse_control))])
    seeds <- sample.int(.Machine$integer.max, max(design) * replicates)
    seed <- seeds[(design[row] - 1) * replicates + replicate]
  }
  tibble::tibble(trial = seq_along(row), grid[row, names(grid) != "seed"], replicate, seed)
}
