# Times every exported function through R, on a small and a large input, on one thread.
#
# Usage: Rscript dev/bench-width.R [--small=20] [--large=2000] [PATTERN]
#
# The sizes are numbers of samples, and PATTERN chooses among the calls. Times are milliseconds of
# CPU. `growth` is the large input's time for each sample over the small one's: 1 is linear, and
# less means that a fixed cost rules the small one. `of_fit` is the large input's time as a share of
# its fit's. Links grow with the square of a strain's carriers, and so does their time.

library(litse)
dev <- new.env()
source("dev/helpers.R", dev)
options(litse.threads = 1)
sizes <- c(dev$option("small", 20), dev$option("large", 2000))

calls <- rlang::exprs(
  litse_example(), litse_assay(), litse_control(), dev$simulate_survey(n),
  litse_read(csv), litse_concentration(readings, c(0.75, 0.25)),
  litse_fit(obs), litse_fit(obs, method = "classic"), litse_fit(obs, method = "imh"),
  predict(fit, obs), predict(fit, one_sample),
  print(fit), summary(fit), glance(fit), coef(fit), logLik(fit), tidy(fit),
  augment(fit), augment(fit, obs),
  litse_solutions(fit), litse_calls(fit), litse_calls(fit, wide = TRUE),
  litse_calls(fit, sample = first), litse_haplotypes(fit), litse_moi(fit), litse_samples(fit),
  litse_loci(fit), litse_alleles(fit), litse_trace(fit), litse_links(fit),
  litse_frequencies(fit), litse_frequencies(fit, by = sites),
  litse_frequencies(fit, by = sites, loci = few_loci),
  litse_score(fit, truth), litse_score(fit, truth, by = "parameter"),
  litse_tree(obs = obs, sample = first), litse_search(obs = obs), litse_score_search(truth),
  litse_study(data.frame(n_samples = n), method = "imh"),
  litse_write(fit, tempfile()), litse_write(fit, tempfile(), c("pgecore", "dcifer")),
  print(plot(fit)), print(plot(fit, "fitted")), print(plot(fit, "links")),
  litse_report(fit, tempfile(fileext = ".html")), first_app_fit(obs),
  ism_read(fasta, ancestral = root), ism_data(sequences, ancestral = root),
  ism_alleles(sequenced, "gene", root), ism_network(five_sequences),
  ism_likelihood(gene, 2, n_draws = 1000), ism_fit(gene, n_draws = 1000)
)
labels <- sub("dev$simulate_survey", "litse_simulate", vapply(calls, deparse1, ""), fixed = TRUE)
labels <- sub("first_app_fit(obs)", "litse_app(): a run", labels, fixed = TRUE)

# What the app does on "Run": a fit in a background process.
first_app_fit <- function(obs) {
  job <- litse:::app_job_start(list(obs = obs), list(method = "joint", control = list()))
  job$read_all_output()
  stopifnot(is.null(job$get_result()$error))
}

# Sequences from a star: its root, and eight tips that each have one mutation.
root <- strrep("A", 8)
star_sequences <- function(n) {
  tips <- c(root, paste0(strrep("A", 0:7), "C", strrep("A", 7:0)))
  sample(tips, n, replace = TRUE, prob = c(16, 8:1))
}

# The variables that the calls name.
make_inputs <- function(n) {
  set.seed(1)
  truth <- dev$simulate_survey(n)
  obs <- truth$obs
  samples <- unique(obs$sample)
  sequences <- star_sequences(n)
  files <- tempfile(fileext = c(".csv", ".fasta"))
  utils::write.csv(obs, files[[1]], row.names = FALSE)
  writeLines(paste0(">", seq_len(n), "\n", sequences), files[[2]])
  list(
    n = n, truth = truth, obs = obs, fit = dev$fit_quietly(obs = obs), csv = files[[1]],
    first = samples[[1]], one_sample = obs[obs$sample == samples[[1]], ],
    sites = data.frame(sample = samples, site = rep_len(1:10, length(samples))),
    few_loci = unique(obs$locus)[1:3],
    readings = cbind(stats::rgamma(n, 150), stats::rgamma(n, 50)),
    sequences = sequences, fasta = files[[2]], gene = ism_data(sequences, ancestral = root),
    five_sequences = ism_data(sequences[1:5], ancestral = root),
    sequenced = litse_fit(data.frame(sample = seq_len(n), locus = "gene", allele = sequences))
  )
}

time_calls <- function(calls, inputs) {
  withr::local_png(tempfile())
  withr::local_output_sink(nullfile())
  vapply(calls, FUN.VALUE = 0, function(call) {
    run <- function() suppressWarnings(suppressMessages(eval(call, inputs, globalenv())))
    # Packages are loaded on first use, which the small input meets.
    if (inputs$n == sizes[[1]]) run()
    1000 * dev$cpu_seconds_each(run)
  })
}

chosen <- grepl(c(dev$words(), "")[[1]], labels) | labels == "litse_fit(obs)"
times <- lapply(sizes, function(n) time_calls(calls[chosen], make_inputs(n)))
fit_time <- times[[2]][labels[chosen] == "litse_fit(obs)"]
dev$show(row_names = TRUE, data.frame(
  row.names = labels[chosen], small_ms = times[[1]], large_ms = times[[2]],
  growth = round((times[[2]] / sizes[[2]]) / (times[[1]] / sizes[[1]]), 2),
  of_fit = round(times[[2]] / fit_time, 3)
))

untimed <- Filter(function(name) !any(startsWith(labels, name)), getNamespaceExports("litse"))
if (length(untimed) > 0) stop("these exports have no call here: ", toString(untimed), call. = FALSE)
