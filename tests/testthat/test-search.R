test_that("each line agrees with its tree", {
  withr::local_seed(1)
  trial <- litse_simulate(n_samples = 4, n_loci = 6, moi = 2:3)
  control <- litse_control(threads = 2, smnc = 5, mer = Inf)
  search <- litse_search(trial$loci, trial$obs, control)
  for (line in split(search, seq_len(nrow(search)))) {
    tree <- litse_tree(trial$loci, trial$obs, line$sample, line$moi, control = control)
    expect_equal(line$nodes, sum(tree$level_size[!duplicated(tree$level)]))
    expect_equal(line$solutions, sum(!is.na(tree$solution)))
    expect_equal(line$error, tree$error[match(1, tree$solution)])
  }
})

test_that("the kept trees hold the solutions of a fit", {
  search <- litse_search(toy_obs(), control = litse_control(threads = 2))
  expect_equal(search$verdict[search$sample == "S1"], c("kept", "no_valid_solution"))
  solutions <- litse_solutions(fit_toy(control = list(max_solutions = Inf)))
  expect_equal(
    sum(search$solutions[search$verdict == "kept"]), nrow(unique(solutions[c("sample", "rank")]))
  )
})

test_that("a sample that cannot be searched keeps a row", {
  obs <- transform(toy_obs(), proportion = proportion * (sample != "S2"))
  search <- litse_search(obs, control = litse_control(threads = 2, max_moi = 1))
  expect_equal(search$sample, c("S1", "S2", "S3", "S4", "S5", "S10"))
  expect_equal(search$verdict, c("kept", "empty", rep("too_complex", 3), "kept"))
})
