# Drives the app in headless Chromium, through chromedriver's W3C WebDriver protocol. The app and
# the driver both listen on localhost, and stop with the test that started them.

skip_if_no_browser <- function() {
  testthat::skip_on_cran()
  for (package in c(litse:::app_packages, "httr", "httpuv", "processx", "ps")) {
    testthat::skip_if_not_installed(package)
  }
  testthat::skip_if(is.na(find_chromium()), "Chromium is not on the PATH")
  testthat::skip_if(!nzchar(Sys.which("chromedriver")), "chromedriver is not on the PATH")
}

find_chromium <- function() {
  found <- Sys.which(c("chromium", "chromium-browser", "google-chrome"))
  unname(found[nzchar(found)][1])
}

wait_until <- function(is_done, what, seconds = 120) {
  deadline <- Sys.time() + seconds
  while (!isTRUE(tryCatch(is_done(), error = function(error) FALSE))) {
    if (Sys.time() > deadline) {
      stop("Timed out waiting for ", what, call. = FALSE)
    }
    Sys.sleep(0.1)
  }
  invisible(TRUE)
}

local_request <- function(verb, url, ...) {
  httr::VERB(verb, url, httr::config(noproxy = "127.0.0.1"), httr::timeout(120), ...)
}

# Starts the app, and gives its `url` and `process`.
local_app <- function(log = NULL, env = parent.frame()) {
  port <- httpuv::randomPort()
  process <- callr::r_bg(
    function(port) withr::with_options(list(litse.threads = 2), litse::litse_app(port)), list(port),
    stdout = NULL, stderr = log
  )
  withr::defer(process$kill_tree(), env)
  url <- paste0("http://127.0.0.1:", port)
  wait_until(function() local_request("GET", url)$status_code == 200, "the app to start")
  list(url = url, process = process)
}

# Starts a browser, and gives a list of things to do in it. Elements are named by CSS selectors.
local_browser <- function(env = parent.frame()) {
  home <- withr::local_tempdir(.local_envir = env)
  downloads <- withr::local_tempdir(.local_envir = env)
  port <- httpuv::randomPort()
  driver <- processx::process$new(
    Sys.which("chromedriver"), paste0("--port=", port),
    env = c("current", XDG_CONFIG_HOME = home, XDG_CACHE_HOME = home)
  )
  withr::defer(driver$kill_tree(), env)
  base <- paste0("http://127.0.0.1:", port)
  send <- function(path, body = NULL, verb = if (is.null(body)) "GET" else "POST") {
    json <- if (!is.null(body)) jsonlite::toJSON(body, auto_unbox = TRUE)
    response <- local_request(verb, paste0(base, path), body = json, httr::content_type_json())
    value <- httr::content(response, "parsed", "application/json")$value
    if (httr::http_error(response)) stop(value$message, call. = FALSE) else value
  }
  wait_until(function() send("/status")$ready, "chromedriver to start")
  options <- list(
    binary = find_chromium(), args = chromium_flags(home),
    prefs = list(download.default_directory = downloads)
  )
  capabilities <- list(alwaysMatch = list(`goog:chromeOptions` = options))
  base <- paste0(base, "/session/", send("/session", list(capabilities = capabilities))$sessionId)
  withr::defer(try(send("", verb = "DELETE"), silent = TRUE), env)
  browser_actions(send, downloads)
}

chromium_flags <- function(home) {
  c(
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
    "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1280,1000", paste0("--user-data-dir=", file.path(home, "profile")),
    # Chromium cannot start its sandbox as root.
    if (Sys.info()[["effective_user"]] == "root") "--no-sandbox"
  )
}

browser_actions <- function(send, downloads) {
  element <- function(css, action) {
    paste0("/element/", send("/element", list(using = "css selector", value = css))[[1]], action)
  }
  # The page redraws as the server answers, so an action is tried until its element is ready.
  act <- function(css, action, body = rlang::set_names(list())) {
    wait_until(function() is.null(send(element(css, action), body)), paste(action, css))
  }
  text <- function(css) send(element(css, "/text"))
  list(
    send = send, text = text,
    open = function(url) send("/url", list(url = url)),
    run = function(script) send("/execute/sync", list(script = script, args = list())),
    click = function(css) act(css, "/click"),
    upload = function(css, path) act(css, "/value", list(text = normalizePath(path))),
    type = function(css, text) act(css, "/clear") && act(css, "/value", list(text = text)),
    # Waits until the element's visible text has `part` in it, and gives that text.
    read = function(css, part) {
      seen <- NULL
      wait_until(function() grepl(part, seen <<- text(css), fixed = TRUE), paste(part, "in", css))
      seen
    },
    see = function(css) wait_until(function() send(element(css, "/displayed")), css),
    download = function(css, name) {
      wait_until(function() grepl("session", send(element(css, "/attribute/href"))), css)
      act(css, "/click")
      path <- file.path(downloads, name)
      wait_until(function() file.size(path) > 0, name)
      path
    }
  )
}
