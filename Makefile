PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/product  ## Play Bones for two on the virtual tray
	$(BIN)/dicetray play bones --players Ann,Bo --set roll_off=false --camera virtual

test: lint  ## Everything that CI checks
	$(BIN)/pytest

lint: .venv/test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/product: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "pip>=25.1"
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/test .venv/train: .venv/product
	$(BIN)/pip install --quiet --group $(@F)
	touch $@
