# Runs every R test against the installed package. With LITSE_FORBID_SKIPS=true, a skip fails.

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  package = "litse", load_package = "installed", reporter = "summary", stop_on_failure = FALSE
))

failed <- results$failed > 0 | results$error
skipped <- results$skipped & !failed
passed <- !failed & !skipped
cat(sprintf("R: %d passed, %d failed, %d skipped\n", sum(passed), sum(failed), sum(skipped)))

if (any(skipped) && Sys.getenv("LITSE_FORBID_SKIPS") == "true") {
  stop("these tests must run here: ", toString(results$test[skipped]), call. = FALSE)
}
quit(status = any(failed))
