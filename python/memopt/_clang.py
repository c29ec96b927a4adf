"""Running clang."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from memopt import _native
from memopt._diagnostics import CompileError, Diagnostic, Location, ToolNotFoundError
from memopt._paths import TOOLS, get_include

_MESSAGE = re.compile(
    r"^(?:(.*?):(\d+):(\d+): |\S+: )?(?:fatal )?(error|warning|remark|note): (.*)$", re.MULTILINE
)


def find_clang() -> str:
    """Return the clang that the package was built with, or else clang-22."""
    found = _native.CLANG if os.access(_native.CLANG, os.X_OK) else shutil.which("clang-22")
    if not found:
        raise ToolNotFoundError("memopt needs clang 22. On Debian: apt-get install clang-22")
    return found


def parse_messages(text: str) -> list[Diagnostic]:
    """Turn what clang printed into diagnostics, each with the notes that follow it."""
    found: list[Diagnostic] = []
    for file, line, column, severity, message in _MESSAGE.findall(text):
        location = Location(file, int(line), int(column)) if line else None
        diagnostic = Diagnostic(severity, message, location)
        if severity == "note" and found:
            found[-1] = replace(found[-1], notes=(*found[-1].notes, diagnostic))
        else:
            found.append(diagnostic)
    return found


def front_end(
    source: str | Path, language: str, flags: Sequence[str], name: str
) -> tuple[bytes, list[Diagnostic]]:
    """Return the bitcode that clang gives its optimizer at -O2, and clang's warnings."""
    if isinstance(flags, str):
        raise TypeError("flags must be a list of strings, not one string")
    command = [find_clang(), "-O2", "-Xclang", "-disable-llvm-passes", "-g"]
    if not any(str(flag).startswith("-g") for flag in flags):
        # This has the reader drop all debug info but what locations and the JIT need.
        command += ["-Xclang", "-dwarf-debug-flags", "-Xclang", "lines-and-signatures"]
    command += ["-fno-caret-diagnostics", "-idirafter", get_include()]
    if language == "c++":
        command += ["-std=gnu++20", f"-fplugin={TOOLS / 'lib' / 'libMemOptFrontend.so'}"]
        command += ["-fplugin-arg-memopt-only-ours"]
    command += [*flags, "-emit-llvm", "-c", "-o", "-", "-x", language]
    if isinstance(source, Path):
        text = ""
        command += ["--", str(source)]
    else:
        text = f"#line 1 {json.dumps(name, ensure_ascii=False)}\n" + source.removeprefix("\ufeff")
        command += ["-"]

    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    printed = done.stderr.decode(errors="replace")
    diagnostics = parse_messages(printed)
    if done.returncode == 0 and done.stdout:
        return done.stdout, diagnostics
    if all(each.severity != "error" for each in diagnostics):
        cause = f"clang wrote nothing, and ended with status {done.returncode}\n{printed}"
        diagnostics = [Diagnostic("error", cause.strip())]
    raise CompileError(f"cannot compile {name}", diagnostics)
