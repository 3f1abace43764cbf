# `make run` and `make test` do their own set-up. They need Rust and Node.js.

DIR ?=
# Passed through the environment, so that no character in a path means anything to the shell.
export PATCHBAY_OPEN := $(value DIR)
PREFIX ?= ~/.local
export PATCHBAY_PREFIX := $(value PREFIX)
# What `package` and `install` build. `dev` is quicker to build, and slower to run.
PROFILE ?= release
PROGRAMS := "$${CARGO_TARGET_DIR:-target}/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))"
PLATFORMS ?= x86_64-pc-windows-msvc aarch64-apple-darwin

BINDINGS := ui/src/ipc/generated.ts
PRINT_BINDINGS := cargo run --quiet --locked -p patchbay-model --example bindings
E2E := npx vitest run --config tests/vitest.config.ts

.PHONY: run dev check test test-agents test-llama bench lint lint-but-clippy format bindings build
.PHONY: programs package install uninstall test-package cross-check
.NOTPARALLEL:

# The app, on DIR or with a folder picker.
run: build
	@case "$$PATCHBAY_OPEN" in "~"*) PATCHBAY_OPEN="$$HOME$${PATCHBAY_OPEN#\~}" ;; esac; \
	exec env -u PATCHBAY_OPEN -u DIR -u PATCHBAY_PREFIX -u MAKEFLAGS -u MAKELEVEL -u MFLAGS -u MAKEOVERRIDES \
	  "$${CARGO_TARGET_DIR:-target}/debug/patchbay-desktop" -- $${PATCHBAY_OPEN:+"$$PATCHBAY_OPEN"}

# The app on Vite's dev server, which reloads the UI as it is edited. Start `npm run dev` first.
dev: build
	cargo run --locked -p patchbay-desktop --no-default-features -- $${PATCHBAY_OPEN:+"$$PATCHBAY_OPEN"}

build:
	@sh tests/setup build
	cargo build --locked --workspace

programs:
	@sh tests/setup build
	cargo build --locked --workspace --profile $(PROFILE)

# This system's installers, in target/packages.
package: node_modules/.package-lock.json programs
	sh src-tauri/package/bundle $(PROGRAMS)

install: programs
	@sh src-tauri/package/install add $(PROGRAMS)

uninstall:
	@sh src-tauri/package/install remove

# Type-checks the code and the tests for the other platforms. Nothing is linked or run, so any folder will do for the UI.
cross-check:
	@sh tests/setup cross
	PATH="$$PWD/target/cross-rust/bin:$$PATH" PATCHBAY_UI_DIST="$${PATCHBAY_UI_DIST:-$$PWD/icons}" \
	  cargo check --locked --workspace --all-targets --keep-going --config tests/cross/config.toml \
	  --target-dir target/cross $(addprefix --target ,$(PLATFORMS))

# The quick loop: no window, no agent CLIs, and no Tauri crate.
check: node_modules/.package-lock.json
	@sh tests/setup check
	cargo test --locked
	npm run typecheck
	npm run test:ui
	cargo build --locked -p patchbay
	$(E2E) tests/api

test: node_modules/.package-lock.json tests/agents/node_modules/.installed
	@sh tests/setup test
	cargo test --locked --workspace
	cargo build --locked --workspace
	npm run test:ui
	tests/support/loopback-only node tests/support/run-suites.mjs

# The five real agent CLIs alone, against the scripted model. `test` includes these.
test-agents: node_modules/.package-lock.json tests/agents/node_modules/.installed
	@sh tests/setup agents
	cargo build --locked -p patchbay
	tests/support/loopback-only $(E2E) --no-file-parallelism tests/agents

# The built-in agent against a real llama-server and a small model, which are downloaded. `test` leaves this out.
test-llama: node_modules/.package-lock.json
	@sh tests/setup llama
	cargo build --locked -p patchbay
	tests/support/loopback-only npx vitest run --config tests/llama/vitest.config.ts

# Installs in each way, does a first run, and removes it again. It needs root or sudo for the .deb, and `test` leaves it out.
test-package: package
	@sh tests/setup package
	PROFILE=$(PROFILE) npx vitest run --config tests/package/vitest.config.ts $(ONLY:%=/%.package.ts)

# Release builds against tmux, xterm and OpenCode. ONLY=core runs the files in tests/bench whose names match.
bench: node_modules/.package-lock.json tests/agents/node_modules/.installed
	@sh tests/setup bench
	cargo build --locked --workspace --release
	tests/support/loopback-only env PATCHBAY_BIN_DIR="$${CARGO_TARGET_DIR:-target}/release" \
	  npx vitest run --config tests/bench/vitest.config.ts $(ONLY)

# Half an hour of steady work, after which the core must hold no more than before. MINUTES=5 is a shorter one.
.PHONY: soak
soak: node_modules/.package-lock.json
	@sh tests/setup check
	cargo build --locked -p patchbay
	tests/support/loopback-only env PATCHBAY_SOAK_MINUTES=$(or $(MINUTES),30) \
	  npx vitest run --config tests/soak/vitest.config.ts

lint: lint-but-clippy
	cargo clippy --locked --workspace --all-targets -- -D warnings

lint-but-clippy: node_modules/.package-lock.json
	@sh tests/setup lint
	target/actionlint/bin/actionlint
	cargo fmt --all --check
	npm run format:check
	npm run lint
	npm run typecheck
	@# With the whole workspace's features, so that `test` can use what this compiles.
	cargo build --quiet --locked --workspace --example bindings
	"$${CARGO_TARGET_DIR:-target}/debug/examples/bindings" | diff -u $(BINDINGS) - || { echo "The bindings are stale. Run 'make bindings'."; exit 1; }

format: node_modules/.package-lock.json
	cargo fmt --all
	npm run format

bindings:
	$(PRINT_BINDINGS) > $(BINDINGS).new
	mv $(BINDINGS).new $(BINDINGS)

# docs/commands.md and docs/cli.md. A test fails while they are stale.
.PHONY: docs
docs: node_modules/.package-lock.json bindings
	cargo build --locked -p patchbay
	$(E2E) tests/api/reference.test.ts --update

node_modules/.package-lock.json: package-lock.json
	npm ci --include=dev --no-audit --no-fund

# Their versions are exact.
tests/agents/node_modules/.installed: tests/agents/package.json
	npm install --prefix tests/agents --no-package-lock --no-audit --no-fund
	touch $@
