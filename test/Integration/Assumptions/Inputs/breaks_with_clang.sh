#!/usr/bin/env bash
# The source is compiled twice: as the program, and with -DOTHER_FILE as a file that is not optimized.
# Usage: breaks_with_clang.sh SOURCE PREFIX [FLAG...]
set -euo pipefail
clang -w -DOTHER_FILE -c "$1" -o "$2.o"
for level in 0 2; do
  clang -w -O$level "$1" "$2.o" "${@:3}" -o "$2.O$level"
done
[[ $("$2.O0") == works ]]
[[ $("$2.O2") == breaks ]]
