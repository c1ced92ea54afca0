# Raise this whenever the stored form changes, and keep the older forms readable.
fit_format <- 1L

# A fit holds labels once, and otherwise indexes. It is its input (see `code_input()`), plus:
# * `quality`: columns by sample; `samples_read`: by locus; `allele_frequencies`, `bias`: by slot
# * `fitted`, `false_chances`: by row of the input
# * `solutions`: columns by solution, and in `strains` columns by strain of each in turn
# * `call_chances`: by locus of each strain of each best solution
# * `moi`: the posterior of MOI, as columns
# * `population`: `slots`, loci by haplotypes; the `carriages` (strains that a sample may hold),
#   each with a run of `doubts`; and the Pitman-Yor `prior`, if the method has one
# * `haplotypes`: their names; `ranking`: their order in tables
# * `frequencies`: those reported, each with the shapes of a beta distribution
# * `trace`: by iteration; `converged`
new_fit <- function(input, result, haplotypes, method, control) {
  dim(result$population$slots) <- c(length(input$panel$loci), length(result$ranking))
  result$haplotypes <- haplotypes
  result$recognised <- NULL
  # These belong to the machine, and not to the result.
  control[c("threads", "progress")] <- list(NULL)
  version <- unname(getNamespaceVersion("litse"))
  about <- list(format = fit_format, version = version, method = method, control = control)
  structure(c(about, input, result), class = "litse_fit")
}

# Known strains keep their names. The others are H1, H2 and so on, but for names that are taken.
name_haplotypes <- function(result, known, reserved = character()) {
  names <- character(length(result$ranking))
  found <- !is.na(result$recognised)
  names[result$recognised[found]] <- known[found]
  unnamed <- result$ranking[names[result$ranking] == ""]
  taken <- c(known, reserved)
  fresh <- setdiff(sprintf("H%d", seq_len(length(unnamed) + length(taken))), taken)
  replace(names, unnamed, fresh[seq_along(unnamed)])
}

check_fit <- function(fit, name = rlang::caller_arg(fit), call = rlang::caller_env()) {
  if (!inherits(fit, "litse_fit") || !is.list(fit) || !rlang::is_scalar_integerish(fit$format)) {
    abort_litse(
      "{.arg {name}} must come from {.fn litse_fit}, not be {.obj_type_friendly {fit}}.", "fit",
      call = call
    )
  }
  if (!isTRUE(fit$format <= fit_format)) {
    abort_litse(
      c(
        "This fit is from a newer litse ({fit$version}), in a format that this one cannot read.",
        i = "Update litse, or fit the data again."
      ),
      "format",
      call = call
    )
  }
}
