study <- litse_study(table_3_2, run = function(truth, method, control) {
  paths <- litse_score_search(truth, control)$paths
  pack(
    trees = litse_search(truth$loci, truth$obs, control = control),
    paths = paths[paths$rank == 1 & paths$level > 1 & paths$moi > 1, c("level", "shift")]
  )
})
trees <- unpack(study, "trees")
kept <- filter(trees, verdict == "kept")

list(
  counts = count_trees(trees),
  sizes = boxes(kept, nodes, n_loci, moi, smnc),
  some = evenly(select(kept, smnc, moi, nodes, solutions), 800),
  solutions = boxes(kept, solutions, smnc, moi, shortest = fewest_alleles),
  shifts = boxes(unpack(study, "paths"), shift, n_loci, level)
)
