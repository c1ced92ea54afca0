test_that("the tree is that of Appendix 2.B", {
  tree <- appendix_tree()
  expect_equal(tabulate(tree$level), c(1, 6, 12, 12))
  expect_equal(tabulate(tree$level[tree$chosen]), c(1, 2, 2, 12))
  expect_equal(round(tree$error[tree$level == 3][1:3], 4), c(0.0495, 0.0498, 0.0498))
  expect_equal(tree$rank[tree$level == 3][1:4], c(1, 2, 2, 4))
  expect_equal(tree$level[tree$parent[-1]], tree$level[-1] - 1)
  expect_true(all(tree$chosen[tree$parent[-1]]))

  best <- tree[tree$best, ][-1, ]
  expect_equal(best$locus, c("4", "1", "2", "3"))
  expect_equal(do.call(paste0, best$alleles), c("1232", "2113", "3233"))
  expect_equal(best$proportions[[4]], c(0.2833, 0.3357, 0.381))
  expect_equal(best$error[[4]], 0)
})

test_that("max_nodes changes what is listed, not what is chosen", {
  few <- appendix_tree(moi = 4, max_nodes = 1)
  all <- appendix_tree(moi = 4, max_nodes = 1000)
  expect_equal(tabulate(all$level), unique(all[-1, c("level", "level_size")])$level_size)
  kept <- c("level", "error", "solution", "alleles", "proportions")
  expect_equal(few[few$chosen, kept], all[all$chosen, kept])
})

test_that("a sample or an MOI that has no tree is refused", {
  expect_refusal(litse_tree(toy_obs()), "labels", "S1")
  expect_refusal(litse_tree(toy_obs(), sample = "S7"), "labels", "S7")
  expect_refusal(litse_tree(toy_obs(), sample = "S3", moi = 1), "argument", c("S3", "L1", "Raise"))
  expect_refusal(litse_tree(toy_obs(), sample = "S3", moi = 13), "argument", "at most 12")
  expect_refusal(litse_tree(toy_obs()[1:3], sample = "S3"), "method")
  unread <- transform(toy_obs(), proportion = proportion * (sample != "S3"))
  expect_refusal(litse_tree(unread, sample = "S3"), "empty", "S3")
})
