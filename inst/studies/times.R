trees <- litse_study(table_3_4, threads = 1, run = function(truth, method, control) {
  litse_search(truth$loci, truth$obs, control = control)
})
trees$ms <- 1000 * trees$seconds
trials <- count(trees, trial, n_samples, wt = ms, name = "ms")
samples <- count(trees, trial, sample, n_loci, wt = ms, name = "ms")

list(
  counts = count_trees(trees),
  deciles = quantile(trees$ms, 0:10 / 10),
  histogram = count(trees, ms = 10^(round(8 * log10(ms)) / 8)),
  some = evenly(transmute(trees, moi, nodes, ms = signif(ms, 2)), 800),
  factors = bind_rows(
    `a trial, by samples` = boxes(trials, ms, value = n_samples),
    `a sample, by loci` = boxes(samples, ms, value = n_loci),
    `a tree, by MOI` = boxes(trees, ms, value = moi),
    `a tree, by smnc` = boxes(trees, ms, value = smnc),
    `a tree, by mfl` = boxes(trees, ms, value = mfl),
    .id = "panel"
  )
)
