# How well the model fits: residuals, noise and convergence.

plot_fitted <- function(fit, sample) {
  readings <- augment(fit)
  if (!is.null(sample)) {
    readings <- readings[readings$sample %in% sample, ]
  }
  readings <- readings[!is.na(readings$observed) & !is.na(readings$fitted), ]
  if (nrow(readings) == 0) {
    return(plot_notice("There are no fitted proportions to compare."))
  }
  marks <- if (nrow(readings) <= 2000) fitted_points(readings) else fitted_density(readings)

  ggplot2::ggplot(mapping = ggplot2::aes(.data$fitted, .data$observed)) +
    marks +
    ggplot2::geom_abline(colour = plot_palette[["orange"]], linewidth = 0.4, linetype = "dashed") +
    ggplot2::scale_x_continuous(labels = label_percent) +
    ggplot2::scale_y_continuous(labels = label_percent) +
    ggplot2::coord_cartesian(xlim = c(0, 1), ylim = c(0, 1)) +
    ggplot2::labs(
      x = "Fitted proportion", y = "Observed proportion", title = "Observed against fitted",
      subtitle = paste(big(nrow(readings)), "alleles")
    ) +
    plot_theme()
}

fitted_points <- function(readings) {
  kinds <- c("From a strain", "Probably false")
  false <- !is.na(readings$false_probability) & readings$false_probability > 0.5
  readings$kind <- factor(kinds[1 + false], kinds)
  list(
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$kind, shape = .data$kind),
      data = readings, alpha = 0.6, size = 1.5, show.legend = any(false)
    ),
    ggplot2::scale_colour_manual(
      "Allele",
      values = stats::setNames(plot_palette[c("blue", "red")], kinds)
    ),
    ggplot2::scale_shape_manual("Allele", values = stats::setNames(c(16, 4), kinds))
  )
}

# Counts the alleles in a grid first, so that drawing costs the same for any number.
fitted_density <- function(readings, steps = 60) {
  cells <- vctrs::vec_count(data.frame(
    fitted = round(readings$fitted * steps) / steps,
    observed = round(readings$observed * steps) / steps
  ))
  list(
    ggplot2::geom_tile(
      ggplot2::aes(fill = log10(.data$count)),
      data = cbind(cells$key, count = cells$count), width = 1 / steps, height = 1 / steps
    ),
    ggplot2::scale_fill_gradientn(
      "Alleles",
      colours = c("#CFE3F1", plot_palette[["sky"]], plot_palette[["blue"]], "#04263B"),
      breaks = 0:9, labels = function(power) big(10^power)
    )
  )
}

plot_noise <- function(fit, n) {
  loci <- litse_loci(fit)
  # By the Dirichlet of eq. 2.18, a proportion of one half has this standard deviation.
  measures <- list(
    "Scatter of a 50% allele (SD)" = 0.5 / sqrt(loci$concentration + 1),
    "False alleles per reading" = loci$false_rate
  )
  measures <- Filter(function(values) !all(is.na(values)), measures)
  if (length(measures) == 0) {
    return(plot_notice("The noise of the loci could not be estimated."))
  }
  # A locus earns its place by the measure on which it does worst.
  ranks <- lapply(unname(measures), function(values) rank(-values, ties.method = "first"))
  noisiest <- utils::head(order(do.call(pmin, ranks)), min(n, nrow(loci)))
  noisiest <- noisiest[order(ranks[[1]][noisiest])]
  measure <- factor(names(measures), names(measures))
  medians <- data.frame(measure, value = vapply(measures, stats::median, 0, na.rm = TRUE))
  shown <- data.frame(
    locus = factor(loci$locus[noisiest], rev(loci$locus[noisiest])),
    measure = rep(measure, each = length(noisiest)),
    value = unlist(lapply(measures, `[`, noisiest), use.names = FALSE)
  )
  subtitle <- if (length(noisiest) < nrow(loci)) {
    paste("The", length(noisiest), "noisiest of", big(nrow(loci)), "loci.")
  }

  ggplot2::ggplot(shown[!is.na(shown$value), ], ggplot2::aes(.data$value, .data$locus)) +
    ggplot2::geom_col(fill = plot_palette[["sky"]], width = 0.7) +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$value),
      data = medians, linetype = "dashed", linewidth = 0.4, colour = "grey25"
    ) +
    ggplot2::facet_wrap("measure", scales = "free_x") +
    # Noise that is next to nothing should look it.
    ggplot2::geom_blank(ggplot2::aes(x = 0.02)) +
    ggplot2::scale_x_continuous(n.breaks = 4, expand = ggplot2::expansion(c(0, 0.08))) +
    ggplot2::scale_y_discrete(labels = label_short) +
    ggplot2::labs(
      x = NULL, y = NULL, title = "Noise by locus",
      subtitle = paste(c(subtitle, "The dashed line is the median."), collapse = " ")
    ) +
    plot_theme() +
    ggplot2::theme(
      panel.grid.major.y = ggplot2::element_blank(), panel.spacing = ggplot2::unit(1.5, "lines")
    )
}

plot_trace <- function(fit, most_lines = 10) {
  titles <- c(
    log_likelihood = "Log-likelihood", q = "Q function", p = "Share of each MOI (p)",
    pi = "Haplotype frequencies (pi)", c = "Concentration of loci (log10 c)"
  )
  trace <- litse_trace(fit)
  trace <- trace[is.finite(trace$value), ]
  if (nrow(trace) == 0) {
    return(plot_notice("The fit has no trace."))
  }
  trace$line <- vctrs::vec_group_id(trace[c("parameter", "term")])
  last <- trace[trace$iteration == max(trace$iteration), ]
  last <- last[order(last$parameter, -last$value), ]
  place <- seq_len(nrow(last)) - match(last$parameter, last$parameter) + 1
  trace <- trace[trace$line %in% last$line[place <= most_lines], ]
  is_c <- trace$parameter == "c"
  trace$value[is_c] <- log10(trace$value[is_c])
  trace$parameter <- factor(trace$parameter, names(titles), unname(titles))
  iterations <- length(unique(trace$iteration))
  mark <- if (iterations > 1) ggplot2::geom_line else ggplot2::geom_point
  ending <- if (isTRUE(glance(fit)$converged)) "Converged" else "Not converged"

  ggplot2::ggplot(trace, ggplot2::aes(.data$iteration, .data$value, group = .data$line)) +
    mark(colour = plot_palette[["blue"]], alpha = 0.75) +
    ggplot2::facet_wrap("parameter", scales = "free_y") +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    ggplot2::labs(
      x = "Iteration", y = NULL, title = "Convergence",
      subtitle = paste(ending, cli::pluralize("after {iterations} iteration{?s}")),
      caption = if (any(place > most_lines)) paste("At most the", most_lines, "largest in a panel.")
    ) +
    plot_theme()
}
