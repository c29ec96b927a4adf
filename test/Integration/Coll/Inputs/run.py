"""Builds a program with the sanitizers, and runs it.

Usage: run.py STEM FILE [--PASS...] [CLANG ARGUMENT...]. The program is STEM.exe. The file may
call @print, which shows an i64 on a line. The default pass is --coll-lower=remarks=false.
"""

import os
import sys
from pathlib import Path

import toolchain


def main() -> None:
    stem, source, *flags = sys.argv[1:]
    passes = [flag for flag in flags if flag.startswith("--")] or ["--coll-lower=remarks=false"]
    others = [flag for flag in flags if flag not in passes]
    host = Path(__file__).with_name("host.cpp")
    program = toolchain.build(Path(source), Path(stem), passes, host, *others)
    os.execv(program, [program])


if __name__ == "__main__":
    main()
