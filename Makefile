PYTHON ?= python3
PORT ?= 8000
# A folder with a subfolder for each corpus; see docs/benchmarks.md.
CORPORA ?= ../shared/corpora
ARTICLES ?= $(CORPORA)/hr-day/articles.jsonl
BIN := .venv/bin
WARM := $(BIN)/python -m newsfold.warming

.PHONY: run install encoder test lint bench drill

run: install
	$(BIN)/python manage.py start --demo --port $(PORT)

install: .venv/installed

encoder: install
	$(BIN)/python -c "import tomllib; \
		print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies']['encoder'])" \
		| xargs $(BIN)/python -m pip install --quiet --disable-pip-version-check $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.peers $(CORPORA) $(ARGS)

drill: .venv/installed-dev
	$(BIN)/python -m benchmarks.drill $(ARTICLES) $(ARGS)

.venv/installed: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "Newsfold needs Python 3.11 or newer. Name one: make run PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	$(WARM)
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -r requirements-dev.txt
	touch $@
