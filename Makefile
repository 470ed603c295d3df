PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test quick lint docs lock

demo: .venv/installed
	@$(BIN)/jadis demo

test: .venv/installed
	$(BIN)/pytest -n auto

quick: .venv/installed
	$(BIN)/pytest -n auto -m 'not (slow or model or browser or client)'

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

# Writes the command reference and the plugin again. A test fails while either is stale.
docs: .venv/installed
	$(BIN)/python scripts/command_reference.py docs/cli.md
	$(BIN)/python scripts/plugin.py .

# Needs uv. Pins every dependency, for every platform.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate pyproject.toml -o requirements.lock

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@
