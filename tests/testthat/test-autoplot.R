skip_if_not_installed("ggplot2")

example <- litse_example()
quick <- litse_control(threads = 2)
fit <- litse_fit(example$obs, control = quick)
types <- c("composition", "sample", "fitted", "frequencies", "moi", "noise", "trace")

draw <- function(plot) {
  withr::with_pdf(NULL, print(plot))
  plot
}

axis_labels <- function(plot, axis) {
  ggplot2::ggplot_build(plot)$layout$panel_params[[1]][[axis]]$get_labels()
}

test_that("plot() and autoplot() give the same ggplot", {
  expect_s3_class(plot(fit), "ggplot")
  expect_equal(plot(fit, type = "moi")$data, ggplot2::autoplot(fit, "moi")$data)
})

test_that("every type draws without a warning, from each method and from one reading", {
  fits <- list(
    fit,
    litse_fit(example$obs[example$obs$sample < "S05", ], method = "classic", control = quick),
    litse_fit(example$obs[1, ], control = quick)
  )
  for (each in fits) {
    for (type in types) expect_silent(draw(plot(each, type = type)))
  }
})

test_that("a sample's bar is its best solution", {
  best <- subset(litse_solutions(fit), rank == 1 & sample == "S02")
  bars <- ggplot2::layer_data(plot(fit, sample = "S02"))
  expect_equal(bars$xmax, cumsum(best$proportion))
  expect_equal(bars$xmax - bars$xmin, best$proportion)
})

test_that("many samples are drawn as bands that hold every strain", {
  many <- rbind(example$obs, transform(example$obs, sample = paste0(sample, "b")))
  many <- litse_fit(many, control = quick)
  bands <- ggplot2::layer_data(draw(plot(many)))
  expect_equal(range(bands$x), c(0, 80))
  # Each strain has a left and a right edge, and a sample's strains sum to 1.
  expect_equal(sum(bands$ymax - bands$ymin) / 2, 80)
})

test_that("a sample with no solution stays in the picture, with its status", {
  blank <- transform(example$obs[1, ], sample = "blank", proportion = 0)
  fit <- suppressWarnings(litse_fit(rbind(example$obs[1:80, ], blank), control = quick))
  expect_true("blank (empty)" %in% axis_labels(plot(fit), "y"))
  notice <- ggplot2::layer_data(plot(fit, type = "sample", sample = "blank"))
  expect_equal(notice$label, "blank has no solution (empty).")
})

test_that("one sample's tiles are its calls, with the imputed ones outlined", {
  calls <- litse_calls(fit)
  calls <- calls[calls$sample == calls$sample[calls$source == "imputed"][1], ]
  picture <- plot(fit, type = "sample", sample = calls$sample[1])
  expect_equal(nrow(ggplot2::layer_data(picture, 2)), sum(calls$source == "imputed"))
  expect_equal(sort(ggplot2::layer_data(picture, 3)$label), sort(calls$allele))
})

test_that("long alleles become letters, which differ where the alleles do", {
  obs <- data.frame(
    sample = "a", locus = c("x", "x", "y"), allele = strrep(c("AC", "AG", "AT"), 50),
    reads = c(800, 200, 1000)
  )
  picture <- plot(litse_fit(obs, control = quick), type = "sample")
  expect_equal(sort(ggplot2::layer_data(picture, 3)$label), c("a", "a", "a", "b"))
})

test_that("the population's plots show its tables", {
  top <- head(litse_frequencies(fit), 3)
  intervals <- ggplot2::layer_data(plot(fit, type = "frequencies", n = 3))
  expect_equal(intervals$xmin, top$lower)
  expect_equal(intervals$xmax, top$upper)

  single <- subset(litse_moi(fit), moi == 1)
  expect_equal(ggplot2::layer_data(plot(fit, type = "moi"))$y[1], sum(single$probability) / 40)
  expect_length(axis_labels(plot(fit, type = "noise", n = 4), "y"), 4)
})

test_that("bad arguments are refused by name", {
  expect_error(plot(fit, type = "frequency"), "frequencies", class = "litse_error")
  expect_error(plot(fit, sample = "nobody"), "nobody", class = "litse_error")
  expect_error(plot(fit, "sample", sample = c("S01", "S02")), "one sample", class = "litse_error")
  expect_error(plot(fit, type = "moi", sample = "S01"), "all samples", class = "litse_error")
  expect_error(plot(fit, type = "noise", n = 0), "`n`", class = "litse_error")
})

test_that("the network has a spoke for each sample of each shared strain", {
  skip_if_not_installed("igraph")
  links <- litse_links(fit)
  carried <- unique(paste(c(links$sample_1, links$sample_2), links$haplotype))
  expect_equal(nrow(ggplot2::layer_data(draw(plot(links)))), length(carried))
  expect_equal(ggplot2::layer_data(plot(links[0, ]))$label, "No two samples are linked.")
})

test_that("widespread strains are bubbles, joined by the samples that carry both", {
  skip_if_not_installed("igraph")
  # Strain A is in samples 1 to 200, and B in 171 to 250.
  links <- litse_links(fit)[rep(1, 278), ]
  links$sample_1 <- as.character(rep(c(1, 250), c(199, 79)))
  links$sample_2 <- as.character(c(2:200, 171:249))
  links$haplotype <- rep(c("A", "B"), c(199, 79))
  layers <- draw(plot(links))$layers
  expect_equal(layers[[1]]$data$both, 30)
  expect_equal(layers[[2]]$data$samples, c(200, 80))
  # With no sample in common there is no line.
  links$sample_2[200:278] <- as.character(301:379)
  expect_equal(nrow(expect_silent(draw(plot(links)))$layers[[1]]$data), 0)
})

test_that("the network is the same every time, and uses none of R's random numbers", {
  skip_if_not_installed("igraph")
  withr::local_seed(1)
  before <- .Random.seed
  first <- ggplot2::layer_data(plot(fit, type = "links"))
  expect_identical(.Random.seed, before)
  set.seed(2)
  expect_equal(ggplot2::layer_data(plot(fit, type = "links")), first)
})
