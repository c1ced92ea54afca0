# One sample's strains, locus by locus.

# More loci than this are drawn as one strip, with no lettering.
most_lettered_loci <- 120

plot_sample <- function(fit, sample) {
  samples <- litse_samples(fit)
  row <- if (is.null(sample)) which(samples$moi > 1)[1] else match(sample, samples$sample)
  about <- samples[if (is.na(row)) 1 else row, ]
  calls <- litse_calls(fit, sample = about$sample)
  if (nrow(calls) == 0) {
    return(plot_notice(paste0(
      label_short(about$sample, 40), " has no solution (", label_status(about$status), ")."
    )))
  }
  calls <- lay_out_calls(calls)
  lettered <- nlevels(calls$locus) <= most_lettered_loci

  ggplot2::ggplot(calls, ggplot2::aes(.data$locus, .data$strain)) +
    ggplot2::geom_tile(
      ggplot2::aes(fill = .data$certainty),
      colour = if (lettered) "white" else NA, linewidth = 0.5, height = 0.94,
      show.legend = c(fill = TRUE)
    ) +
    ggplot2::scale_fill_manual(
      "Probability of the allele",
      values = c("#DCEAF4", "#FCE3A8", "#F2B13D", "#DD7428"), drop = FALSE
    ) +
    ggplot2::scale_y_discrete(labels = strain_labeller(calls)) +
    ggplot2::labs(x = NULL, y = NULL, title = label_short(about$sample, 60)) +
    ggplot2::labs(subtitle = describe_solution(about)) +
    plot_theme() +
    ggplot2::theme(
      panel.grid.major = ggplot2::element_blank(), legend.position = "bottom",
      legend.key.size = ggplot2::unit(0.8, "lines"), strip.text = ggplot2::element_blank()
    ) +
    if (lettered) letter_calls(calls) else unlettered_calls(calls)
}

lay_out_calls <- function(calls) {
  calls$locus <- factor(calls$locus, unique(calls$locus))
  calls$strain <- factor(calls$haplotype, rev(unique(calls$haplotype)))
  bands <- c("0.95 or more", "0.8 to 0.95", "0.5 to 0.8", "under 0.5")
  calls$certainty <- factor(bands[4 - findInterval(calls$probability, c(0.5, 0.8, 0.95))], bands)
  per_line <- ceiling(nlevels(calls$locus) / sample_lines(nlevels(calls$locus)))
  calls$line <- (as.integer(calls$locus) - 1) %/% per_line
  calls
}

# The number of lines onto which the loci wrap.
sample_lines <- function(loci) {
  if (loci > most_lettered_loci) 1 else ceiling(loci / if (loci <= 60) 20 else 40)
}

strain_labeller <- function(calls) {
  function(haplotype) {
    proportion <- calls$proportion[match(haplotype, calls$haplotype)]
    share <- ifelse(is.na(proportion), "", sprintf("  %.1f%%", 100 * proportion))
    paste0(label_short(haplotype, 18), share)
  }
}

describe_solution <- function(about) {
  paste0(
    cli::pluralize("{about$moi} strain{?s}"),
    "; the whole solution has probability ",
    if (about$probability < 0.01) "under 0.01" else sprintf("%.2f", about$probability),
    if (about$status != "ok") paste0("; ", label_status(about$status))
  )
}

# Writes each allele in its tile: its name where that fits, else a letter.
letter_calls <- function(calls) {
  per_line <- length(unique(calls$locus[calls$line == 0]))
  too_long <- max(nchar(calls$allele)) > 80 / per_line
  calls$label <- calls$allele
  if (too_long) {
    letter <- function(alleles) letters[match(alleles, unique(alleles))]
    calls$label <- stats::ave(calls$allele, calls$locus, FUN = letter)
  }
  imputed <- calls$source == "imputed"
  notes <- c(
    if (too_long) "At each locus, strains with the same letter have the same allele.",
    if (any(imputed)) "Outlined: not seen, so imputed."
  )
  c(locus_axis(calls, per_line), list(
    ggplot2::geom_tile(
      data = calls[imputed, ],
      fill = NA, colour = "grey25", linewidth = 0.3, width = 0.88, height = 0.82
    ),
    ggplot2::geom_text(ggplot2::aes(label = .data$label), data = calls, size = 2.9),
    ggplot2::facet_wrap("line", ncol = 1, scales = "free_x"),
    ggplot2::labs(caption = if (length(notes) > 0) paste(notes, collapse = " "))
  ))
}

# Locus names lie flat where they fit, and become numbers where they would crowd out the tiles.
locus_axis <- function(calls, per_line) {
  loci <- levels(calls$locus)
  width <- max(nchar(loci))
  numbered <- width > 8 && max(calls$line) > 1
  labels <- if (numbered) seq_along(loci) else label_short(loci, 17)
  text <- if (max(nchar(labels)) * per_line <= 85) {
    ggplot2::element_text(size = 8)
  } else {
    ggplot2::element_text(size = 7, angle = 90, hjust = 1, vjust = 0.5)
  }
  list(
    ggplot2::scale_x_discrete(labels = function(locus) labels[match(locus, loci)]),
    ggplot2::labs(x = if (numbered) "Locus, by its row in litse_loci()"),
    ggplot2::theme(axis.text.x = text)
  )
}

unlettered_calls <- function(calls) {
  list(
    ggplot2::scale_x_discrete(breaks = NULL),
    ggplot2::labs(x = paste(big(nlevels(calls$locus)), "loci, in the panel's order"))
  )
}
