#!/usr/bin/env bash
# Optimizes inventory.c, runs it, and shows what was removed.
# Usage: demo.sh BUILD [OUTPUT FOLDER]
set -euo pipefail
source=$(realpath "$(dirname "$0")/inventory.c")
build=$(realpath "$1")
PATH=$build/bin:$(sed -n 's/^config.llvm_tools = r"\(.*\)"/\1/p' "$build/test/lit.site.cfg.py"):$PATH
mkdir -p "${2:-$build/demo}"
cd "${2:-$build/demo}"
cp "$source" .

show() {
  echo "\$ $1"
  eval "$1"
}
show 'clang -O2 -gline-tables-only -Xclang -disable-llvm-passes -emit-llvm -c inventory.c'
show 'opt -passes=sroa inventory.bc -S -o before.ll'
show 'mem-opt before.ll --mem-optimize --emit-llvm -o after.ll'
show 'clang before.ll -o before && ./before'
show 'clang after.ll -o after && ./after'
cmp <(./before) <(./after)

# Prints the source line and the kind of each memory operation.
operations() {
  awk 'NR == FNR { if ($3 ~ /^!DILocation/) line[$1] = $4 + 0; next }
       match($0, /= load |^  store |call .*@(malloc|free)\(/) && match($0, /!dbg ![0-9]+/) {
         kind = /= load / ? "load" : /^  store / ? "store" : /@malloc/ ? "malloc" : "free"
         print line[substr($0, RSTART + 5, RLENGTH - 5)], kind
       }' "$1" "$1" | sort
}
echo
echo "Removed:"
comm -23 <(operations before.ll) <(operations after.ll) | sort -n | uniq -c |
  while read -r count line kind; do
    printf '  %d %-6s  line %2d: %s\n' "$count" "$kind" "$line" \
      "$(sed -n "${line}s/^ *//p" inventory.c | sed 's| *//.*||')"
  done
echo "Loads: $(grep -c '= load ' before.ll) before, $(grep -c '= load ' after.ll) after." \
  "Stores: $(grep -c '^  store ' before.ll) before, $(grep -c '^  store ' after.ll) after."
