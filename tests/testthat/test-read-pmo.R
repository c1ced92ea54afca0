test_that("a PMO gives the same reads as the table of its sequences", {
  table <- read_quietly(example_file("mad4hatter.tsv"), allele = "ASV")
  expect_equal(read_quietly(example_file("pmo.json")), table)
})

test_that("a library with no results stays, and a broken PMO is refused", {
  pmo <- jsonlite::read_json(example_file("pmo.json"))
  read <- function(pmo) read_lines_of(jsonlite::toJSON(pmo, auto_unbox = TRUE))
  pmo$library_sample_info[[5]] <- list(library_sample_name = "blank")
  expect_equal(utils::tail(read(pmo)$sample, 1), "blank")
  pmo$detected_microhaplotypes[[1]]$library_samples[[1]]$target_results[[1]]$mhaps[[1]]$mhap_id <- 3
  expect_refusal(read(pmo), "file", "mhap_id")
  expect_refusal(read(list(a = 1)), "file", "PMO")
  expect_refusal(read_lines_of("{\"a\": "), "file", "JSON")
})
