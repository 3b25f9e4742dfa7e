PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: setup demo browser test test-slow test-lowest lint bench extension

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

# For the tests of the HTML report. Without it they are skipped, or with CI set they fail.
browser:
	@if ! command -v chromium >/dev/null && command -v apt-get >/dev/null && [ "$$(id -u)" = 0 ]; then \
		apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium; \
	fi

# Only `test-lowest` installs the `zig` extra, and it runs this test.
NEEDS_ZIG := tests/engines/native/test_compilers.py::test_zig_stands_in_for_a_broken_cc

# The tests start hundreds of processes, and each would spend a second compiling the same modules.
test test-slow test-lowest: export PYTHONDONTWRITEBYTECODE =
test test-slow test-lowest: export PYTHONPYCACHEPREFIX = $(CURDIR)/build/bytecode

test: $(READY) browser
	$(BIN)/pytest -q -n auto --dist worksteal -m 'not slow' --deselect $(NEEDS_ZIG)

test-slow: $(READY) browser
	$(BIN)/pytest -q -n auto --dist worksteal -m slow

# Between them, these call every dependency. They run on the lowest version of each that is allowed.
LOWEST := build/lowest
LOWEST_TESTS := tests/test_cli.py tests/engines/adapters tests/engines/native/test_compilers.py \
	tests/properties/checking/test_checking.py tests/properties/test_sampling.py \
	tests/properties/termination/test_termination.py tests/rulespec/syntax \
	tests/rulespec/tables tests/rulespec/rulebooks tests/reports/proofreading \
	$(addprefix tests/reports/,languages lsp workbench output html queries faqs/test_editing.py faqs/test_editions.py test_testing.py) \
	$(addprefix tests/variants/,statistics/test_estimates.py experiments/test_sweeps.py experiments/test_solutions.py)

test-lowest: $(READY) browser
	rm -rf $(LOWEST)
	$(BIN)/uv venv --quiet --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --only-binary :all: \
		--requirement pyproject.toml --all-extras --editable .
	$(LOWEST)/bin/pytest -q -m 'not slow' $(LOWEST_TESTS)
	$(LOWEST)/bin/pytest -q tests/variants/runs/test_clusters.py -k 'not killed'

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m bench

# It needs Node.js 20 or later.
extension:
	mkdir -p build
	cd editors && npm ci --ignore-scripts --no-audit --no-fund && \
		npx vsce package --allow-missing-repository --skip-license --out ../build/rulespec.vsix
