set.seed(212)
expected <- c(0.2, 0.3, 0.5)
# `n` draws from Dirichlet(c * expected + 1), but for the scale of each row.
read_control <- function(n, c) matrix(rgamma(3 * n, c * expected + 1), n, byrow = TRUE)

profile <- function(n) {
  tibble(n, litse_concentration(read_control(n, 100), expected, at = seq(2, 200, by = 2)))
}
estimate <- function(n, c) litse_concentration(read_control(n, c), expected)$concentration
trials <- expand.grid(n = c(10, 50, 100, 500, 1000), c = c(20, 30, 50, 100, 200, 500), i = 1:1000)
trials <- mutate(trials, estimate = mapply(estimate, n, c), size = n)

list(
  profiles = bind_rows(lapply(c(20, 50, 100, 1000), profile)),
  estimates = boxes(trials, estimate, c),
  errors = boxes(trials, estimate - c, size, c)
)
