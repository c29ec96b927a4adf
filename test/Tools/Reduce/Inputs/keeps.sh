#!/bin/sh
# A test for mem-reduce: keeps.sh LOG PATTERN... FILE. A file is interesting if it has each pattern.
# If it then does not convert back, as with a stale token, the error goes to LOG.
log=$1
shift
for file; do :; done
while [ $# -gt 1 ]; do
  grep -q -e "$1" "$file" || exit 1
  shift
done
mem-opt "$file" --convert-from-mem -o /dev/null 2>>"$log"
