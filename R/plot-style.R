# What the plots share: colours, theme and labels.

# Okabe and Ito's colours, but black.
plot_palette <- c(
  blue = "#0072B2", orange = "#E69F00", green = "#009E73", pink = "#CC79A7", sky = "#56B4E9",
  red = "#D55E00", yellow = "#F0E442"
)

plot_theme <- function() {
  ggplot2::theme_minimal(base_size = 11) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_line(colour = "grey93"),
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      plot.title = ggplot2::element_text(face = "bold", size = ggplot2::rel(1.1)),
      plot.title.position = "plot",
      plot.subtitle = ggplot2::element_text(
        colour = "grey35", size = ggplot2::rel(0.9), margin = ggplot2::margin(b = 9)
      ),
      plot.caption = ggplot2::element_text(colour = "grey35"),
      axis.title = ggplot2::element_text(size = ggplot2::rel(0.9)),
      legend.title = ggplot2::element_text(size = ggplot2::rel(0.9))
    )
}

# Stands in for a plot with nothing to show, so that a report or a loop carries on.
plot_notice <- function(text) {
  ggplot2::ggplot() +
    ggplot2::annotate("text", x = 0, y = 0, label = text, colour = "grey35") +
    ggplot2::theme_void()
}

label_percent <- function(x) {
  paste0(format(100 * x, digits = 2, trim = TRUE, drop0trailing = TRUE, scientific = FALSE), "%")
}

# Cuts the middle out of long labels, since names tend to differ at their ends.
label_short <- function(x, width = 24) {
  size <- nchar(x)
  half <- (width - 3) %/% 2
  ifelse(size > width, paste0(substr(x, 1, half), "...", substring(x, size - half + 1)), x)
}

label_status <- function(status) {
  gsub("_", " ", status, fixed = TRUE)
}

whole_breaks <- function(limits) {
  unique(round(pretty(limits)))
}

# The distinct values of `x`, commonest first. Ties keep their order of appearance.
commonest <- function(x) {
  values <- unique(x)
  values[order(-tabulate(match(x, values), length(values)))]
}
