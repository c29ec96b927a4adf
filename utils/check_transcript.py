"""Runs the `console` blocks of a Markdown page in one shell, and checks the output shown.

A command starts with `$ `, and goes on in the next line after a backslash. In its output, `...`
stands for any text within a line, or on a line of its own for any lines.
Usage: check_transcript.py PAGE
"""

import re
import subprocess
import sys
from pathlib import Path

SEPARATOR = "--- end of a command's output ---"


def read_steps(page: str) -> list[tuple[str, str]]:
    """Returns each command, with the output shown for it."""
    blocks = re.findall(r"^```console\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)


def matches(shown: str, printed: str) -> bool:
    pattern = "".join(
        r"(?:.*\n)*?"
        if line.strip() == "..."
        else ".*".join(map(re.escape, line.split("..."))) + "[ \t]*\n"
        for line in shown.splitlines()
    )
    return re.fullmatch(pattern + r"\n*", printed) is not None


def main(page: Path) -> None:
    steps = read_steps(page.read_text())
    script = "".join(f'{command}\necho "{SEPARATOR}"\n' for command, _ in steps)
    shell = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    *outputs, rest = shell.stdout.split(SEPARATOR + "\n")
    faults = [
        f"$ {command}\nis shown to print:\n{shown}but printed:\n{printed}"
        for (command, shown), printed in zip(steps, outputs, strict=False)
        if not matches(shown, printed)
    ]
    if len(outputs) < len(steps):
        faults.append(f"$ {steps[len(outputs)][0]}\nfailed:\n{rest}")
    if not steps:
        faults.append(f"{page} has no commands")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
