"""Takes MLIR to a program that runs under AddressSanitizer and LeakSanitizer."""

import subprocess
import sys
from pathlib import Path


def run(*command: str | Path, stdin: str = "") -> str:
    """Returns the output of a command that succeeds and reports nothing."""
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode or done.stderr:
        sys.exit(f"{' '.join(map(str, command))}\nexit {done.returncode}\n{done.stderr[:6000]}")
    return done.stdout


def build(source: Path, stem: Path, passes: list[str], *flags: str | Path) -> Path:
    """AddressSanitizer checks only functions that ask for it, so all are made to ask."""
    lowered, marked, program = (Path(f"{stem}{end}") for end in (".bc", ".asan.bc", ".exe"))
    run("mem-opt", source, *passes, "--emit-llvm", "-o", lowered)
    run("opt", "-passes=forceattrs", "-force-attribute=sanitize_address", lowered, "-o", marked)
    run("clang++", "-fsanitize=address", "-mllvm", "-fast-isel=0", marked, *flags, "-o", program)
    return program
