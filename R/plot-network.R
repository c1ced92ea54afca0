# The two pictures of links. Both take one row of `spokes` for each sample of each of `strains`.

# A graph whose vertices are the strains, then the samples, and whose edges are the spokes.
spoke_graph <- function(spokes, strains) {
  hub <- match(spokes$haplotype, strains)
  end <- length(strains) + match(spokes$sample, unique(spokes$sample))
  igraph::make_graph(as.vector(rbind(hub, end)), directed = FALSE)
}

draw_sample_network <- function(spokes, strains) {
  graph <- spoke_graph(spokes, strains)
  nodes <- data.frame(label = label_short(c(strains, unique(spokes$sample)), 15))
  nodes[c("x", "y")] <- lay_out_network(graph, length(strains))
  ends <- igraph::as_edgelist(graph)
  spokes[c("x", "y", "xend", "yend")] <- c(nodes[ends[, 1], -1], nodes[ends[, 2], -1])
  hubs <- nodes[seq_along(strains), ]
  samples <- nodes[-seq_along(strains), ]
  crowding <- max(1, sqrt(nrow(samples) / 150))

  ggplot2::ggplot(mapping = ggplot2::aes(.data$x, .data$y, label = .data$label)) +
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$xend, yend = .data$yend, alpha = .data$probability, label = NULL),
      data = spokes, colour = "grey65", linewidth = 0.4 / crowding, show.legend = FALSE
    ) +
    ggplot2::geom_point(
      data = samples, colour = plot_palette[["blue"]], size = 2.2 / crowding, stroke = 0.2
    ) +
    list(if (sum(nchar(samples$label)) <= 200) {
      ggplot2::geom_text(data = samples, size = 2.6, vjust = -0.8, check_overlap = TRUE)
    }) +
    ggplot2::geom_label(
      data = hubs, size = 2.8 / max(1, sqrt(nrow(hubs) / 40)), fill = "#FCE3A8",
      label.padding = ggplot2::unit(0.15, "lines")
    ) +
    ggplot2::scale_alpha(limits = c(0, 1), range = c(0.05, 1)) +
    ggplot2::labs(caption = "Labels are strains, and dots are samples.")
}

# Places the vertices in a unit square, the same way each time. The first `hubs` have labels.
lay_out_network <- function(graph, hubs) {
  places <- withr::with_seed(1, igraph::layout_components(graph, igraph::layout_with_fr))
  places <- igraph::norm_coords(places, 0, 1, 0, 1)
  points <- complex(real = places[, 1], imaginary = places[, 2])
  if (length(points) <= 600) {
    radius <- ifelse(seq_along(points) <= hubs, 0.035, min(0.015, 0.17 / sqrt(length(points))))
    points <- push_apart(points, radius)
  }
  list(x = Re(points), y = Im(points))
}

# Nudges points, which are complex numbers, until discs of their `radius` hardly overlap.
push_apart <- function(points, radius, rounds = 30) {
  needed <- outer(radius, radius, "+")
  for (round in seq_len(rounds)) {
    apart <- outer(points, points, "-")
    distance <- pmax(Mod(apart), 1e-9)
    points <- points + rowSums(apart / distance * pmax(needed - distance, 0)) / 3
  }
  points
}

draw_strain_ring <- function(spokes, strains) {
  graph <- spoke_graph(spokes, strains)
  is_sample <- seq_len(igraph::vcount(graph)) > length(strains)
  angle <- 2 * pi * (seq_along(strains) - 1) / length(strains)
  hubs <- data.frame(
    label = label_short(strains, 15), x = sin(angle), y = cos(angle),
    samples = igraph::degree(graph)[!is_sample]
  )
  pairs <- igraph::bipartite_projection(graph, is_sample, which = "false", remove.type = FALSE)
  ends <- igraph::as_edgelist(pairs)
  chords <- data.frame(
    x = hubs$x[ends[, 1]], y = hubs$y[ends[, 1]], xend = hubs$x[ends[, 2]],
    yend = hubs$y[ends[, 2]], both = as.double(igraph::edge_attr(pairs, "weight"))
  )

  ggplot2::ggplot(mapping = ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$xend, yend = .data$yend, colour = .data$both),
      data = chords[order(chords$both), ], linewidth = 0.5
    ) +
    ggplot2::geom_point(
      ggplot2::aes(size = .data$samples),
      data = hubs, colour = plot_palette[["orange"]]
    ) +
    ggplot2::geom_text(
      ggplot2::aes(1.19 * .data$x, 1.19 * .data$y, label = .data$label),
      data = hubs, size = 2.9, check_overlap = TRUE
    ) +
    ggplot2::scale_size_area("Samples with\nthe strain", max_size = 9, labels = big) +
    ggplot2::scale_colour_gradientn(
      "Samples with\nboth strains",
      colours = c("#E3EDF4", plot_palette[c("sky", "blue")], "#04263B"), limits = c(0, NA)
    ) +
    ggplot2::coord_equal(xlim = c(-1.25, 1.25), ylim = c(-1.12, 1.12))
}
