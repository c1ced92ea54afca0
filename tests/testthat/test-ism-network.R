test_that("the toy network is Figure 1, with the probabilities of section 5", {
  network <- ism_network(ism_example("toy"), theta = 1.22)
  nodes <- tidy(network)
  expect_equal(nodes$label[c(1, 7)], c("01 x2, 10 x1", "00 x1"))
  expect_equal(exp(nodes$log_likelihood[c(1, 7)]), c(0.05195701, 1), tolerance = 1e-7)
  step <- function(from, to) {
    events <- network$events
    events$probability[nodes$label[events$from] == from & nodes$label[events$to] == to]
  }
  expect_equal(step("01 x2, 10 x1", "01 x1, 10 x1"), 0.311, tolerance = 0.002)
  expect_equal(step("01 x1, 10 x1", "00 x1, 01 x1"), 0.275, tolerance = 0.002)
  expect_output(print(network), "7 configurations joined by 8 events")
})

test_that("a large network is refused with its size", {
  star <- ism_star(1, rep(1, 20), rep(1, 20))
  expect_error(ism_network(star), "11,534,336", class = "litse_error_too_large")
})
