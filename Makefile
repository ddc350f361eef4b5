# Every target sets up what it needs. PYTHON picks the interpreter for a new .venv, and ARGS goes to the command.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraints requirements.lock --editable
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate --all-extras \
	--custom-compile-command "make lock"

# Where scripts/ensure-programs puts programs from conda-forge.
export PATH := $(PATH):$(CURDIR)/.venv/programs/bin

.PHONY: help demo up test quick lint format weights accuracy lock

help: ## List the targets
	@sed -n 's/^\([a-z.]*\):.*## \(.*\)/make \1|\2/p' Makefile | awk -F'|' '{ printf "%-15s %s\n", $$1, $$2 }'

demo: .venv/has-raf ## Link and score an example crawl, match it to a catalogue, and add a second day
	$(BIN)/raf example demo >/dev/null
	@# The name of a crawl gives the date to those of its files that have none.
	@ln -sfn crawl demo/2026-01-15 && ln -sfn day2 demo/2026-01-16
	$(BIN)/raf link demo/2026-01-15 --master demo/master.csv --out demo/out
	$(BIN)/raf evaluate demo/truth.csv --out demo/out
	$(BIN)/raf link demo/2026-01-16 --out demo/out --quiet
	@echo "To browse the products, your catalogue and the prices: $(BIN)/raf serve --out demo/out"

up: .venv/has-airflow ## Run Postgres and Airflow until Ctrl-C
	@case "$(ARGS)" in *--db*) ;; *) scripts/ensure-programs postgres ;; esac
	$(BIN)/raf up $(ARGS)

test: .venv/has-dev ## Run every test
	@scripts/ensure-programs postgres pgbouncer redis chromium compose git
	$(BIN)/pytest $(ARGS)

quick: .venv/has-dev ## Run the tests that are not marked slow
	@scripts/ensure-programs postgres
	$(BIN)/pytest -m "not slow" $(ARGS)

lint: .venv/has-benchmark ## Check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: .venv/has-dev ## Sort imports and format the code
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

weights: .venv/has-raf ## Train the matcher's default weights: make weights ARGS=FOLDER_OF_DATA_SETS
	$(BIN)/python -m benchmarks.weights $(ARGS)

accuracy: .venv/has-benchmark ## Print the accuracy table: make accuracy ARGS=FOLDER_OF_DATA_SETS
	$(BIN)/python -m benchmarks.accuracy $(ARGS)

lock: $(BIN)/uv ## Pin what pyproject.toml asks for; ARGS=--upgrade also moves the existing pins
	$(COMPILE) --group dev --group benchmark --output-file requirements.lock $(ARGS)
	$(COMPILE) --constraints requirements.lock --output-file requirements.txt

.env: ## Generate the secrets for docker-compose.yml
	$(PYTHON) scripts/compose_env.py

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("RAF needs Python 3.11 or newer: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check "$$(grep '^uv==' requirements.lock)"

.venv/has-raf: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) .
	@touch $@

.venv/has-airflow: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) ".[airflow]"
	@touch $@

.venv/has-dev: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) ".[celery]" --group dev
	@touch $@

.venv/has-benchmark: .venv/has-dev
	$(INSTALL) . --group benchmark
	@touch $@
