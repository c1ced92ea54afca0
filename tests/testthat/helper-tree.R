# The tree of the dissertation's Appendix 2.B.
appendix_tree <- function(...) {
  obs <- data.frame(
    sample = "S1",
    locus = c(1, 1, 2, 2, 3, 3, 4, 4, 4),
    allele = c(1, 2, 1, 3, 2, 3, 1, 2, 3),
    proportion = c(0.3357, 0.6643, 0.3357, 0.6643, 0.2833, 0.7167, 0.2833, 0.3357, 0.381)
  )
  loci <- expand.grid(locus = 1:4, allele = 1:3)
  litse_tree(loci, obs, ..., control = litse_control(smnc = 2, hmnc = 2))
}
