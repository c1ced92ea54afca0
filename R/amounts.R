# What people and programs write in a cell that has no value.
missing_marks <- c("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null")

# A column of reads, heights or proportions as numbers, none negative or infinite. `place` holds
# each value's `sample` and `locus`, for messages.
as_amounts <- function(x, measure, place, decimal = NULL, call = rlang::caller_env()) {
  if (is.factor(x) || (is.logical(x) && all(is.na(x)))) {
    x <- as.character(x)
  }
  if (is.character(x)) {
    text <- unique(x)
    amounts <- parse_amounts(text, measure, decimal, call)[match(x, text)]
    bad <- is.nan(amounts)
  } else if (is.numeric(x) && is.null(dim(x))) {
    amounts <- as.double(x)
    amounts[is.nan(amounts)] <- NA
    bad <- FALSE
  } else {
    abort_litse("The {.field {measure}} column must hold numbers.", "values", call = call)
  }
  row <- which(bad | amounts < 0 | amounts == Inf)[1]
  if (!is.na(row)) {
    x <- if (is.character(x)) substr(valid_text(x), 1, 40) else x
    abort_litse(
      c(
        "Sample {.val {place$sample[row]}} has {measure} {.val {x[row]}} at locus
         {.val {place$locus[row]}}.",
        i = "Give a finite number, zero or more, or {.code NA} where there is no reading.",
        i = if (!is.null(decimal)) "The decimal mark is {.code decimal = \"{decimal}\"}."
      ),
      "values",
      call = call
    )
  }
  amounts
}

# Reads numbers written with a decimal point or a decimal comma, whichever fits them all. Gives
# `NaN` for text that is no number.
#' @importFrom rlang %||%
#' @noRd
parse_amounts <- function(text, measure, decimal, call) {
  text[text %in% c(missing_marks, "na", "None", "-", ".")] <- NA
  if (!any(grepl("[^0-9]", text, perl = TRUE, useBytes = TRUE))) {
    return(as.double(text))
  }
  text <- valid_text(enc2utf8(text))
  readings <- lapply(decimal %||% c(".", ","), read_numbers, text, measure)
  failures <- vapply(readings, function(x) sum(is.nan(x)), 1L)
  if (length(readings) == 1 || any(failures > 0) || identical(readings[[1]], readings[[2]])) {
    return(readings[[which.min(failures)]])
  }
  whole <- vapply(readings, function(x) all(x == round(x), na.rm = TRUE), TRUE)
  if (measure == "reads" && sum(whole) == 1) {
    return(readings[[which(whole)]])
  }
  abort_litse(
    c(
      "In {.val {text[which(readings[[1]] != readings[[2]])[1]]}}, the mark could set off
       decimals or thousands.",
      i = "Give the decimal mark to {.fn litse_read}: {.code decimal = \".\"} or
           {.code decimal = \",\"}."
    ),
    "ambiguous",
    call = call
  )
}

read_numbers <- function(decimal, text, measure) {
  thousands <- paste0("[", setdiff(c(".", ","), decimal), " '\u2019\u00a0\u202f]")
  text <- trim(text, "[\\h\\v]")
  percent <- measure == "proportion" & grepl("%$", text, perl = TRUE)
  text[percent] <- sub("\\h*%$", "", text[percent], perl = TRUE)
  if (measure != "proportion") {
    in_threes <- sprintf("^[1-9][0-9]{0,2}(%s[0-9]{3})+([%s][0-9]*)?$", thousands, decimal)
    grouped <- grepl(in_threes, text, perl = TRUE)
    text[grouped] <- gsub(thousands, "", text[grouped])
  }
  number <- sprintf("^[-+]?([0-9]++[%1$s]?[0-9]*|[%1$s][0-9]+)([eE][-+]?[0-9]+)?$", decimal)
  valid <- grepl(number, text, perl = TRUE)
  numbers <- ifelse(is.na(text), NA_real_, NaN)
  numbers[valid] <- as.double(sub(",", ".", text[valid], fixed = TRUE))
  replace(numbers, percent, numbers[percent] / 100)
}
