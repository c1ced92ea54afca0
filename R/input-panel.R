# The user's `loci` as a data frame of `locus` and `allele`, row for row.
as_loci <- function(loci, call = rlang::caller_env()) {
  check_table(loci, "loci", call)
  is_count <- function(at) all(grepl("^ *[0-9]+ *$", .subset2(loci, at), useBytes = TRUE))
  is_named <- !anyNA(find_roles(loci, c("locus", "allele")))
  if (is_named || ncol(loci) != 4 || !is_count(1) || !is_count(3)) {
    return(role_columns(loci, c("locus", "allele"), "loci", call))
  }
  numbered_loci(loci, call)
}

# The dissertation's columns (5.1.1): locus number, locus, allele number, allele. The numbers are
# what tell alleles apart: its own example repeats a name.
numbered_loci <- function(loci, call = rlang::caller_env()) {
  named <- list(locus = .subset2(loci, 2), allele = .subset2(loci, 4))
  named <- role_columns(named, names(named), "loci", call)
  number <- .subset2(loci, 1)
  renumbered <- named$locus[number != number[match(named$locus, named$locus)]]
  if (length(renumbered) > 0) {
    abort_litse(
      "Locus {.val {renumbered[[1]]}} has two numbers. Give each its own name.", "labels",
      call = call
    )
  }
  twice <- vctrs::vec_duplicate_detect(named)
  named$allele[twice] <- sprintf("%s (%s)", named$allele[twice], .subset2(loci, 3)[twice])
  named
}

check_table <- function(table, name, call) {
  if (!is.data.frame(table)) {
    abort_litse(
      "{.arg {name}} must be a data frame, not {.obj_type_friendly {table}}.", name,
      call = call
    )
  }
  if (nrow(table) == 0) {
    abort_litse(c("{.arg {name}} has no rows.", i = "Leave it out."), "empty", call = call)
  }
}

# The columns of the argument `name` that play `roles`, as labels. Only `gaps` may hold `NA`.
role_columns <- function(table, roles, name, call, gaps = NULL) {
  at <- find_roles(table, roles)
  if (anyNA(at)) {
    abort_litse(
      c(
        "{.arg {name}} has no {.field {roles[is.na(at)]}} column{?s}.",
        i = "It needs {.field {roles}}, and has {.val {names(table)}}."
      ),
      "columns",
      call = call
    )
  }
  labels <- Map(function(role, at) as_labels(.subset2(table, at), role, call), roles, at)
  for (role in setdiff(roles, gaps)) {
    if (anyNA(labels[[role]])) {
      abort_litse(
        c(
          "Row {which(is.na(labels[[role]]))[1]} of {.arg {name}} has no {role}.",
          i = "Fill in the {role}, or remove the row."
        ),
        "labels",
        call = call
      )
    }
  }
  vctrs::new_data_frame(labels)
}

# The column that plays each of `roles`: the one so named, or else one that a known tool names.
find_roles <- function(table, roles) {
  keys <- name_key(names(table))
  at <- match(roles, keys)
  replace(at, is.na(at), match(roles[is.na(at)], key_roles[keys]))
}

# The sorted `loci` and their `sizes`. Then, for each allele of each locus (a slot): its `locus`
# (an index), its label in `alleles`, and in `lengths` the number that the label spells, if any.
new_panel <- function(locus, allele, call) {
  loci <- unique(locus)
  check_size(1, length(loci), call)
  loci <- loci[order_labels(loci)]
  slots <- vctrs::vec_unique(vctrs::new_data_frame(list(at = match(locus, loci), allele = allele)))
  sizes <- tabulate(slots$at, length(loci))
  if (max(sizes) > fit_limits[["alleles"]]) {
    abort_litse(
      c(
        "Locus {.val {loci[which.max(sizes)]}} has {big(max(sizes))} alleles, and a fit takes at
         most {big(fit_limits[['alleles']])}.",
        i = "Check that the allele column holds called alleles, or leave the locus out."
      ),
      "limit",
      call = call
    )
  }
  sorted <- order_labels(slots$allele, within = slots$at)
  alleles <- slots$allele[sorted]
  is_number <- grepl("^[0-9]+(\\.[0-9]+)?$", alleles, perl = TRUE, useBytes = TRUE)
  lengths <- as.double(replace(alleles, !is_number, NA))
  list(loci = loci, sizes = sizes, locus = slots$at[sorted], alleles = alleles, lengths = lengths)
}

# An order that is the same in every locale, and puts S2 before S10 and 99 before 102.
order_labels <- function(labels, within = integer(length(labels))) {
  text <- enc2utf8(labels)
  Encoding(text) <- "bytes"
  stem <- sub("(?<![0-9])[0-9]+(\\.[0-9]+)?$", "", text, perl = TRUE, useBytes = TRUE)
  Encoding(stem) <- "bytes"
  number <- as.double(substring(text, nchar(stem, "bytes") + 1))
  order(within, stem, number, text, method = "radix", na.last = FALSE)
}

# The slot of each allele, or `NA` if the panel lacks it.
find_slots <- function(panel, locus, allele) {
  vctrs::vec_match(
    vctrs::new_data_frame(list(locus = match(locus, panel$loci), allele = allele)),
    vctrs::new_data_frame(list(locus = panel$locus, allele = panel$alleles))
  )
}

# `row` starts with the label of its `owner`, a sample or a strain.
abort_not_in_panel <- function(row, owner, panel, call) {
  listed <- panel$alleles[panel$loci[panel$locus] == row$locus]
  abort_litse(
    c(
      "{owner} {.val {row[[1]]}} has allele {.val {row$allele}} at locus {.val {row$locus}}, which
       {.arg loci} lacks.",
      x = if (length(listed) == 0) "It has no such locus." else "It has {.val {some(listed)}}.",
      i = "Add the allele to {.arg loci}, or leave {.arg loci} out to take the panel from the data."
    ),
    "panel",
    call = call
  )
}
