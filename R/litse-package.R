#' @keywords internal
#' @useDynLib litse, .registration = TRUE
"_PACKAGE"
