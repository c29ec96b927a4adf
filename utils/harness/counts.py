"""Counts what a program executes, with valgrind. The counts do not depend on the machine's load."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness.programs import run


@dataclass(frozen=True)
class Counts:
    instructions: int
    # These two are zero unless asked for, since counting them is slower.
    data_accesses: int
    # The calls of `malloc` and `calloc`, which those of `operator new` and of Rust end in.
    mallocs: int
    output: bytes


def count(
    *command: str | Path,
    stdin: bytes = b"",
    cwd: Path | None = None,
    data: bool = False,
    mallocs: bool = False,
) -> Counts:
    # Callgrind sees calls without replacing the allocator, which our code would notice.
    tool = "callgrind" if mallocs else "cachegrind"
    options = [f"--tool={tool}", f"--cache-sim={'yes' if data else 'no'}"]
    options.append("--compress-strings=no" if mallocs else "--branch-sim=yes")
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "counts"
        options.append(f"--{tool}-out-file={report}")
        output = run("valgrind", *options, *command, stdin=stdin, cwd=cwd)
        text = report.read_text()
    names, totals = re.findall(r"^(?:events|summary):(.*)", text, re.MULTILINE)
    events = dict(zip(names.split(), map(int, totals.split()), strict=True))
    calls = re.findall(r"^cfn=[mc]alloc(?:'\d+)?\ncalls=(\d+)", text, re.MULTILINE)
    accesses = events.get("Dr", 0) + events.get("Dw", 0)
    return Counts(events["Ir"], accesses, sum(map(int, calls)), output)
