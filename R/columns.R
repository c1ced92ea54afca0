# The one table of column names. Case, spaces and punctuation in a name do not matter. Where a
# table has several candidates for a role, the first row that it matches in full decides.
known_columns <- matrix(
  ncol = 6, byrow = TRUE,
  dimnames = list(NULL, c("format", "sample", "locus", "allele", "amount", "measure")),
  c(
    "long", "sample", "locus", "allele", "reads", "reads",
    "long", "sample", "locus", "allele", "height", "height",
    "long", "sample", "locus", "allele", "proportion", "proportion",
    "MAD4HatTeR", "SampleID", "Locus", "PseudoCIGAR", "Reads", "reads",
    "MAD4HatTeR", "sample_name", "target_name", "pseudocigar_masked", "reads", "reads",
    "MAD4HatTeR", "sample_name", "target_name", "pseudocigar_unmasked", "reads", "reads",
    "MAD4HatTeR", "sample_name", "target_name", "PseudoCIGAR", "reads", "reads",
    "MAD4HatTeR", "SampleID", "Locus", "ASV", "Reads", "reads",
    "PGEcore", "specimen_name", "target_name", "seq", "reads", "reads",
    "PGEcore", "specimen_id", "target_id", "seq", "read_count", "reads",
    "PMO", "library_sample_name", "target_name", "seq", "reads", "reads",
    "SeekDeep", "s_Sample", "p_name", "h_popUID", "c_ReadCnt", "reads",
    "SeekDeep", "s_Sample", "p_name", "h_popUID", "c_AveragedFrac", "proportion",
    "SeekDeep", "sample", "target", "target_popUID", "readCnt", "reads",
    "HaplotypR", "SampleID", "MarkerID", "Haplotype", "Reads", "reads",
    "MicroSPAT", "Sample", "Locus", "Allele Label", "Corrected Proportion", "proportion",
    "MicroSPAT", "Sample", "Locus", "Allele Label", "Peak Height", "height",
    "snp.slicer", "specimen_id", "target_id", "target_value", "target_count", "reads",
    "GeneMapper", "Sample Name", "Marker", "Allele", "Height", "height",
    "long", "sample", "locus", "allele", NA, NA,
    "long", "sample_id", "locus", "allele", NA, NA
  )
)

label_roles <- c("sample", "locus", "allele")
measures <- c("reads", "height", "proportion")

# A column's name without case, spaces or punctuation.
name_key <- function(name) {
  tolower(gsub("[^A-Za-z0-9]", "", name, perl = TRUE, useBytes = TRUE))
}

known_keys <- local({
  keys <- known_columns[, c(label_roles, "amount")]
  keys[] <- name_key(keys)
  keys
})

# The role that each known name plays: a label's, or a measure's.
key_roles <- local({
  roles <- c(rep(label_roles, each = nrow(known_keys)), known_columns[, "measure"])
  stats::setNames(roles, known_keys)[!duplicated(c(known_keys)) & !is.na(roles)]
})

# Finds which of the columns `names` plays each role. `chosen` holds the user's own choices, such
# as `c(sample = "Patient")`. Gives the `format`, and `at`: positions, named by role or measure.
find_columns <- function(names, chosen = NULL, needed = label_roles, call = rlang::caller_env()) {
  keys <- name_key(names)
  roles <- unname(key_roles[keys])
  for (role in names(chosen)) {
    roles[roles %in% if (role %in% measures) measures else role] <- NA
  }
  roles[chosen_positions(chosen, names, call)] <- names(chosen)
  row <- matching_format(keys, roles, names(chosen))
  format <- if (is.na(row)) "long" else known_columns[[row, "format"]]
  if (format == "SeekDeep") {
    needed <- setdiff(needed, "locus")
  }
  at <- integer()
  for (role in c(label_roles, "amount")) {
    found <- which(roles %in% if (role == "amount") measures else role)
    if (length(found) > 1 && !is.na(row)) {
      found <- settle_role(found, keys, known_keys[row, role])
    }
    check_role(role, names[found], role %in% needed, names, call)
    at[roles[found]] <- found
  }
  list(format = format, at = at)
}

chosen_positions <- function(chosen, names, call) {
  at <- match(chosen, names)
  at[is.na(at)] <- match(name_key(chosen[is.na(at)]), name_key(names), incomparables = "")
  if (anyDuplicated(at, incomparables = NA)) {
    abort_litse("Column {.val {names[at[duplicated(at)]]}} is named twice.", "columns", call = call)
  }
  if (anyNA(at)) {
    abort_litse(
      c("There is no column {.val {chosen[is.na(at)]}}.", i = "The columns are {.val {names}}."),
      "columns",
      call = call
    )
  }
  at
}

# The first row of `known_columns` that a table matches, but for the roles that the user has chosen
# and a locus that it lacks.
matching_format <- function(keys, roles, chosen) {
  present <- matrix(known_keys %in% keys | is.na(known_keys), ncol = 4)
  present[, c(label_roles %in% chosen, any(measures %in% chosen))] <- TRUE
  present[, 2] <- present[, 2] | !"locus" %in% roles
  which(rowSums(present) == 4)[1]
}

# Of several candidates, the one that the format names. Our own measures have no precedence.
settle_role <- function(found, keys, preferred) {
  if (all(keys[found] %in% measures) || !preferred %in% keys[found]) {
    return(found)
  }
  found[keys[found] == preferred]
}

check_role <- function(role, found, needed, names, call) {
  if (length(found) > 1) {
    abort_litse(
      c(
        "Columns {.val {found}} could each hold the {role}.",
        i = "Keep one, or name it in {.fn litse_read}:
             {.code {if (role == 'amount') key_roles[name_key(found[1])] else role} = }."
      ),
      "columns",
      call = call
    )
  }
  if (length(found) == 0 && needed) {
    abort_litse(
      c(
        "There is no {.field {role}} column among {.val {names}}.",
        i = "Rename it to {.field {role}}, or name it in {.fn litse_read}: {.code {role} = }."
      ),
      "columns",
      call = call
    )
  }
}
