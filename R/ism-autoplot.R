#' Plot a likelihood curve or a configuration network
#'
#' A curve is drawn with a band of two standard errors. Values whose weights collapsed are drawn as
#' crosses, off the line. A fit also shows its estimate and interval.
#'
#' A network has the data at the bottom and the common ancestor at the top. Each line is a sequence
#' and each dot a mutation. Arrows lead back in time, by a coalescence (C) or the removal of a
#' mutation (M). With over 100 configurations or 12 sequences, each configuration is a point.
#'
#' @param object The result of [ism_fit()], [ism_likelihood()] or [ism_network()].
#' @param log Whether to draw the log-likelihood, or the likelihood as the report does. Likelihoods
#'   too small for a number are drawn relative to the highest.
#' @param ... Not used.
#' @return A ggplot.
#' @family infinite sites
#' @importFrom rlang .data
#' @exportS3Method ggplot2::autoplot
#' @examplesIf rlang::is_installed("ggplot2")
#' toy <- ism_data(c("01", "01", "10"))
#' ggplot2::autoplot(ism_fit(toy, threads = 2))
#' ggplot2::autoplot(ism_likelihood(toy, 1:50 / 10, threads = 2), log = FALSE)
#' ggplot2::autoplot(ism_network(toy))
autoplot.ism_fit <- function(object, log = TRUE, ...) { # nolint: object_name_linter.
  limits <- object$interval[!is.na(object$interval)]
  plot_likelihood(tibble::tibble(object$curve, method = object$method), log) +
    ggplot2::geom_vline(xintercept = object$estimate, colour = "grey40") +
    ggplot2::geom_vline(xintercept = limits, colour = "grey40", linetype = "dashed") +
    if (object$estimate > 0) ggplot2::scale_x_log10()
}

#' @rdname autoplot.ism_fit
#' @exportS3Method ggplot2::autoplot
autoplot.ism_likelihood <- function(object, log = TRUE, ...) { # nolint: object_name_linter.
  plot_likelihood(object, log)
}

plot_likelihood <- function(curve, log, call = rlang::caller_env()) {
  check_flag(log, call = call)
  top <- max(curve$log_likelihood)
  is_relative <- !log && top < -600
  curve$y <- if (log) curve$log_likelihood else exp(curve$log_likelihood - is_relative * top)
  curve$margin <- 2 * curve$se * if (log) 1 else curve$y
  is_sound <- is.finite(curve$se)
  band <- ggplot2::aes(ymin = .data$y - .data$margin, ymax = .data$y + .data$margin)
  label <- if (log) "Log-likelihood" else if (is_relative) "Relative likelihood" else "Likelihood"
  ggplot2::ggplot(curve[is_sound, ], ggplot2::aes(.data$theta, .data$y, group = .data$method)) +
    ggplot2::geom_ribbon(band, fill = plot_palette[["blue"]], alpha = 0.3) +
    (if (sum(is_sound) > 1) ggplot2::geom_line() else ggplot2::geom_point()) +
    ggplot2::geom_point(data = curve[!is_sound, ], shape = 4, colour = plot_palette[["red"]]) +
    ggplot2::labs(x = expression(theta), y = label) +
    plot_theme()
}

#' @rdname autoplot.ism_fit
#' @exportS3Method ggplot2::autoplot
autoplot.ism_network <- function(object, ...) { # nolint: object_name_linter.
  nodes <- object$configurations
  nodes$x <- stats::ave(nodes$configuration, nodes$step, FUN = function(i) i - mean(i))
  is_small <- nrow(nodes) <= 100 && nodes$sequences[1] <= 12
  gap <- if (is_small) 0.27 else 0
  events <- object$events
  arrows <- data.frame(
    x = nodes$x[events$from], y = nodes$step[events$from] + gap,
    xend = nodes$x[events$to], yend = nodes$step[events$to] - gap,
    event = ifelse(events$event == "coalescence", "C", "M")
  )
  ggplot2::ggplot(mapping = ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$xend, yend = .data$yend, colour = .data$event), arrows,
      arrow = if (is_small) ggplot2::arrow(length = ggplot2::unit(1.5, "mm"), type = "closed")
    ) +
    (if (is_small) {
      draw_configurations(object$types, nodes)
    } else {
      ggplot2::geom_point(ggplot2::aes(y = .data$step), nodes, size = 0.5)
    }) +
    ggplot2::scale_colour_manual(
      NULL,
      values = c(C = plot_palette[["blue"]], M = plot_palette[["red"]]),
      labels = c(C = "C: coalescence", M = "M: mutation")
    ) +
    ggplot2::scale_x_continuous(NULL, breaks = NULL) +
    ggplot2::scale_y_continuous("Events back from the data", breaks = whole_breaks(nodes$step)) +
    plot_theme() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank(), legend.position = "bottom")
}

# The layers that draw each sequence of each configuration as a line, with a dot for a mutation.
draw_configurations <- function(types, nodes) {
  lines <- vctrs::vec_rep_each(types, types$count)
  place <- stats::ave(seq_len(nrow(lines)), lines$configuration, FUN = function(i) mean(i) - i)
  lines$x <- nodes$x[lines$configuration] - 0.3
  lines$y <- nodes$step[lines$configuration] + place * 0.45 / nodes$sequences[1]
  sites <- lapply(strsplit(lines$sequence, ""), function(states) which(states == "1"))
  dots <- vctrs::vec_rep_each(lines, lengths(sites))
  dots$x <- dots$x + 0.6 * unlist(sites) / (nchar(dots$sequence) + 1)
  list(
    ggplot2::geom_segment(ggplot2::aes(xend = .data$x + 0.6, yend = .data$y), lines),
    ggplot2::geom_point(data = dots, size = min(2, 6 / nodes$sequences[1]))
  )
}
