"""Counts what a program executes, with valgrind. The counts do not depend on the machine's load."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness.programs import run


@dataclass(frozen=True)
class Counts:
    instructions: int
    # Zero unless asked for, since counting them is slower.
    data_accesses: int
    output: bytes


def count(*command: str | Path, stdin: bytes = b"", data: bool = False) -> Counts:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "counts"
        tool = ["--tool=cachegrind", f"--cache-sim={'yes' if data else 'no'}", "--branch-sim=yes"]
        output = run("valgrind", *tool, f"--cachegrind-out-file={report}", *command, stdin=stdin)
        names, totals = re.findall(r"^(?:events|summary):(.*)", report.read_text(), re.MULTILINE)
    events = dict(zip(names.split(), map(int, totals.split()), strict=True))
    return Counts(events["Ir"], events.get("Dr", 0) + events.get("Dw", 0), output)
