#' Read a laboratory's file
#'
#' Reads a file as it comes from the instrument or pipeline, and says in one line what it found.
#' The format is told from the content, not from the file's name. What is ambiguous is refused,
#' with the argument that settles it. `vignette("files")` shows each kind of file.
#'
#' @section Formats:
#' Tables may be text (separated by commas, semicolons or tabs, and perhaps gzipped) or Excel
#' workbooks. Title rows, blank rows, stray spaces and the case of column names do not matter.
#'
#' | format | what is read |
#' |---|---|
#' | long | `sample`, `locus`, `allele`, and at most one of `reads`, `height`, `proportion` |
#' | MAD4HatTeR | reads of each masked pseudo-CIGAR, which means the same in every run |
#' | PGEcore, snp.slicer | reads of each sequence or value |
#' | SeekDeep | reads of each `h_popUID`, which also names the locus if there is no `p_name` |
#' | HaplotypR | reads of each `SampleID`, without `Noise`, `Chimera` and the like |
#' | MicroSPAT | called alleles: corrected proportions if all have one, or else heights |
#' | moire, dcifer | presence |
#' | GeneMapper | `Allele 1`, `Height 1` and so on, without peaks called `OL`, `OB` or `?` |
#' | AMPLseq | reads, from one column per `locus,CIGAR` |
#' | one column a locus | presence, from cells like `176;173` |
#' | PMO | reads of each sequence in each library |
#' | VCF | the depths in `AD`, at sites that pass `FILTER`; a locus is `CHROM:POS` |
#' | Hansen (2015, section 5.1.1) | proportions, from `path` and `loci` |
#'
#' The long formats' column names also work in a data frame given straight to [litse_fit()].
#'
#' Repeated rows of reads are summed. Of two peaks in one bin of one run, the taller is kept. Other
#' repeated heights or proportions are an error. Labels stay text: `007` and `1E5` are unchanged.
#'
#' The message also says when loci named like `Pf3D7_07_v3-403479-403716-1B` overlap. Loci are taken
#' as unlinked, so keep one of each such pair.
#'
#' @section Limits:
#' A table or PMO file may hold 2 GB of text. A VCF is read in pieces, and may be of any size.
#' [litse_fit()] states the most samples, loci and alleles that it takes.
#'
#' @param path One or more files, which must share a measure.
#' @param loci The file of loci, if `path` holds the dissertation's table of proportions.
#' @param ... Must be empty.
#' @param sample,locus,allele The names of these columns, where they are not found unaided.
#' @param reads,height,proportion The name of the column of amounts. Give at most one.
#' @param markers In a table with one column a locus, the names of those columns.
#' @param sheet The name or number of a workbook's sheet.
#' @param sep The character between cells.
#' @param decimal The decimal mark, `"."` or `","`.
#' @param encoding The text's encoding, such as `"windows-1252"` or `"UTF-16"`.
#' @param thin The least distance between the sites kept from a VCF, in bases. Close sites are
#'   linked, and taking them as independent makes a fit too sure. By default, a VCF of more than
#'   200 sites is thinned to 10,000 bases and a smaller panel is kept whole. `0` keeps every site.
#' @return A tibble of `sample`, `locus`, `allele`, and `reads`, `height` or `proportion` if the
#'   file has one. A sample with no reading at all keeps one row, whose `allele` is `NA`.
#' @seealso [litse_write()]
#' @export
#' @examples
#' example_file <- function(name) system.file("extdata", name, package = "litse")
#'
#' litse_read(example_file("mad4hatter.tsv"))
#' litse_read(example_file("genemapper.txt"))
#' litse_read(example_file("proportions.csv"), loci = example_file("loci.csv"))
litse_read <- function(path, loci = NULL, ..., sample = NULL, locus = NULL, allele = NULL,
                       reads = NULL, height = NULL, proportion = NULL, markers = NULL,
                       sheet = NULL, sep = NULL, decimal = NULL, encoding = "UTF-8", thin = NULL) {
  rlang::check_dots_empty()
  call <- rlang::current_env()
  check_files(path, "path")
  options <- read_options(
    mget(c(label_roles, measures)), markers, sheet, sep, decimal, encoding, thin
  )
  kinds <- vapply(path, function(file) in_file(file, call, file_kind(file, options)), "")
  if (!is.null(loci)) {
    check_files(loci, "loci", most = 1)
    panel <- in_file(loci, call, read_panel(loci, options))
    kinds[] <- "pair"
  }
  sites <- lapply(path[kinds == "vcf"], function(file) {
    in_file(file, call, vcf_sites(file, options))
  })
  sites <- choose_sites(sites, options$thin)
  parts <- Map(path, kinds, f = function(file, kind) {
    in_file(file, call, check_part(switch(kind,
      table = read_table(file, options),
      pair = read_proportions(file, panel, options, prefix = length(path) > 1),
      pmo = read_pmo(file, options),
      vcf = read_vcf(file, sites$kept, options)
    )))
  })
  found <- combine_parts(parts, call)
  inform_read(found, sites$notes)
  found$obs
}

# Evaluates `code`, and adds the file's name to the error that it may raise.
in_file <- function(file, call, code) {
  withCallingHandlers(code, litse_error = function(error) {
    error$body <- c(error$body, i = cli::format_inline("The file is {.file {file}}."))
    error$call <- rlang::frame_call(call)
    rlang::cnd_signal(error)
  })
}

# Each reader gives a part: what `as_long()` gives, and `notes` for the user.
check_part <- function(part) {
  if (all(is.na(part$obs$allele))) {
    abort_litse(c("There are no alleles to read.", i = "Check that the export finished."), "file")
  }
  for (role in label_roles) {
    check_read_labels(unique(part$obs[[role]]), role)
  }
  part
}

check_read_labels <- function(labels, role) {
  garbled <- labels[grepl("\ufffd", labels, fixed = TRUE)]
  if (length(garbled) > 0) {
    abort_encoding(cli::format_inline("The {role} {.val {garbled[[1]]}} is not valid text."))
  }
  failed <- intersect(labels, c("#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"))
  if (length(failed) > 0) {
    abort_litse(
      c("The {role} {.val {failed[[1]]}} is a spreadsheet's error.", i = "Mend that cell."),
      "labels"
    )
  }
  broken <- labels[grepl("[\r\n]", labels, perl = TRUE)]
  if (length(broken) > 0) {
    abort_litse(
      c(
        "The {role} {.val {substr(broken[[1]], 1, 40)}} runs over more than one line.",
        i = "Remove the line break, or the stray quotation mark before it."
      ),
      "labels"
    )
  }
}

combine_parts <- function(parts, call) {
  each <- function(field) unlist(lapply(unname(parts), `[[`, field))
  held <- vapply(parts, function(part) part$measure %||% "presence only", "")
  other <- match(TRUE, held != held[[1]])
  if (!is.na(other)) {
    abort_litse(
      c(
        "{.file {names(held)[[1]]}} holds {held[[1]]}, but {.file {names(held)[[other]]}} holds
         {held[[other]]}.",
        i = "Read and fit them apart."
      ),
      "file",
      call = call
    )
  }
  measure <- parts[[1]]$measure
  merged <- list(obs = parts[[1]]$obs, repeats = 0)
  if (length(parts) > 1) {
    merged <- merge_repeats(vctrs::vec_rbind(!!!lapply(unname(parts), `[[`, "obs")), measure, call)
  }
  list(
    obs = drop_unread(merged$obs, measure), measure = measure, formats = unique(each("format")),
    repeats = sum(each("repeats"), merged$repeats), artefacts = sum(each("artefacts")),
    notes = c(unique(each("notes")), note_local_names(parts))
  )
}

# Drops the rows with no allele, but for one of each sample that has no other.
drop_unread <- function(obs, measure) {
  unread <- is.na(obs$allele)
  if (!any(unread)) {
    return(obs)
  }
  if (!is.null(measure)) {
    obs[[measure]][unread] <- 0
  }
  needed <- !duplicated(obs$sample) & !obs$sample %in% obs$sample[!unread]
  vctrs::vec_slice(obs, !unread | needed)
}

inform_read <- function(found, notes) {
  obs <- found$obs
  measure <- found$measure %||% "presence"
  held <- c(
    reads = "reads", height = "heights", proportion = "proportions", presence = "presence only"
  )
  summary <- sprintf(
    "Read %s data: %s, %s, %s.", paste(found$formats, collapse = " and "),
    count_of(length(unique(obs$sample)), "sample"),
    count_of(length(unique(obs$locus)), "locus", "loci"), held[[measure]]
  )
  merged <- if (measure == "reads") "Summed %s." else "Merged %s."
  rlang::inform(class = "litse_message_read", paste(collapse = " ", c(
    summary,
    note_count(merged, found$repeats, "repeated row"),
    note_count("Left out %s marked as noise or not called.", found$artefacts, "reading"),
    note_count("Found %s with no amount.", sum(is.na(obs[[measure]])), "allele"),
    note_count("Found %s with no reading.", sum(is.na(obs$allele)), "sample"),
    found$notes, notes, note_overlaps(unique(obs$locus))
  )))
}

count_of <- function(n, one, many = paste0(one, "s")) {
  paste(big(n), if (n == 1) one else many)
}

note_count <- function(template, n, what) {
  if (n > 0) sprintf(template, count_of(n, what))
}
