library(litse)
library(dplyr, warn.conflicts = FALSE)

# Every combination of settings `inst` times. Each trial has data of its own, from a fixed seed.
trial_grid <- function(first_seed, ..., inst = 1) {
  grid <- expand.grid(..., seed = seq_len(inst), KEEP.OUT.ATTRS = FALSE)
  mutate(grid, seed = first_seed + row_number())
}

# All four have MOI 1 to 4, hmnc = 50 and am = 2, which are the defaults.
table_3_2 <- trial_grid(
  first_seed = 10000, n_loci = c(5, 10, 15, 20), n_alleles = 6, n_strains = 10, n_samples = 10,
  concentration = 200, mfl = 100, smnc = c(5, 10, 15, 20), mer = Inf, inst = 20
)
table_3_4 <- trial_grid(
  first_seed = 20000, n_loci = c(10, 15, 20, 30), n_alleles = 6, n_strains = 10,
  n_samples = c(5, 10, 15, 20), concentration = 200, mfl = c(3, 5, 10, 15),
  smnc = c(5, 10, 15, 20), mer = Inf, inst = 4
)
table_3_7 <- trial_grid(
  first_seed = 30000, n_loci = c(10, 20, 30), n_alleles = c(3, 10), n_strains = c(10, 20, 30),
  n_samples = c(10, 15, 20), concentration = c(100, 200, 1000, 1e9), mfl = 5,
  smnc = c(10, 15, 20, 30), mer = Inf
)
table_3_13 <- trial_grid(
  first_seed = 40000, n_loci = c(10, 20, 30), n_alleles = c(3, 10), n_strains = c(20, 30, 40),
  n_samples = c(20, 30, 50, 100), concentration = c(200, 1000, 1e9), missing = c(0, 0.01, 0.05),
  mfl = 5, smnc = 20, mer = 0.2, mi = 30, qvd = 0.005
)
