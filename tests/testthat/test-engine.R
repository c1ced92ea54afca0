# These faults would crash or hang R, so each test runs in an R of its own.
in_new_r <- function(code) {
  testthat::skip_if_not_installed("callr")
  run <- function(code) eval(code, new.env(parent = asNamespace("litse")))
  callr::r(run, list(substitute(code)), timeout = 120)
}

test_that("an error from Rust may hold a percent sign", {
  error <- in_new_r({
    example <- litse_example()
    input <- code_input(example$loci, example$obs, NULL)
    reply <- .Call(wrap__fit_start, input, "100%s %n {x}", list(), 1L)
    tryCatch(engine_wait(reply), error = identity)
  })
  expect_s3_class(error, "litse_error_engine")
  expect_match(conditionMessage(error), "100%s %n {x}", fixed = TRUE)
})

test_that("a panic in Rust becomes an error", {
  error <- in_new_r({
    example <- litse_example()
    input <- code_input(example$loci, example$obs, NULL)
    settings <- engine_settings(litse_control())
    job <- engine_value(.Call(wrap__fit_start, input, "classic", settings, 1L))
    negative_wait <- .Call(wrap__job_poll, job, -1)
    tryCatch(engine_value(negative_wait), error = identity)
  })
  expect_s3_class(error, "litse_error_engine")
  expect_match(conditionMessage(error), "internal error")
})

test_that("Ctrl-C stops a fit, and the session goes on", {
  skip_on_os("windows")
  seen <- in_new_r({
    example <- litse_example()
    fit_example <- function() litse_fit(example$obs, control = litse_control(threads = 2))
    before <- fit_example()

    # This search would outlast the time limit many times over.
    set.seed(1)
    obs <- litse_simulate(1000, n_loci = 30, n_alleles = 3, moi = 5)$obs
    control <- litse_control(threads = 2, smnc = 10000, mfl = Inf)
    progress <- NULL
    press_ctrl_c <- function(condition) {
      if (is.null(progress)) tools::pskill(Sys.getpid(), tools::SIGINT)
      progress <<- unclass(condition)[c("step", "done", "total")]
    }
    outcome <- tryCatch(
      withCallingHandlers(
        litse_fit(obs, method = "classic", control = control),
        litse_progress = press_ctrl_c
      ),
      interrupt = function(condition) "interrupted"
    )
    list(outcome = outcome, progress = progress, before = before, after = fit_example())
  })
  expect_identical(seen$outcome, "interrupted")
  expect_lt(seen$progress$done, seen$progress$total)
  expect_identical(litse_solutions(seen$after), litse_solutions(seen$before))
})

test_that("a forked child fits as its parent did", {
  skip_on_os("windows")
  seen <- in_new_r({
    obs <- litse_example()$obs
    solve <- function() litse_solutions(litse_fit(obs, control = litse_control(threads = 2)))
    list(parent = solve(), child = parallel::mccollect(parallel::mcparallel(solve()))[[1]])
  })
  expect_identical(seen$child, seen$parent)
})
