# Table 3.7 again, with each sample's proportions drawn as uniform numbers divided by their sum.
redraw <- function(truth) {
  held <- truth$composition
  held$u <- ave(runif(nrow(held)), held$sample, FUN = proportions)
  obs <- summarise(
    group_by(merge(held, truth$strains), sample, locus, allele),
    u = sum(u), .groups = "drop"
  )
  obs$height <- rgamma(nrow(obs), truth$parameters$c[[1]] * obs$u + 1)
  replace(truth, "obs", list(obs))
}
study <- litse_study(table_3_7, run = function(truth, method, control) {
  samples <- describe_samples(truth)
  solutions <- litse_score_search(redraw(truth), control)$solutions
  told <- solutions[solutions$moi == samples$true_moi[match(solutions$sample, samples$sample)], ]
  first <- told[match(samples$sample, told$sample), ]
  plain <- samples$longest == samples$true_moi
  tibble(
    samples = nrow(samples), found = sum(told$correct),
    searched = sum(!is.na(first$recall)), recall = sum(first$recall, na.rm = TRUE),
    correct = sum(first$correct[plain], na.rm = TRUE), plain = sum(plain)
  )
})

select(study, trial, samples:plain)
