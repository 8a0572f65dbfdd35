PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PYTEST = OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
# Without cached bytecode, every process that a test or a benchmark starts compiles the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo check test lint bench replay replay-faults image-check

demo: $(VENV)/.installed
	$(BIN)/pitchcast demo

check: lint
	$(PYTEST) --quiet -m "not slow" $(OPTIONS)

test: $(VENV)/.installed-dev
	$(BIN)/python -c "from pitchcast.models.programs import compile_all; compile_all()"
	$(PYTEST) $(OPTIONS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict bot
	$(BIN)/lint-imports

# These three read real files from the folder that PITCHCAST_TEST_DATA names.
bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.speed $(OPTIONS)

replay: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.season_replay

replay-faults: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.season_replay --faults

# Needs root, buildah and debootstrap, but no Docker engine.
image-check:
	tests/image/check.sh

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev,dask]'
	touch $@ $(VENV)/.installed
