#' Plot the network of shared strains
#'
#' Draws each shared strain as a labelled hub, joined to the samples that carry it. Two samples are
#' linked where they meet at a hub, and a mixed sample can bridge several. A line is paler where
#' the sample's best link through that strain is less probable. Distances mean nothing.
#'
#' Where there are over 200 samples and their strains are widespread, single samples would blur.
#' Each strain is then a bubble of the samples that it links, and a line counts the samples that
#' carry two strains.
#'
#' It needs the ggplot2 and igraph packages.
#'
#' @param object,x Links from [litse_links()], or some of their rows.
#' @param n The most strains to show. Those in the most samples come first.
#' @param ... For `plot()`, the arguments of `autoplot()`. Otherwise not used.
#' @return A ggplot.
#' @examplesIf rlang::is_installed(c("ggplot2", "igraph"))
#' example <- litse_example()
#' fit <- litse_fit(example$loci, example$obs, control = litse_control(threads = 2))
#' plot(litse_links(fit, min_probability = 0.9))
#' @exportS3Method ggplot2::autoplot
autoplot.litse_links <- function(object, ..., n = 30) { # nolint: object_name_linter.
  rlang::check_installed(c("ggplot2", "igraph", "withr"), "to draw the network of links.")
  rlang::check_dots_empty()
  check_number(n, 1, Inf, whole = TRUE)
  spokes <- link_spokes(object)
  if (nrow(spokes) == 0) {
    return(plot_notice("No two samples are linked."))
  }
  shared <- commonest(spokes$haplotype)
  strains <- utils::head(shared, min(n, length(shared)))
  spokes <- spokes[spokes$haplotype %in% strains, ]
  samples <- length(unique(spokes$sample))
  crowded <- samples > 200 && nrow(spokes) / length(strains) > 15
  draw <- if (crowded) draw_strain_ring else draw_sample_network
  subject <- if (length(strains) < length(shared)) {
    paste("The", length(strains), "most widespread of", big(length(shared)), "shared strains")
  } else {
    cli::pluralize("{length(shared)} shared strain{?s}")
  }

  draw(spokes, strains) +
    ggplot2::scale_x_continuous(NULL, breaks = NULL, expand = ggplot2::expansion(0.08)) +
    ggplot2::scale_y_continuous(NULL, breaks = NULL, expand = ggplot2::expansion(0.07)) +
    ggplot2::labs(
      title = "Samples that share a strain",
      subtitle = paste0(subject, ", in ", big(samples), " samples")
    ) +
    plot_theme()
}

#' @rdname autoplot.litse_links
#' @export
plot.litse_links <- function(x, ...) {
  autoplot.litse_links(x, ...)
}

# One row for each sample and strain, with its best link. A strain in k samples has k spokes, where
# it has k (k - 1) / 2 links.
link_spokes <- function(links) {
  spokes <- vctrs::data_frame(
    sample = c(links$sample_1, links$sample_2),
    haplotype = rep(links$haplotype, 2),
    probability = rep(links$probability, 2)
  )
  spokes <- vctrs::vec_slice(spokes, order(-spokes$probability))
  vctrs::vec_slice(spokes, vctrs::vec_unique_loc(spokes[c("sample", "haplotype")]))
}
