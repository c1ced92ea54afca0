# Each sample's strains and their proportions.

plot_composition <- function(fit, sample) {
  samples <- litse_samples(fit)
  if (!is.null(sample)) {
    samples <- samples[match(sample, samples$sample), ]
  }
  strains <- litse_solutions(fit)
  strains <- strains[strains$rank == 1 & strains$sample %in% samples$sample, ]
  if (nrow(strains) == 0) {
    return(plot_notice("No sample has a solution."))
  }
  presence_only <- anyNA(strains$proportion)
  strains <- stack_strains(strains, if (presence_only) 1 else strains$proportion)
  scale <- if (presence_only) {
    list(name = "Strains (the data give no proportions)", breaks = whole_breaks)
  } else {
    list(name = "Proportion", labels = label_percent)
  }
  scale$expand <- c(0, 0)
  draw <- if (nrow(samples) <= 60) composition_by_strain else composition_by_rank
  draw(strains, samples, scale) + ggplot2::labs(title = "The strains in each sample")
}

# Adds each strain's `place` in its sample, largest first, and its span `from`, `to` in the bar.
stack_strains <- function(strains, size) {
  strains$size <- size
  strains <- strains[order(match(strains$sample, strains$sample), -strains$size), ]
  first <- match(strains$sample, strains$sample)
  before <- cumsum(strains$size) - strains$size
  strains$place <- seq_along(first) - first + 1
  strains$from <- before - before[first]
  strains$to <- strains$from + strains$size
  strains$largest <- strains$size[first]
  strains
}

# A named bar for each sample.
composition_by_strain <- function(strains, samples, scale) {
  named <- utils::head(commonest(strains$haplotype), length(plot_palette))
  named <- named[order_labels(named)]
  colour <- match(strains$haplotype, named, nomatch = length(named) + 1)
  strains$colour <- factor(colour, seq_len(length(named) + 1))
  fills <- c(unname(plot_palette)[seq_along(named)], "grey80")
  strains$row <- match(strains$sample, samples$sample)
  samples$row <- seq_len(nrow(samples))
  unsolved <- samples[!samples$sample %in% strains$sample, ]
  flag <- ifelse(samples$status == "ok", "", paste0(" (", label_status(samples$status), ")"))

  ggplot2::ggplot(strains) +
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$from, xmax = .data$to, ymin = .data$row - 0.45, ymax = .data$row + 0.45,
        fill = .data$colour
      ),
      colour = "white", linewidth = 0.3
    ) +
    name_strains(strains, nrow(samples)) +
    ggplot2::geom_blank(ggplot2::aes(y = .data$row), data = unsolved) +
    do.call(ggplot2::scale_x_continuous, scale) +
    ggplot2::scale_y_reverse(
      NULL,
      breaks = samples$row, labels = paste0(label_short(samples$sample), flag),
      expand = ggplot2::expansion(add = 0.2)
    ) +
    ggplot2::scale_fill_manual(
      "Haplotype",
      values = stats::setNames(fills, levels(strains$colour)),
      labels = function(key) c(label_short(named), "Others")[as.integer(key)]
    ) +
    plot_theme() +
    ggplot2::theme(
      panel.grid.major = ggplot2::element_blank(),
      axis.text.y = ggplot2::element_text(size = min(9, 300 / nrow(samples)))
    )
}

# Writes a haplotype's name in its part of the bar, where there is room.
name_strains <- function(strains, rows) {
  strains$label <- label_short(strains$haplotype)
  has_room <- rows <= 25 & strains$size / max(strains$to) > 0.02 * (nchar(strains$label) + 1)
  named <- strains[has_room, ]
  ggplot2::geom_text(
    ggplot2::aes((.data$from + .data$to) / 2, .data$row, label = .data$label),
    data = named, size = 2.8, colour = ifelse(named$colour == 1, "white", "grey10")
  )
}

# Too many samples to name: sorted, so that the bars merge into bands.
composition_by_rank <- function(strains, samples, scale) {
  sorted <- unique(strains$sample[order(strains$moi, -strains$largest)])
  strains$column <- match(strains$sample, sorted)
  # The samples of one MOI make one polygon for each place, which draws fast and without seams.
  strains <- strains[order(strains$column), ]
  edges <- strains[rep(seq_len(nrow(strains)), each = 2), ]
  edges$x <- edges$column - c(1, 0)
  places <- c("Largest", "2nd", "3rd", "4th", "5th or less")
  edges$colour <- factor(places[pmin(edges$place, length(places))], places)
  sizes <- c(table(strains$moi[strains$place == 1]))
  ends <- cumsum(sizes)
  unsolved <- nrow(samples) - length(sorted)

  ggplot2::ggplot(edges) +
    ggplot2::geom_ribbon(
      ggplot2::aes(
        .data$x,
        ymin = .data$from, ymax = .data$to, fill = .data$colour,
        group = .data$moi * 100 + .data$place
      ),
      show.legend = !anyNA(strains$proportion)
    ) +
    ggplot2::geom_vline(xintercept = ends[-length(ends)], colour = "white", linewidth = 0.4) +
    ggplot2::scale_x_continuous(
      "Samples, by MOI",
      breaks = unname(ends - sizes / 2), labels = names(sizes), expand = c(0, 0),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    do.call(ggplot2::scale_y_continuous, scale) +
    ggplot2::scale_fill_manual("Strain", values = stats::setNames(plot_palette[1:5], places)) +
    ggplot2::labs(subtitle = paste0(
      big(length(sorted)), " samples",
      if (unsolved > 0) paste0("; ", big(unsolved), " more had no solution")
    )) +
    plot_theme() +
    ggplot2::theme(panel.grid.major.x = ggplot2::element_blank())
}
