# Fine-tuning, described in docs/training.md. The top Makefile includes this file.

BASE ?= HuggingFaceTB/SmolLM2-135M-Instruct
MODEL_DIR ?= dist/model
TUNE_FLAGS ?= --minutes 60

TRAIN_VENV := $(CACHE)/train-venv
# Name a Python that has model/train/requirements.txt, and no environment is made.
TRAIN_PYTHON ?= $(TRAIN_VENV)/bin/python
TRAIN_READY := $(if $(filter $(TRAIN_VENV)/bin/python,$(TRAIN_PYTHON)),$(TRAIN_VENV)/requirements.txt)

$(TRAIN_VENV)/requirements.txt: model/train/requirements.txt
	python3 -m venv $(TRAIN_VENV)
	$(TRAIN_VENV)/bin/pip install --quiet --requirement $<
	cp $< $@

# There is a folder of that name.
.PHONY: model test-recipe lint-python

model: $(TRAIN_READY)
	@test -f "$(DATASET)" || { echo 'no dataset "$(DATASET)": write one with saysh dataset, and set DATASET' >&2; exit 2; }
	base=$$($(TRAIN_PYTHON) model/train/fetch.py "$(BASE)") && \
	$(TRAIN_PYTHON) model/train/tune.py "$(DATASET)" "$(MODEL_DIR)" --base "$$base" $(TUNE_FLAGS) && \
	go run ./model/tiny/merge -adapter "$(MODEL_DIR)/adapter.safetensors" "$$base" "$(MODEL_DIR)/model.gguf"
	cp model/train/Modelfile "$(MODEL_DIR)/Modelfile"

test-recipe: $(TRAIN_READY) build
	$(TRAIN_PYTHON) -m unittest discover --start-directory model/train

lint-python: $(TRAIN_READY)
	$(TRAIN_PYTHON) -m pip install --quiet ruff==0.17.8 mypy==2.5.0
	cd model/train && $(TRAIN_PYTHON) -m ruff check . && $(TRAIN_PYTHON) -m ruff format --check .
	cd model/train && $(TRAIN_PYTHON) -m mypy --disallow-untyped-defs --exclude '^test_' .
