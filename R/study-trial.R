# What a worker of litse_study() does.

run_trials <- function(settings, shared, run) {
  # A sequential plan runs in the user's own session, whose random numbers must not be disturbed.
  saved <- globalenv()$.Random.seed
  on.exit(rlang::env_bind(globalenv(), .Random.seed = saved %||% rlang::zap()))
  # Messages become data, so they must not depend on the worker's console.
  rlang::local_options(cli.unicode = FALSE, cli.num_colors = 1, cli.condition_width = Inf)
  lapply(seq_len(nrow(settings)), function(at) {
    warned <- NA_character_
    note_warning <- function(warning) {
      if (is.na(warned)) warned <<- conditionMessage(warning)
      tryInvokeRestart("muffleWarning")
    }
    setting <- c(lapply(settings, `[[`, at), shared)
    tryCatch(
      {
        rows <- withCallingHandlers(run_trial(setting, run), warning = note_warning)
        trial_outcome(rows, warning = warned)
      },
      error = function(error) trial_outcome(error = conditionMessage(error), warning = warned)
    )
  })
}

# A trial keeps a row of the study even if it has no result.
trial_outcome <- function(rows = NULL, error = NA_character_, warning = NA_character_) {
  if (NROW(rows) == 0) rows <- tibble::new_tibble(list(), nrow = 1L)
  list(rows = rows, error = error, warning = warning)
}

run_trial <- function(setting, run) {
  set.seed(setting$seed, "Mersenne-Twister", "Inversion", "Rejection")
  setting$seed <- NULL
  meant_for <- function(fun) setting[names(setting) %in% arguments(fun)]
  assay <- utils::modifyList(as.list(unclass(setting[["assay"]])), meant_for(litse_assay))
  setting$assay <- do.call("litse_assay", assay)
  truth <- do.call("litse_simulate", meant_for(litse_simulate))
  control <- do.call("litse_control", c(meant_for(litse_control), progress = FALSE))
  method <- setting[["method"]] %||% "joint"
  rows <- run(truth, method, control)
  if (!is.data.frame(rows)) {
    abort_litse("{.arg run} must return a data frame.", "argument", call = NULL)
  }
  rows
}

fit_and_score <- function(truth, method, control) {
  started <- Sys.time()
  fit <- litse_fit(truth$loci, truth$obs, method = method, control = control)
  seconds <- as.double(Sys.time() - started, units = "secs")
  samples <- litse_score(fit, truth)
  measures <- c("recall", "precision", "proportional_recall", "proportional_precision")
  parameters <- litse_score(fit, truth, by = "parameter")
  of <- function(column, parameter) parameters[[column]][parameters$parameter == parameter]
  tibble::tibble(
    correct = mean(samples$correct),
    included = mean(!is.na(samples$correct_rank)),
    right_moi = mean(!is.na(samples$moi) & samples$moi == samples$true_moi),
    !!!lapply(samples[measures], mean),
    l2_p = of("l2", "p"), l2_pi = of("l2", "pi"), l2_c = of("l2", "c"),
    renkonen_p = of("renkonen", "p"), renkonen_pi = of("renkonen", "pi"),
    seconds = seconds
  )
}
