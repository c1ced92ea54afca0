#' Plot a fit
#'
#' `plot(fit, type = )` draws one of eight pictures. It needs the ggplot2 package, and returns a
#' ggplot that you can add to or save. Once ggplot2 is attached, `autoplot()` does the same.
#'
#' @section Types:
#' * `"composition"`: each sample's strains and their proportions, in its best solution. Up to 60
#'   samples are named, and the most widespread strains have their own colours. More samples are
#'   sorted by MOI, and colour gives a strain's rank in its sample.
#' * `"sample"`: one sample's strains, locus by locus, shaded by the probability of each allele.
#'   Alleles with long names, such as sequences, are lettered within their locus.
#' * `"fitted"`: observed against fitted allele proportions. Not for presence-only data.
#' * `"frequencies"`: the `n` commonest haplotypes, with their intervals.
#' * `"moi"`: the samples by multiplicity of infection.
#' * `"noise"`: the `n` noisiest loci, against the median of all.
#' * `"trace"`: the estimates at each iteration, to judge convergence.
#' * `"links"`: the network of shared strains, as in [autoplot.litse_links()].
#'
#' The colours are those of Okabe and Ito, and single-hue ramps, which colour-blind readers can
#' tell apart.
#'
#' @param object,x A fit from [litse_fit()].
#' @param type The picture to draw. See Types.
#' @param sample The names of the samples to show. `"sample"` takes one, and defaults to the first
#'   that is mixed. `"composition"` and `"fitted"` take any number, and default to all.
#' @param n The most haplotypes, loci or shared strains to show.
#' @param ... For `plot()`, the arguments of `autoplot()`. Otherwise not used.
#' @return A ggplot.
#' @examplesIf rlang::is_installed("ggplot2")
#' example <- litse_example()
#' fit <- litse_fit(example$loci, example$obs, control = litse_control(threads = 2))
#'
#' plot(fit)
#' plot(fit, type = "sample", sample = example$obs$sample[1])
#' plot(fit, type = "frequencies", n = 5) + ggplot2::labs(title = "First season")
#' @importFrom rlang .data
#' @exportS3Method ggplot2::autoplot
autoplot.litse_fit <- function(object, # nolint: object_name_linter.
                               type = c(
                                 "composition", "sample", "fitted", "frequencies", "moi", "noise",
                                 "trace", "links"
                               ),
                               ..., sample = NULL, n = 30) {
  rlang::check_installed("ggplot2", "to draw plots.")
  rlang::check_dots_empty()
  type <- check_choice(type, eval(formals()$type))
  check_number(n, 1, Inf, whole = TRUE)
  if (!is.null(sample)) {
    sample <- check_plot_samples(sample, object, type)
  }
  switch(type,
    composition = plot_composition(object, sample),
    sample = plot_sample(object, sample),
    fitted = plot_fitted(object, sample),
    frequencies = plot_frequencies(object, n),
    moi = plot_moi(object),
    noise = plot_noise(object, n),
    trace = plot_trace(object),
    links = autoplot.litse_links(litse_links(object), n = n)
  )
}

#' @rdname autoplot.litse_fit
#' @export
plot.litse_fit <- function(x, ...) {
  autoplot.litse_fit(x, ...)
}

check_plot_samples <- function(sample, fit, type, call = rlang::caller_env()) {
  if (!type %in% c("composition", "sample", "fitted")) {
    problem <- "A {.val {type}} plot shows all samples. Leave out {.arg sample}."
    abort_litse(problem, "argument", call = call)
  }
  labels <- litse_samples(fit)$sample
  sample <- labels[choose_labels(sample, labels, "sample", call)]
  if (length(sample) == 0 || (type == "sample" && length(sample) > 1)) {
    wanted <- if (type == "sample") "one sample" else "at least one sample"
    abort_litse(paste0("{.arg sample} must name ", wanted, "."), "argument", call = call)
  }
  sample
}
