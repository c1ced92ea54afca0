# Refuses anything but one number from `min` to `max`. `open` names the ends that are left out.
check_number <- function(x, min, max, whole = FALSE, open = NULL, kind = "argument",
                         name = rlang::caller_arg(x), call = rlang::caller_env()) {
  ends <- c(min = min, max = max)
  is_number <- is.numeric(x) && length(x) == 1 && !is.na(x)
  if (is_number && all(x >= min, x <= max, x != ends[open], !whole | x == round(x))) {
    return(invisible())
  }
  limits <- paste(
    ifelse(names(ends) %in% open, c("above", "below"), c("at least", "at most")),
    format(ends, scientific = FALSE, trim = TRUE, drop0trailing = TRUE)
  )
  wanted <- paste(
    if (whole) "a whole number," else "a number,",
    paste(limits[is.finite(ends)], collapse = " and ")
  )
  abort_argument(x, wanted, kind, name, call)
}

check_flag <- function(x, kind = "argument", name = rlang::caller_arg(x),
                       call = rlang::caller_env()) {
  if (!rlang::is_bool(x)) {
    abort_argument(x, "TRUE or FALSE", kind, name, call)
  }
}

check_choice <- function(x, choices, name = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (identical(x, choices)) {
    return(choices[[1]])
  }
  if (!rlang::is_string(x, choices)) {
    abort_argument(x, paste("one of", toString(dQuote(choices, FALSE))), "argument", name, call)
  }
  x
}

abort_argument <- function(x, wanted, kind, name, call) {
  given <- if (is.atomic(x) && length(x) == 1) "{.val {x}}" else "{.obj_type_friendly {x}}"
  abort_litse(c("{.arg {name}} must be {wanted}.", x = paste0("It is ", given, ".")), kind,
    call = call
  )
}

# The places in `labels` of those that the user chose, in the user's order. `NULL` chooses all.
choose_labels <- function(chosen, labels, role, call = rlang::caller_env()) {
  if (is.null(chosen)) {
    return(seq_along(labels))
  }
  chosen <- unique(as_labels(chosen, role, call))
  at <- match(chosen, labels)
  if (anyNA(at)) {
    abort_litse(
      c(
        "The fit has no {role} {.val {some(chosen[is.na(at)])}}.",
        i = "Its labels are like {.val {utils::head(labels, 3)}}."
      ),
      "labels",
      call = call
    )
  }
  at
}

# The first few labels, for a message.
some <- function(labels, n = 5) {
  if (length(labels) > n) c(labels[seq_len(n)], "...") else labels
}

big <- function(number) {
  format(number, big.mark = ",", scientific = FALSE, trim = TRUE)
}
