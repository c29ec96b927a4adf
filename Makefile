# Each target installs the Debian packages that it lacks, then drives the CMake presets.

JOBS ?= $(shell nproc)

.PHONY: build check demo bench docs lint clean

build:
	@scripts/setup.sh build
	@test -f build/build.ninja || $(MAKE) --no-print-directory build/build.ninja
	cmake --build --preset default -j $(JOBS)

# clang builds the project about twice as fast as g++, so it is the default.
build/build.ninja:
	CC=$${CC:-$$(command -v clang-22 || echo cc)} CXX=$${CXX:-$$(command -v clang++-22 || echo c++)} \
	  cmake --preset default

check: build
	@scripts/setup.sh check
	cmake --build --preset default --target MemOptReference
	python3 scripts/run_tests.py build/bin/memopt-lit test

demo: build
	@examples/demo.sh build

# `make bench SUITES=mem` runs one folder of bench/.
SUITES ?= $(notdir $(patsubst %/run.py,%,$(wildcard bench/*/run.py)))
bench: build
	@scripts/setup.sh bench
	@set -e; for suite in $(SUITES); do PYTHONPATH=scripts python3 bench/$$suite/run.py build; done

docs: build
	cmake --build --preset default --target MemOptReference
	cp build/reference/*.md docs/reference/

lint: build
	@scripts/setup.sh lint bench
	scripts/lint.sh build

clean:
	rm -rf build build-debug
