#!/usr/bin/env bash
# Installs the Debian packages that are missing for the given purposes.
# Usage: setup.sh build|check|bench|lint...
set -euo pipefail

wanted=()
want_llvm() { [[ -n ${MLIR_DIR:-} ]] || wanted+=("$@"); }
for purpose in "$@"; do
  case $purpose in
  build)
    wanted+=(cmake ninja-build ccache g++ python3 libzstd-dev zlib1g-dev)
    want_llvm libmlir-22-dev mlir-22-tools llvm-22-dev llvm-22-tools clang-22 lld-22
    # LLVM's CMake package fails to load without a file of this one.
    want_llvm clang-tools-22
    ;;
  check)
    wanted+=(dpkg-dev tcl tcl-dev make gdb graphviz chromium fonts-dejavu-core valgrind)
    want_llvm libclang-rt-22-dev
    ;;
  bench) wanted+=(dpkg-dev tcl libboost1.81-dev libabsl-dev pkg-config valgrind) ;;
  lint) wanted+=(clang-format-22 clang-tidy-22 python3-venv git) ;;
  *)
    echo "setup.sh: unknown purpose '$purpose'" >&2
    exit 1
    ;;
  esac
done

if ! command -v apt-get >/dev/null; then
  echo "This system has no apt-get. Provide the equivalents of: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
    missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing: ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
