#!/usr/bin/env bash
# Runs clang-format, clang-tidy, ruff and mypy on the given files, or on all, and checks the layers.
# Usage: lint.sh BUILD [FILE...]
set -euo pipefail
cd "$(dirname "$0")/.."
build=$1
shift
paths=("${@:-.}")

# Prints the files whose names match an extended regular expression.
files() { git ls-files --cached --others --exclude-standard -- "${paths[@]}" | grep -E "$1" || true; }

echo clang-format
files '\.(c|cpp|h|hpp)$' | xargs -r clang-format-22 --dry-run -Werror

echo layers
python3 utils/check_layers.py

echo ruff, mypy
files '\.pyi?$' | xargs -r "$build/venv/bin/ruff" check -q
files '\.pyi?$' | xargs -r "$build/venv/bin/ruff" format -q --check
files '^(utils|bench|python)/.*\.pyi?$' |
  xargs -r "$build/venv/bin/mypy" --explicit-package-bases --cache-dir "$build/mypy"

echo clang-tidy
files '\.cpp$' | xargs -r python3 utils/tidy.py "$build"
