#!/usr/bin/env bash
# Writes the front-end IR of a C or C++ file: -O2 with no pass but SROA.
# Usage: front_end.sh SOURCE [OPT FLAG...]
set -euo pipefail
clang -w -O2 -Xclang -disable-llvm-passes -emit-llvm -c "$1" -o - | opt -passes=sroa "${@:2}"
