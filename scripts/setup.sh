#!/usr/bin/env bash
# Installs what is missing for the given purposes: Debian packages, and PyPI's into build/venv.
# Usage: setup.sh build|demo|check|bench|lint...
set -euo pipefail

cd "$(dirname "$0")/.."

wanted=()
pypi=()
want_llvm() { [[ -n ${MLIR_DIR:-} ]] || wanted+=("$@"); }
want_compiler() {
  wanted+=(cmake ninja-build ccache g++ python3 libzstd-dev zlib1g-dev)
  want_llvm libmlir-22-dev mlir-22-tools llvm-22-dev llvm-22-tools clang-22 libclang-22-dev lld-22
  # LLVM's CMake package fails to load without a file of this one.
  want_llvm clang-tools-22
}
for purpose in "$@"; do
  case $purpose in
  build)
    want_compiler
    wanted+=(libgtest-dev python3-dev python3-venv)
    pypi+=(nanobind==3.1.0)
    ;;
  demo)
    want_compiler
    # For the pictures of --mem-view, which the README shows next.
    wanted+=(graphviz)
    ;;
  check)
    wanted+=(dpkg-dev tcl tcl-dev make gdb graphviz chromium fonts-dejavu-core valgrind)
    wanted+=(distcc meson)
    wanted+=(csmith libcsmith-dev qemu-user libc6-dev-arm64-cross libgcc-12-dev-arm64-cross)
    want_llvm libclang-rt-22-dev libomp-22-dev
    pypi+=(pytest==9.2.0 mypy==2.5.0 numpy==2.4.6 pandas==3.1.2 matplotlib==3.11.2 xdsl==0.75.0)
    pypi+=(nbclient==0.11.0 ipykernel==7.4.0 ipython==9.19.1)
    ;;
  bench)
    wanted+=(dpkg-dev tcl libboost1.81-dev libabsl-dev pkg-config valgrind)
    wanted+=(librust-pulldown-cmark-dev)
    want_llvm libclang-rt-22-dev libomp-22-dev
    pypi+=(numpy==2.4.6)
    ;;
  lint)
    wanted+=(clang-format-22 clang-tidy-22 python3-venv git)
    pypi+=(ruff==0.17.8 mypy==2.5.0)
    ;;
  *)
    echo "setup.sh: unknown purpose '$purpose'" >&2
    exit 1
    ;;
  esac
done

install_debian() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. Provide the equivalents of: ${wanted[*]}" >&2
    return
  fi
  local package missing=()
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing: ${missing[*]}"
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_pypi() {
  ((${#pypi[@]})) || return 0
  # The system's Python is the one whose headers python3-dev holds.
  [[ -x build/venv/bin/pip ]] || "$(PATH=/usr/bin:$PATH command -v python3)" -m venv build/venv
  local pin name missing=()
  for pin in "${pypi[@]}"; do
    name=${pin%==*}
    compgen -G "build/venv/lib/python*/site-packages/${name//-/_}-${pin#*==}.dist-info" >/dev/null ||
      missing+=("$pin")
  done
  ((${#missing[@]})) || return 0

  echo "Installing: ${missing[*]}"
  build/venv/bin/python -m pip install -q --disable-pip-version-check "${missing[@]}"
}

install_debian
install_pypi
