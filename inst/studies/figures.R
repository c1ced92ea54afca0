# The look that the chapter vignettes share.

library(ggplot2)

knitr::opts_chunk$set(
  collapse = TRUE, comment = "#>", fig.width = 7.2, fig.height = 2.8, dpi = 84, fig.retina = 1,
  out.extra = 'style="border: none"', fold = TRUE,
  # Unsmoothed lines leave few enough colours for a palette, which makes the files far smaller.
  dev.args = list(antialias = "none")
)
options(litse.threads = 2, knitr.kable.NA = "", dplyr.summarise.inform = FALSE)

# Code is folded away, unless a chunk has `fold = FALSE`.
local({
  show <- knitr::knit_hooks$get("source")
  knitr::knit_hooks$set(source = function(x, options) {
    if (!isTRUE(options$fold)) {
      return(show(x, options))
    }
    title <- if (is.null(options$file)) "Code" else basename(options$file)
    paste0("\n<details><summary>", title, "</summary>\n", show(x, options), "\n</details>\n\n")
  })
})

theme_set(theme_bw(11) + theme(
  panel.spacing.x = unit(9, "pt"),
  panel.grid.minor = element_blank(), panel.border = element_rect(colour = "grey80", linewidth = 1),
  strip.background = element_rect(fill = "grey92", colour = NA)
))
okabe_ito <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
options(ggplot2.discrete.colour = okabe_ito, ggplot2.discrete.fill = okabe_ito)

# Draws the result of `boxes()`: the median, the quartiles, and the 5th and 95th percentiles.
geom_boxes <- function(...) {
  ends <- c("ymin", "lower", "middle", "upper", "ymax")
  geom_boxplot(aes(!!!rlang::set_names(rlang::syms(ends), ends)), stat = "identity", ...)
}

# Numbers without exponents.
plain <- function(x) {
  format(x, big.mark = ",", scientific = FALSE, drop0trailing = TRUE, trim = TRUE)
}

c_label <- function(concentration) {
  values <- sort(unique(concentration))
  factor(concentration, values, paste("c =", ifelse(values == 1e9, "1e9", values)))
}

percent <- function(x, digits = 0) {
  sprintf("%.*f%%", digits, 100 * x)
}

stored <- function(part) {
  readRDS(system.file("studies", paste0(part, ".rds"), package = "litse", mustWork = TRUE))
}

measure_label <- function(name) {
  factor(name, levels(name), gsub("_", " ", levels(name)))
}

rank_label <- function(rank) {
  factor(pmin(rank, 5), 1:5, c(1:4, "5+"))
}

# A facet's variables on one line.
label_joined <- function(labels) {
  label_value(labels, multi_line = FALSE)
}

# Results of `count_trees()`, or their printed counterparts, side by side.
counts_table <- function(..., caption) {
  show <- function(x) ifelse(is.na(x), "", vapply(round(x, ifelse(x < 10, 2, 0)), plain, ""))
  table <- sapply(list(...), function(counts) unname(show(counts)))
  rownames(table) <- c("Samples", "Trees", "Trees a sample", "Solutions", "Mean nodes", "Leaves")
  knitr::kable(table, align = "r", caption = caption)
}
