# The most that a fit takes. The help of `litse_fit()` states them.
fit_limits <- c(samples = 1e5, loci = 2e4, alleles = 1e4, cells = 3e7)

# Checks the user's tables, and codes them for the engine. Gives a list:
# * `measure`: "proportion", "height", "reads" or "presence"
# * `samples`: their labels, sorted
# * `panel`: see `new_panel()`
# * `rows`: the long table in its own order, as `sample` and `slot` (indexes) and `value`
# * `known`: see `code_strains()`
code_input <- function(loci, obs, strains = NULL, call = rlang::caller_env()) {
  if (!is.null(loci)) {
    loci <- as_loci(loci, call)
  }
  long <- as_obs(obs, loci, call)
  strains <- as_strains(strains, call)
  if (is.null(loci)) {
    loci <- vctrs::vec_unique(long$rows[c("locus", "allele")])
    if (!is.null(strains)) {
      loci <- vctrs::vec_rbind(loci, strains[strains$locus %in% loci$locus, names(loci)])
    }
  }
  panel <- new_panel(loci$locus, loci$allele, call)
  c(code_obs(long, panel, call), list(known = code_strains(strains, panel, call)))
}

code_obs <- function(long, panel, call) {
  check_size(length(long$samples), length(panel$loci), call)
  samples <- long$samples[order_labels(long$samples)]
  rows <- long$rows
  slot <- find_slots(panel, rows$locus, rows$allele)
  if (anyNA(slot)) {
    abort_not_in_panel(rows[which(is.na(slot))[[1]], ], "Sample", panel, call)
  }
  rows <- list(sample = match(rows$sample, samples), slot = slot, value = rows$value)
  list(measure = long$measure, samples = samples, panel = panel, rows = rows)
}

# Gives `measure`, every label of `samples`, and `rows`: `sample`, `locus`, `allele` and `value`.
as_obs <- function(obs, loci, call) {
  if (!is.data.frame(obs) && !is.matrix(obs)) {
    abort_litse(
      c(
        "{.arg obs} must be a data frame, not {.obj_type_friendly {obs}}.",
        i = if (is.character(obs)) "Read a file with {.fn litse_read}."
      ),
      "obs",
      call = call
    )
  }
  if (nrow(obs) == 0 || ncol(obs) == 0) {
    abort_litse(
      c("{.arg obs} is empty.", i = "Give one row for each allele seen in each sample."), "empty",
      call = call
    )
  }
  long <- if (is_wide(obs)) wide_obs(obs, loci, call) else long_obs(obs, call)
  check_values(long$rows, call)
  long
}

long_obs <- function(obs, call) {
  long <- as_long(if (is.matrix(obs)) as.data.frame(obs) else obs, call = call)
  value <- if (is.null(long$measure)) rep(1, nrow(long$obs)) else long$obs[[long$measure]]
  rows <- vctrs::new_data_frame(c(unclass(long$obs)[label_roles], list(value = value)))
  if (anyNA(rows$allele)) {
    rows <- vctrs::vec_slice(rows, !is.na(rows$allele))
  }
  list(measure = long$measure %||% "presence", samples = unique(long$obs$sample), rows = rows)
}

check_values <- function(rows, call) {
  largest <- max(0, rows$value, na.rm = TRUE)
  if (largest == 0) {
    abort_litse(
      c(
        "{.arg obs} has no readings: every value is zero or {.code NA}.",
        i = "For presence alone, leave out the column of values."
      ),
      "empty",
      call = call
    )
  }
  # Beyond this, the sum at a locus could overflow.
  if (largest > 1e300) {
    abort_value(rows[which.max(rows$value), ], call)
  }
}

abort_value <- function(row, call) {
  abort_litse(
    c(
      "Sample {.val {row$sample}} has the value {.val {row$value}} at locus {.val {row$locus}}.",
      i = "Give a finite number, zero or more, or {.code NA} where there is no reading."
    ),
    "values",
    call = call
  )
}

check_size <- function(n_samples, n_loci, call) {
  sizes <- c(samples = n_samples, loci = n_loci, cells = as.double(n_samples) * n_loci)
  over <- which(sizes > fit_limits[names(sizes)])[1]
  if (!is.na(over)) {
    abort_litse(
      c(
        "The data have {big(sizes[[over]])} {c('samples', 'loci', 'samples x loci')[over]}, and a
         fit takes at most {big(fit_limits[[names(over)]])}.",
        i = "Keep fewer loci, or fit some of the samples and {.fn predict} the rest."
      ),
      "limit",
      call = call
    )
  }
}
