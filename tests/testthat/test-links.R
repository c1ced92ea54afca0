test_that("links are the pairs that share a true strain", {
  fit <- fit_toy(strains = toy_strains())
  pairs <- merge(toy_mixtures(), toy_mixtures(), by = "strain")
  place <- function(sample) match(sample, litse_samples(fit)$sample)
  pairs <- pairs[place(pairs$sample.x) < place(pairs$sample.y), ]
  links <- litse_links(fit)
  expect_setequal(
    paste(links$sample_1, links$sample_2, links$haplotype),
    paste(pairs$sample.x, pairs$sample.y, pairs$strain)
  )
  mixed <- links[links$sample_1 == "S3" & links$sample_2 == "S5", ]
  expect_equal(mixed$proportion_1, c(A = 0.7, B = 0.3)[mixed$haplotype], ignore_attr = TRUE)
  expect_equal(mixed$proportion_2, c(A = 0.25, B = 0.75)[mixed$haplotype], ignore_attr = TRUE)
  expect_identical(links$frequency, unname(coef(fit)$pi[links$haplotype]))
  expect_identical(litse_links(fit, haplotype = "B"), links[links$haplotype == "B", ])
  expect_refusal(litse_links(fit, 2), "argument", "min_probability")
})

test_that("a huge number of links is refused", {
  fit <- fit_toy(data.frame(sample = 1:10001, locus = "L", allele = "a", reads = 1), method = "imh")
  expect_refusal(litse_links(fit), "limit", "50,005,000")
})

test_that("samples that were barely read are not linked by their guessed alleles", {
  withr::local_seed(1)
  obs <- litse_simulate(n_samples = 60, n_strains = 3000, moi = 1)$obs
  faint <- transform(obs[rep(1, 5), ], sample = paste("faint", 1:5))
  fit <- fit_toy(rbind(obs, faint), method = "joint")
  links <- litse_links(fit)
  expect_false(any(c(links$sample_1, links$sample_2) %in% faint$sample))
  guessed <- litse_calls(fit, sample = "faint 1")$haplotype[1]
  expect_lt(subset(litse_frequencies(fit), haplotype == guessed)$prevalence, 2 / 65)
})
