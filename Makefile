# `make demo` and `make test` do their own set-up, in .venv.
PYTHON ?= python3
BIN := .venv/bin

SAMPLE_FILM := demo/first_light.mp4
SAMPLE_MUSIC := demo/first_light.wav
FILM ?= $(SAMPLE_FILM)
MUSIC ?= $(SAMPLE_MUSIC)
export FILM MUSIC

.PHONY: demo test lint constraints no-python

demo: .venv/installed $(filter $(SAMPLE_FILM) $(SAMPLE_MUSIC),$(FILM) $(MUSIC))
	@mkdir -p demo
	$(BIN)/beat make -o demo/trailer.mp4 $(ARGS) -- "$$FILM" "$$MUSIC"

$(SAMPLE_FILM) $(SAMPLE_MUSIC): | .venv/installed
	$(BIN)/python -m beat_trailer.demo $@

# Each worker takes a whole file at a time and loads its own models. ARGS="-n 0" uses no workers.
WORKERS := -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

test: .venv/installed-dev
	$(BIN)/python -m pytest $(WORKERS) $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))
VERSION := import sys; print(sys.version_info[:2])
# Most of the installed modules are never imported, and Python compiles the rest when they are.
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check -c constraints.txt

.venv/installed: EXTRAS := demo
.venv/installed-dev: EXTRAS := demo,dev

# A .venv is built afresh if it is broken or is another Python's. Otherwise what it holds is kept.
.venv/installed .venv/installed-dev: pyproject.toml constraints.txt $(if $(realpath $(BIN)/python),,no-python)
	@$(PYTHON) -c '$(SUPPORTED)' 2>/dev/null || { \
	  echo "BEAT needs Python 3.11, 3.12 or 3.13, and $(PYTHON) is not one of them." >&2; \
	  echo "Install one and name it, as in: make $(or $(MAKECMDGOALS),demo) PYTHON=python3.13" >&2; \
	  exit 1; }
	@[ "$$($(BIN)/python -c 'import pip; $(VERSION)' 2>/dev/null)" = "$$($(PYTHON) -c '$(VERSION)')" ] \
	  || $(PYTHON) -m venv --clear .venv
	$(INSTALL) -e ".[$(EXTRAS)]"
	@$(BIN)/python -m compileall -q src
	@touch .venv/installed $@

# Pins what is installed now, by name and version.
constraints:
	$(BIN)/python -m pip list --format=freeze --exclude-editable --exclude pip > constraints.txt
