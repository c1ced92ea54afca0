#' Write a fit's tables, or the input of another tool
#'
#' Files appear in `dir` only once all of them are whole, and none is replaced unless you ask.
#'
#' @section Formats:
#' * `"litse"`: a CSV file for each table: `solutions`, `calls`, `haplotypes`, `frequencies`, `moi`,
#'   `samples`, `loci`, `alleles`, `links`, `trace`, `glance` and `augment`. `haplotypes` is in the
#'   wide form, since it spells the strains of every solution.
#' * `"pgecore"`: PGEcore's tab-separated tables. `pgecore_coi.tsv` has `specimen_name` and `coi`.
#'   `pgecore_phased.tsv` has `specimen_name`, `target_name`, `seq` (the allele's label), `gt_id`
#'   (the haplotype's number), `posterior_est` (the probability of the sample's best solution) and
#'   `phase_id` (the haplotype's number within the sample).
#' * `"dcifer"`: `strains.csv`, with each strain of each best solution as a sample of its own. The
#'   strains of sample `A` are `A_1`, `A_2` and so on. `dcifer::readDat()` takes its columns
#'   `sample`, `locus` and `allele`, and so does [litse_read()].
#' * `"hmmibd"`: `hmmibd.txt`, the same strains as hmmIBD's genotype file, and `hmmibd_alleles.csv`,
#'   the key to its codes. hmmIBD takes eight alleles a locus, so rarer ones are written as missing.
#'
#' Guessed alleles make strains look related. So for dcifer and hmmIBD, an imputed allele with a
#' probability under 0.99 is missing: it has no row in `strains.csv`, and is -1 in `hmmibd.txt`.
#'
#' A sample that was not fitted has no strains: it is in `samples.csv`, with its status.
#'
#' The files are UTF-8. A label that a spreadsheet would run as a formula, such as `=A1`, gains an
#' apostrophe in front, which [litse_read()] takes off again.
#'
#' @inheritParams litse_calls
#' @param dir The folder to write to. It is made if need be.
#' @param format One or more of `"litse"`, `"pgecore"`, `"dcifer"` and `"hmmibd"`.
#' @param overwrite Whether to replace files of the same names.
#' @param min_probability For `"dcifer"` and `"hmmibd"`, less probable alleles are missing too,
#'   whether imputed or observed.
#' @param positions For `"hmmibd"`, a data frame of `locus`, `chromosome` (a number) and `position`.
#'   Not needed for loci named like `Pf3D7_07_v3:403625` or `Pf3D7_07_v3-403507-403717-1A`.
#'   A locus with no position is left out, with a message.
#' @return The paths of the files, invisibly.
#' @seealso [litse_read()]
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' results <- tempfile()
#' litse_write(fit, results)
#' list.files(results)
#' unlink(results, recursive = TRUE)
litse_write <- function(fit, dir, format = c("litse", "pgecore", "dcifer"), overwrite = FALSE,
                        min_probability = 0, positions = NULL) {
  call <- rlang::current_env()
  check_fit(fit)
  if (!rlang::is_string(dir) || !nzchar(dir)) {
    abort_argument(dir, "the path of a folder", "argument", "dir", call)
  }
  for (one in if (length(format) > 0) c(format) else NA) {
    check_choice(one, c("litse", "pgecore", "dcifer", "hmmibd"), name = "format")
  }
  check_flag(overwrite)
  check_number(min_probability, 0, 1)

  calls <- litse_calls(fit)
  tables <- unlist(recursive = FALSE, lapply(unique(format), function(format) {
    switch(format,
      litse = own_tables(fit, calls),
      pgecore = pgecore_tables(fit, calls),
      dcifer = dcifer_tables(single_strains(calls, min_probability)),
      hmmibd = hmmibd_tables(single_strains(calls, min_probability), positions, call)
    )
  }))
  paths <- write_tables(tables, dir, overwrite, call)
  if (overwrite && "litse" %in% format && !"links.csv" %in% names(tables)) {
    # An earlier fit's links must not pass for this one's.
    unlink(path.expand(file.path(dir, "links.csv")), expand = FALSE)
  }
  unfitted <- sum(!litse_samples(fit)$sample %in% calls$sample)
  rlang::inform(class = "litse_message_write", paste(collapse = " ", c(
    cli::format_inline("Wrote {length(paths)} file{?s} to {.file {dir}}."),
    note_count("There are no strains for %s that could not be fitted.", unfitted, "sample")
  )))
  invisible(paths)
}

own_tables <- function(fit, calls) {
  links <- tryCatch(litse_links(fit), litse_error_limit = function(error) {
    warn_litse("There are too many links to write: choose some with {.fn litse_links}.", "limit")
    NULL
  })
  tables <- list(
    solutions = litse_solutions(fit), calls = calls,
    haplotypes = litse_haplotypes(fit, wide = TRUE),
    frequencies = litse_frequencies(fit), moi = litse_moi(fit), samples = litse_samples(fit),
    loci = litse_loci(fit), alleles = litse_alleles(fit), links = links, trace = litse_trace(fit),
    glance = glance(fit), augment = augment(fit)
  )
  Filter(Negate(is.null), stats::setNames(tables, paste0(names(tables), ".csv")))
}

# Writes every table to a hidden folder within `dir`, and only then moves them into place.
write_tables <- function(tables, dir, overwrite, call) {
  paths <- file.path(dir, names(tables))
  taken <- paths[if (overwrite) dir.exists(paths) else file.exists(paths)]
  if (length(taken) > 0) {
    abort_litse(
      c(
        "{.file {dir}} already has {.file {some(basename(taken))}}.",
        i = "Choose another folder, or replace files with {.code overwrite = TRUE}."
      ),
      "exists",
      call = call
    )
  }
  staging <- tempfile(".litse", dir)
  on.exit(unlink(path.expand(staging), recursive = TRUE, expand = FALSE))
  drafts <- file.path(staging, names(tables))
  failure <- tryCatch(error = identity, warning = identity, {
    dir.create(staging, recursive = TRUE)
    Map(write_table, tables, drafts)
    suspendInterrupts(file.rename(drafts, paths))
  })
  if (inherits(failure, "condition")) {
    abort_litse(
      c(
        "Can't write to {.file {dir}}.",
        x = "{conditionMessage(failure)}",
        i = "Check that it is a folder you may write to, with room, and that no file in it is open."
      ),
      "file",
      call = call
    )
  }
  paths
}

# vroom formats the rows, and R writes them, because R reports a full disk.
write_table <- function(table, path) {
  csv <- endsWith(path, ".csv")
  table <- lapply(Filter(is.atomic, table), function(column) {
    if (is.character(column) || is.factor(column)) guard_formulas(as.character(column)) else column
  })
  table <- vctrs::new_data_frame(stats::setNames(table, guard_formulas(names(table))))
  connection <- file(path, "wb")
  on.exit(close(connection))
  rows <- ceiling(1e6 / ncol(table))
  for (done in seq(0, max(nrow(table) - 1, 0), by = rows)) {
    text <- vroom::vroom_format(
      vctrs::vec_slice(table, done + seq_len(min(rows, nrow(table) - done))),
      delim = if (csv) "," else "\t", quote = if (csv) "all" else "needed", col_names = done == 0,
      num_threads = 1
    )
    writeLines(text, connection, sep = "", useBytes = TRUE)
  }
}
