# The population: its haplotype frequencies and its MOI.

plot_frequencies <- function(fit, n) {
  all <- litse_frequencies(fit)
  if (nrow(all) == 0) {
    return(plot_notice("No haplotype was found."))
  }
  shown <- all[utils::head(order(-all$frequency), min(n, nrow(all))), ]
  shown$haplotype <- factor(shown$haplotype, rev(shown$haplotype))
  subtitle <- if (nrow(shown) < nrow(all)) {
    paste("The", nrow(shown), "commonest of", big(nrow(all)), "haplotypes")
  } else {
    cli::pluralize("{nrow(all)} haplotype{?s}")
  }

  ggplot2::ggplot(shown, ggplot2::aes(.data$frequency, .data$haplotype)) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$lower, xmax = .data$upper),
      colour = plot_palette[["sky"]], linewidth = 0.9, na.rm = TRUE
    ) +
    ggplot2::geom_point(colour = plot_palette[["blue"]], size = 2) +
    ggplot2::scale_x_continuous(
      labels = label_percent, limits = c(0, NA), expand = ggplot2::expansion(c(0, 0.04))
    ) +
    ggplot2::scale_y_discrete(labels = label_short) +
    ggplot2::labs(
      x = "Frequency, with its 95% interval", y = NULL, title = "Haplotype frequencies",
      subtitle = subtitle
    ) +
    plot_theme()
}

# Bars sum each sample's whole posterior, so that a doubtful sample counts in part.
plot_moi <- function(fit) {
  posterior <- litse_moi(fit)
  if (nrow(posterior) == 0) {
    return(plot_notice("No sample has a solution."))
  }
  samples <- length(unique(posterior$sample))
  sums <- rowsum(posterior$probability, posterior$moi)
  bars <- data.frame(moi = as.integer(rownames(sums)), share = sums[, 1] / samples)
  bars <- bars[bars$moi <= max(bars$moi[bars$share >= 0.0005]), ]

  ggplot2::ggplot(bars, ggplot2::aes(.data$moi, .data$share)) +
    ggplot2::geom_col(fill = plot_palette[["blue"]], width = 0.75) +
    ggplot2::geom_text(
      ggplot2::aes(label = sprintf("%.1f%%", 100 * .data$share)),
      vjust = -0.5, size = 3, colour = "grey25"
    ) +
    ggplot2::scale_x_continuous(breaks = seq_len(max(bars$moi))) +
    ggplot2::expand_limits(x = 0.6) +
    ggplot2::scale_y_continuous(labels = label_percent, expand = ggplot2::expansion(c(0, 0.1))) +
    ggplot2::labs(
      x = "Strains in the sample", y = "Share of samples", title = "Multiplicity of infection",
      subtitle = sprintf("Mean %.2f over %s", glance(fit)$mean_moi, count_of(samples, "sample"))
    ) +
    plot_theme() +
    ggplot2::theme(panel.grid.major.x = ggplot2::element_blank())
}
