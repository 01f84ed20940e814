PYTHON ?= python3
BIN := .venv/bin
CHECKED_SCRIPTS = $(shell grep -rl "^// @ts-check" pages; find pages -name "*.d.ts"; find tests -name "*.js")

.PHONY: run classroom book test test-quick test-js check bench

run: .venv/run-installed
	$(BIN)/streamlit run app.py $(FLAGS)

classroom: .venv/run-installed
	$(BIN)/python -m knn_core --classroom $(FLAGS)

book: .venv/run-installed
	$(BIN)/python -m knn_core export book

test: .venv/dev-installed browser test-js
	$(BIN)/pytest --numprocesses 2 $(FLAGS)

test-quick: .venv/dev-installed test-js
	$(BIN)/pytest --numprocesses 2 --ignore tests/e2e $(FLAGS)

test-js:
	node --test "tests/**/*.test.js"

check: .venv/dev-installed node_modules/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npx prettier --check eslint.config.js $(CHECKED_SCRIPTS)
	npx eslint
	npx tsc

bench: .venv/dev-installed browser
	$(BIN)/python -m benchmarks.core
	$(BIN)/python -m benchmarks.drag
	$(BIN)/python -m benchmarks.book
	$(BIN)/python -m benchmarks.tables
	$(BIN)/python -m benchmarks.burst_load
	$(BIN)/python -m benchmarks.vote
	$(BIN)/python -m benchmarks.classroom

.PHONY: browser
browser: .venv/dev-installed
	$(BIN)/python -m tests.e2e.driver

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "kNN Lab needs Python 3.15 or newer: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv

node_modules/installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

.venv/run-installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/dev-installed: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@ .venv/run-installed
