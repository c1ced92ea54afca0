#' Draw a search tree
#'
#' Draws a [litse_tree()] as Figure 2.17 of the dissertation does: the root at the top, one level
#' for each locus, and each node's error in its box.
#'
#' @param object,x A result of [litse_tree()].
#' @param ... For `plot()`, the arguments of `autoplot()`. Otherwise not used.
#' @param n The most nodes to draw in a level. The path to the best solution is always drawn.
#' @param levels The most levels to draw, from the top.
#' @return A ggplot.
#' @examplesIf rlang::is_installed("ggplot2")
#' set.seed(1)
#' trial <- litse_simulate(n_samples = 1, n_loci = 5, moi = 3)
#' plot(litse_tree(trial$loci, trial$obs, control = litse_control(smnc = 2)))
#' @importFrom rlang .data
#' @exportS3Method ggplot2::autoplot
autoplot.litse_tree <- function(object, ..., n = 12, levels = 8) { # nolint: object_name_linter.
  rlang::check_installed("ggplot2", "to draw a tree.")
  rlang::check_dots_empty()
  check_number(n, 1, Inf, whole = TRUE)
  check_number(levels, 1, Inf, whole = TRUE)
  needed <- c("node", "parent", "level", "locus", "level_size", "error", "chosen", "best")
  if (!all(c(needed, "sample", "moi") %in% names(object)) || !0 %in% object$level) {
    abort_litse(
      c("{.arg object} lacks its root or some columns.", i = "Draw the tree as it came."),
      "argument"
    )
  }
  nodes <- lay_out_tree(object[object$level <= levels, needed], n)
  depth <- max(object$level)
  draw_tree(nodes) + ggplot2::labs(
    title = paste0("Search tree of ", label_short(object$sample[[1]]), " at MOI ", object$moi[[1]]),
    subtitle = paste0(
      "Each box is a partial solution, with its error",
      if (depth > levels) paste0(". The first ", levels, " of ", big(depth), " levels")
    )
  )
}

#' @rdname autoplot.litse_tree
#' @export
plot.litse_tree <- function(x, ...) {
  autoplot.litse_tree(x, ...)
}

# Takes each level's best `n` nodes whose parents are drawn, and gives them an `x` in the order of
# their parents, so that no edges cross.
lay_out_tree <- function(tree, n) {
  levels <- split(tree, tree$level)
  levels[[1]]$x <- levels[[1]]$parent_x <- 0
  for (at in seq_along(levels)[-1]) {
    level <- levels[[at]]
    level$parent_x <- levels[[at - 1]]$x[match(level$parent, levels[[at - 1]]$node)]
    level <- level[!is.na(level$parent_x), ]
    level <- level[utils::head(order(!level$best), min(n, nrow(level))), ]
    level <- level[order(level$parent_x, level$node), ]
    level$x <- seq_len(nrow(level)) - (nrow(level) + 1) / 2
    levels[[at]] <- level
  }
  vctrs::vec_rbind(!!!unname(levels))
}

draw_tree <- function(nodes) {
  fills <- c("On the best path" = "#7FD6BE", "Chosen" = "#C5E4F7", "Dropped" = "white")
  nodes$fate <- factor(ifelse(nodes$best, 1, ifelse(nodes$chosen, 2, 3)), 1:3, names(fills))
  green <- plot_palette[["green"]]
  edges <- nodes[nodes$level > 0, ]
  edge <- ggplot2::aes(xend = .data$parent_x, yend = .data$level - 0.85, y = .data$level - 0.15)
  ggplot2::ggplot(nodes, ggplot2::aes(.data$x, .data$level)) +
    ggplot2::geom_segment(edge, edges[!edges$best, ], colour = "grey70", linewidth = 0.3) +
    ggplot2::geom_segment(edge, edges[edges$best, ], colour = green, linewidth = 1) +
    ggplot2::geom_label(
      ggplot2::aes(label = sprintf("%.4f", .data$error), fill = .data$fate),
      size = 2.6, label.padding = ggplot2::unit(0.18, "lines"), key_glyph = "polygon"
    ) +
    ggplot2::scale_fill_manual(NULL, values = fills) +
    ggplot2::guides(fill = ggplot2::guide_legend(override.aes = list(colour = "grey35"))) +
    ggplot2::scale_x_continuous(NULL, breaks = NULL, expand = ggplot2::expansion(add = 0.6)) +
    ggplot2::scale_y_reverse("Locus", breaks = unique(nodes$level), labels = label_levels(nodes)) +
    plot_theme() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank(), legend.position = "bottom")
}

# Each level's locus, and how many of its nodes are drawn if not all.
label_levels <- function(nodes) {
  first <- nodes[!duplicated(nodes$level), ]
  drawn <- tabulate(nodes$level + 1)
  part <- ifelse(drawn < first$level_size, paste0("\n", drawn, " of ", big(first$level_size)), "")
  c("Root", paste0(label_short(first$locus[-1]), part[-1]))
}
