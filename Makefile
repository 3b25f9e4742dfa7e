PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: setup demo browser test test-slow lint bench

setup: $(READY)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

demo: $(READY)
	mkdir -p build
	$(BIN)/rulespec check barnyard-roundup --players 2
	$(BIN)/rulespec compare barnyard-roundup --players 2 --with gentle_crows --budget 120
	$(BIN)/rulespec faq barnyard-roundup --players 2 -o build/barnyard-roundup-faq.md

# The tests of the HTML report are skipped where Chromium cannot be installed.
browser:
	@if ! command -v chromium >/dev/null && command -v apt-get >/dev/null && [ "$$(id -u)" = 0 ]; then \
		apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium || true; \
	fi

test: $(READY) browser
	$(BIN)/pytest -q -n auto --dist worksteal -m 'not slow'

test-slow: $(READY) browser
	$(BIN)/pytest -q -n auto --dist worksteal -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m bench
