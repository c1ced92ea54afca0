skip_if_not_installed("future")

small_study <- function(...) {
  grid <- expand.grid(n_strains = c(2, 8), method = c("classic", "joint"))
  withr::with_seed(1, litse_study(grid, n_samples = 6, n_loci = 5, moi = 1:3, ...))
}

test_that("a failed trial is a row with its error, and the others go on", {
  expect_warning(study <- small_study(threads = 1), "2 of 4 trials failed")
  expect_match(study$error_message[c(1, 3)], "cannot hold 3 strains")
  expect_equal(is.na(study$correct), c(TRUE, FALSE, TRUE, FALSE))
  expect_equal(is.na(study$error_message), c(FALSE, TRUE, FALSE, TRUE))
})

test_that("methods share their data, replicates do not, and a seed gives a trial again", {
  first <- function(truth, ...) truth$obs[1:2, ]
  grid <- data.frame(method = c("imh", "classic"), concentration = 50)
  study <- litse_study(grid, moi = 3, replicates = 2, run = first)
  expect_equal(study$trial, rep(1:4, each = 2))
  expect_equal(study$proportion[1:4], study$proportion[5:8])
  expect_false(identical(study$proportion[1:2], study$proportion[3:4]))
  again <- withr::with_seed(study$seed[1], litse_simulate(moi = 3, assay = litse_assay(50)))
  expect_equal(study$proportion[1:2], again$obs$proportion[1:2])
})

test_that("a trial's warning is kept, and its random numbers are its own", {
  withr::local_seed(1)
  before <- .Random.seed
  study <- litse_study(data.frame(seed = 5), run = function(...) data.frame(x = sqrt(-1)))
  expect_match(study$warning_message, "NaN")
  expect_identical(.Random.seed, before)
})

test_that("two workers give the same results, on one thread each", {
  skip_on_cran()
  alone <- suppressWarnings(small_study(threads = 2))
  cluster <- parallel::makePSOCKcluster(2)
  withr::defer(parallel::stopCluster(cluster))
  old <- future::plan(future::cluster, workers = cluster)
  withr::defer(future::plan(old))
  together <- suppressWarnings(small_study())
  expect_identical(together[names(together) != "seconds"], alone[names(alone) != "seconds"])

  where <- function(truth, method, control) data.frame(pid = Sys.getpid(), used = control$threads)
  workers <- litse_study(data.frame(n_samples = 1:4), run = where)
  expect_length(setdiff(workers$pid, Sys.getpid()), 2)
  expect_equal(workers$used, rep(1, 4))
})

test_that("a bad study is refused before it starts", {
  refused <- function(cause, ...) expect_error(litse_study(...), cause, class = "litse_error")
  refused("data frame", list(n_loci = 5))
  refused("Unknown setting.*n_locus", data.frame(n_locus = 5))
  refused("`n_loci` is given twice", data.frame(n_loci = 5), n_loci = 6)
  refused("not both", data.frame(seed = 1), replicates = 2)
})

test_that("a lost worker fails its trials, and those already done are kept", {
  skip_on_cran()
  cluster <- parallel::makePSOCKcluster(1)
  withr::defer(close(cluster[[1]]$con))
  old <- future::plan(future::cluster, workers = cluster)
  withr::defer(future::plan(old))
  fragile <- function(truth, ...) if (nrow(truth$loci) > 30) quit("no") else data.frame(ran = TRUE)
  expect_warning(study <- litse_study(data.frame(n_loci = 5:6), run = fragile), "1 of 2")
  expect_equal(study$ran, c(TRUE, NA))
})
