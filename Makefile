SHELL = bash
export PATH := $(PATH):$(HOME)/.cargo/bin
export CARGO_TARGET_DIR ?= $(CURDIR)/target

# The bridge to R is a workspace of its own.
BRIDGE = --manifest-path src/rust/bridge/Cargo.toml

.PHONY: help demo test dist install lint format doc site clean
.NOTPARALLEL:

help: ## List these targets
	@sed -n 's/^\([a-z]*\):.*## /\1:/p' Makefile | awk -F : '{ printf "make %-8s %s\n", $$1, $$2 }'

demo: install ## Install what is missing and litse, then fit the example
	Rscript dev/demo.R

test: setup-test install ## Install what is missing and litse, then run every Rust and R test
	cargo test --workspace
	Rscript dev/test.R

dist: setup-dev ## Build the source tarball, with its Rust crates inside
	dev/dist.sh

install: setup-run ## Install litse in your R library
	R CMD INSTALL .

lint: setup-dev install ## Run rustfmt, clippy, lintr and shellcheck
	cargo fmt --all --check
	cargo fmt $(BRIDGE) --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked $(BRIDGE) --all-targets -- -D warnings
	Rscript dev/lint.R
	shellcheck configure* cleanup* src/rust/build.sh dev/*.sh .ci/run

format: setup-dev ## Format the Rust code
	cargo fmt --all
	cargo fmt $(BRIDGE)

doc: setup-dev ## Write man/ and NAMESPACE from the comments in R/
	Rscript -e 'roxygen2::roxygenise(load_code = "source")'

site: setup-dev install ## Build the pkgdown site in site/
	Rscript -e 'pkgdown::build_site(install = FALSE)'

clean: ## Remove what the other targets built
	./cleanup
	rm -rf target site litse_*.tar.gz

setup-%:
	@dev/setup.sh $*
