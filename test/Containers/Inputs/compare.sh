# Usage: compare.sh SOURCE OUTPUT [FLAG...]
set -e
source=$1 output=$2
shift 2
clang++ -std=c++20 -w -pthread "$source" -o "$output.clang"
mem-c++ -std=c++20 -w -pthread -O2 '-Rpass=coll-[ln]' '-Rpass-missed=coll-[ln]' \
  -fno-caret-diagnostics -fplugin-arg-memopt-show-errors "$@" "$source" -o "$output" 2>&1
"$output.clang" >"$output.expected"
"$output" >"$output.actual"
test -s "$output.expected"
diff "$output.expected" "$output.actual" >&2
