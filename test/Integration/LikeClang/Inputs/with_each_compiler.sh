#!/usr/bin/env bash
# Runs COMMAND with clang as $CC and $CXX, then with mem-cc. Both must print the CHECK lines of $SRC.
# Usage: with_each_compiler.sh SOURCE FOLDER COMMAND
set -euo pipefail
export SRC=$1
for pair in "clang clang++" "mem-cc mem-c++"; do
  read -r CC CXX <<<"$pair"
  export CC CXX
  echo "with $CC" >&2
  rm -rf "$2" && mkdir -p "$2"
  (cd "$2" && bash -c "$3") | FileCheck "$SRC" --match-full-lines
done
