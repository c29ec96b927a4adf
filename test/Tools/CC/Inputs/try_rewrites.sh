#!/bin/sh
# For reduce-chunk-list: fails if $SOURCE prints another result with the rewrites in $1.
mem-opt "$SOURCE" --mem-optimize "-debug-counter=memopt-rewrite=$1" --emit-llvm 2>/dev/null |
  clang -w -x ir - -o "$SOURCE.exe" && [ "$("$SOURCE.exe")" = "0 7" ]
