test_that("every form of the same sample gives the same types", {
  toy <- tibble::tibble(sequence = c("01", "10"), count = 2:1, mutations = c(1L, 1L))
  forms <- list(
    ism_data(rbind(c(0, 1), c(1, 0)), c(2, 1)),
    ism_data(rbind(c(FALSE, TRUE), c(TRUE, FALSE), c(FALSE, TRUE))),
    ism_data(data.frame(a = c(0, 1, 1), fixed = 1, b = c("1", "0", "1"), none = 0), c(2, 1, 0)),
    ism_data(c("01", "1 0", "01")),
    ism_data(c("ACGAN", "tcgu-", "ACGAC"), ancestral = "ACCTC")
  )
  for (form in forms) expect_equal(tidy(form), toy)
})

test_that("the consensus weighs sequences by their counts", {
  data <- ism_data(c("AC", "TC", "TG"), c(5, 1, 1), ancestral = "consensus")
  expect_equal(tidy(data)$sequence, c("00", "10", "11"))
})

test_that("sites that break the model are named, or dropped", {
  dna <- c("AAAAAA", "CCTAAC", "GCATNA", "AATTCA")
  error <- expect_error(ism_data(dna, ancestral = "AAAAAG"), class = "litse_error_ism_sites")
  expect_match(conditionMessage(error), "Three bases or more: 1, 6", fixed = TRUE)
  expect_match(conditionMessage(error), "unknown state: 5", fixed = TRUE)
  expect_match(conditionMessage(error), "3 with 2, 4 with 2", fixed = TRUE)
  data <- ism_data(dna, ancestral = "AAAAAG", drop = TRUE)
  expect_equal(data$dropped, error$sites)
  expect_equal(tidy(data)[1:2], tibble::tibble(sequence = c("0", "1"), count = c(2L, 2L)))
})

test_that("a site's own name is used, as text", {
  sites <- cbind("{a}%s" = c(0, 1, 1), b = c(1, 0, 1))
  expect_error(ism_data(sites), "b with {a}%s", fixed = TRUE)
})

test_that("bad data get an error that names the cause", {
  bad <- function(data, message) expect_error(data, message, class = "litse_error")
  bad(ism_data(rbind(c(0, 1), c(2, 0))), "Row 2 has 2")
  bad(ism_data(diag(2), c(1, 1.5)), "row 2")
  bad(ism_data(diag(2), 1), "each of the 2 rows")
  bad(ism_data("01"), "at least two")
  bad(ism_data(c(a = "AC", b = "A"), ancestral = "AC"), "aligned")
  bad(ism_data(c("AC", "AJ"), ancestral = "AC"), "at\\s+site 2")
  bad(ism_data(c("AC", "AG")), "ancestral")
  bad(ism_data(c("01", "10"), ancestral = "00"), "is for DNA")
  bad(ism_data(diag(2), c(1, 1e9)), "limit is 100,000")
  bad(ism_data(list(1)), "0/1 matrix")
})

test_that("data print with their number of configurations", {
  expect_output(print(ism_example("B")), "14 sequences of 6 types, 12 segregating sites.*2,285")
})
