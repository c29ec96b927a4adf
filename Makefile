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
	python3 utils/run_tests.py build build-sanitize

sanitize:
	@scripts/setup.sh build check
	@test -f build-sanitize/build.ninja || cmake --preset sanitize
	cmake --build --preset sanitize -j $(JOBS)

check-wheel: build
	@scripts/setup.sh check
	python3 utils/check_wheel.py build

# `make fuzz SEED=5000 COUNT=200` tries other programs, and fewer.
SEED ?= 1
COUNT ?= 2400
fuzz: build sanitize
	build-sanitize/bin/memopt-lit -sv -Dslow test
	python3 utils/csmith.py build --first-seed $(SEED) --count $(COUNT)
	python3 utils/containers.py build --first-seed $(SEED) --count $(COUNT)
	python3 utils/library_tests.py build
	python3 utils/memrefs.py build --first-seed $(SEED) --count $$(($(COUNT) * 2))
	python3 utils/variants.py build --first-seed $(SEED) --count $(COUNT)
	PYTHONPATH=build/python build/venv/bin/python test/Python/test_random_edits.py $(SEED) $(COUNT)
	python3 utils/libfuzzer.py build-sanitize --seed $(SEED) --runs $$(($(COUNT) * 200))

# It builds only the compilers. `make build` goes on from there.
demo:
	@scripts/setup.sh demo
	@test -f build/build.ninja || cmake --preset default
	cmake --build --preset default -j $(JOBS) --target mem-opt mem-cc mem-c++
	@examples/demo.sh build

# `make bench SUITES=mem` runs one folder of bench/.
SUITES ?= $(notdir $(patsubst %/run.py,%,$(wildcard bench/*/run.py)))
bench: build
	@scripts/setup.sh bench
	@status=0; for suite in $(SUITES); do \
	  PYTHONPATH=utils python3 bench/$$suite/run.py build || status=1; done; exit $$status

docs: build
	cmake --build --preset default --target MemOptReference
	cp build/reference/*.md docs/reference/

lint: build
	@scripts/setup.sh lint check bench
	utils/lint.sh build

clean:
	rm -rf build build-debug build-sanitize
