# Each target installs the packages that it lacks, then drives the CMake presets.

JOBS ?= $(shell nproc)

.PHONY: build configure check sanitize check-wheel fuzz demo bench docs lint clean

build:
	@scripts/setup.sh build
	@test -f build/build.ninja && grep -q '^MEMOPT_PYTHON:BOOL=ON' build/CMakeCache.txt || \
	  $(MAKE) --no-print-directory configure
	cmake --build --preset default -j $(JOBS)

configure:
	cmake --preset default -DMEMOPT_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/build/venv/bin/python"

check: build
	@scripts/setup.sh check
	cmake --build --preset default --target MemOptReference
	$(MAKE) --no-print-directory sanitize
	python3 scripts/run_tests.py build build-sanitize

sanitize:
	@scripts/setup.sh build check
	@test -f build-sanitize/build.ninja || cmake --preset sanitize
	cmake --build --preset sanitize -j $(JOBS)

check-wheel: build
	python3 scripts/check_wheel.py build

# `make fuzz SEED=5000 COUNT=200` tries other programs, and fewer.
SEED ?= 1
COUNT ?= 2400
fuzz: build sanitize
	build-sanitize/bin/memopt-lit -sv -Dslow test
	python3 scripts/csmith.py build --first-seed $(SEED) --count $(COUNT)
	python3 scripts/variants.py build --first-seed $(SEED) --count $(COUNT)
	python3 scripts/libfuzzer.py build-sanitize --seed $(SEED) --runs $$(($(COUNT) * 200))

demo: build
	@scripts/setup.sh demo
	@examples/demo.sh build

# `make bench SUITES=mem` runs one folder of bench/.
SUITES ?= $(notdir $(patsubst %/run.py,%,$(wildcard bench/*/run.py)))
bench: build
	@scripts/setup.sh bench
	@status=0; for suite in $(SUITES); do \
	  PYTHONPATH=scripts python3 bench/$$suite/run.py build || status=1; done; exit $$status

docs: build
	cmake --build --preset default --target MemOptReference
	cp build/reference/*.md docs/reference/

lint: build
	@scripts/setup.sh lint check bench
	scripts/lint.sh build

clean:
	rm -rf build build-debug build-sanitize
