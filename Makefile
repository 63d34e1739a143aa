VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test lint benchmark lock

run: .venv/installed
	$(BIN)/inkdigit serve $(ARGS)

test: lint
	sh tests/install-tools.sh
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: .venv/installed-dev .venv-peers/installed
	sh tests/install-tools.sh
	$(BIN)/python -m benchmarks $(ARGS)

# Keeps the versions that are locked already; ARGS=--upgrade takes the newest.
lock:
	$(BIN)/uv pip compile pyproject.toml --extra train --extra postgres --extra redis \
		--universal --python-version $(VERSION) --no-annotate --custom-compile-command "make lock" \
		--quiet --output-file requirements.txt $(ARGS)

.venv/python-$(VERSION):
	@echo "[1/4] Making the environment in .venv"
	@$(PYTHON) -m venv --clear .venv
	@touch $@

.venv/installed: .venv/python-$(VERSION) requirements.txt pyproject.toml
	@echo "[2/4] Installing the reader and the server (about 0.4 GB)"
	@$(INSTALL) --constraint requirements.txt --editable .
	@echo "[3/4] Installing TensorFlow and the other extras (about 1.8 GB; this takes minutes)"
	@$(INSTALL) --requirement requirements.txt
	@echo "[4/4] Building gunicorn's faster parser"
	@$(INSTALL) --constraint requirements.txt "gunicorn[fast]" 2>.venv/fast.log || \
		echo "It needs a C compiler (see .venv/fast.log). The server runs without it."
	@touch $@

.venv/installed-dev: .venv/installed
	@echo "Installing the tools for testing"
	@$(INSTALL) --constraint requirements.txt --editable ".[dev]"
	@touch $@

# Apart, since the peers' requirements clash with ours.
.venv-peers/installed: benchmarks/requirements.txt .python-version
	@echo "Installing the benchmark's baselines in .venv-peers"
	@$(PYTHON) -m venv --clear .venv-peers
	@.venv-peers/bin/python -m pip install --quiet -r benchmarks/requirements.txt
	@touch $@
