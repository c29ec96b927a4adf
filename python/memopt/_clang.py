"""Running clang."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from memopt import _native
from memopt._diagnostics import CompileError, Diagnostic, Location, ToolNotFoundError

# Holds bin/, lib/ and include/.
TOOLS = Path(__file__).parent / "_tools"


def find_clang() -> str:
    """Return the clang that the package was built with, or else clang-22."""
    found = _native.CLANG if os.access(_native.CLANG, os.X_OK) else shutil.which("clang-22")
    if not found:
        raise ToolNotFoundError("memopt needs clang 22. On Debian: apt-get install clang-22")
    return found


def front_end(source: str, language: str, flags: Sequence[str]) -> bytes:
    """Return the bitcode that clang gives its optimizer at -O2."""
    command = [find_clang(), "-O2", "-Xclang", "-disable-llvm-passes", "-gline-tables-only"]
    command += ["-idirafter", str(TOOLS / "include"), *flags]
    command += ["-emit-llvm", "-c", "-x", language, "-", "-o", "-"]
    done = subprocess.run(command, input=source.encode(), capture_output=True, check=False)
    if done.returncode:
        errors = re.findall(r"^(.*):(\d+):(\d+): .*?error: (.*)$", done.stderr.decode(), re.M)
        raise CompileError(
            "cannot compile the source",
            [Diagnostic("error", e[3], Location(e[0], int(e[1]), int(e[2]))) for e in errors],
        )
    return done.stdout
