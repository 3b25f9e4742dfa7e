PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: setup demo test test-slow lint

setup: $(READY)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

# `check` exits with 3 when nothing is violated but a check is open.
demo: $(READY)
	mkdir -p build
	$(BIN)/rulespec check barnyard-roundup --players 3 || test $$? -eq 3
	$(BIN)/rulespec compare barnyard-roundup --players 3 --with gentle_crows
	$(BIN)/rulespec faq barnyard-roundup --players 3 -o build/barnyard-roundup-faq.md

test: $(READY)
	$(BIN)/pytest -q -n auto -m 'not slow'

test-slow: $(READY)
	$(BIN)/pytest -q -n auto -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
