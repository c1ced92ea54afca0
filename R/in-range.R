# Returns `x`, as integers or doubles, if it is numbers from `min` to `max`.
in_range <- function(x, min, max, whole = FALSE, scalar = TRUE,
                     arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  checked <- if (!scalar && is.numeric(x) && length(x) > 0) unique(x) else list(x)
  for (value in checked) {
    check_number(value, min, max, whole, name = arg, call = call)
  }
  if (whole) as.integer(x) else as.double(x)
}
