PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
OLDEST := .venv/oldest
QUICK := -q -n 2 -m 'not hadoop and not cluster and not install'
SEEDS ?= 0:500
CLUSTER_TESTS ?= cluster

.PHONY: setup demo test test-install test-oldest test-hadoop test-cluster differential record-cases lint hadoop mesh-demo bench clean

setup: $(READY)

$(READY): setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]' --config-settings editable_mode=compat
	touch $@

demo: $(READY)
	$(BIN)/streamkit run-local jobs/wordcount/job.yaml --overwrite
	@echo "The most frequent words in jobs/wordcount/out:"
	@sort -k2,2nr jobs/wordcount/out/part-* | head -5

test: $(READY)
	$(BIN)/pytest $(QUICK)

test-oldest: $(READY)
	$(PYTHON) -m venv $(OLDEST)
	sed -nE 's/^ +([A-Za-z]+)(\[.*\])?>=([0-9.]+).*/\1==\3/p' setup.cfg > $(OLDEST)/lowest.txt
	$(OLDEST)/bin/pip install --quiet --constraint $(OLDEST)/lowest.txt --editable '.[dev]' --config-settings editable_mode=compat
	$(OLDEST)/bin/pytest $(QUICK)

test-install: $(READY)
	$(BIN)/pytest -q -n 2 -m install

hadoop: .hadoop/hadoop-streaming.jar

.hadoop/hadoop-streaming.jar: scripts/hadoop/install.sh scripts/hadoop/pom.xml scripts/hadoop/hadoop
	scripts/hadoop/install.sh .hadoop

test-hadoop: $(READY) hadoop
	$(BIN)/pytest -q -n 2 -m hadoop

differential: $(READY) hadoop
	SEEDS=$(SEEDS) $(BIN)/pytest -q -n 2 tests/differential

record-cases: $(READY) hadoop
	LC_ALL=C.UTF-8 PYTHONPATH=tests $(BIN)/python -m conformance.cases $(CASES)

test-cluster: $(READY) hadoop
	scripts/cluster/run $(BIN)/pytest -q -m "$(CLUSTER_TESTS)"

mesh-demo: $(READY)
	$(BIN)/python jobs/mesh/demo.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(READY) hadoop
	$(BIN)/pip install --quiet --editable '.[bench]' --config-settings editable_mode=compat
	$(BIN)/python -m scripts.bench $(ARGS)

clean:
	rm -rf .bench .hadoop .venv build dist *.egg-info jobs/*/out
