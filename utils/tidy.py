"""Runs clang-tidy on C++ files. Usage: tidy.py BUILD FILE...

clang-tidy spends most of its time on MLIR's headers, once for each file. So files that share a
folder and flags, and agree on opening LLVM's namespace, are first checked as one text. Those with a
finding in that text, which may be only a clash of two private names, are tried apart from the
rest. Only what a file shows when it stands alone is reported.
"""

import bisect
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = ["clang-tidy-22", "--quiet"]
CONFIG = Path(__file__).resolve().parent.parent / ".clang-tidy"


def read_flags(build: Path) -> dict[Path, tuple[str, ...]]:
    flags: dict[Path, tuple[str, ...]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        files = [entry["file"]]
        # A unity build compiles a file that only includes the sources.
        if Path(entry["file"]).parent.name == "Unity":
            files = re.findall(r'#include "(.*)"', Path(entry["file"]).read_text())
        flags |= {Path(file): tuple(words[1 : words.index("-o")]) for file in files}
    return flags


def check_alone(file: Path, flags: tuple[str, ...]) -> bool:
    """Without `flags`, clang-tidy takes those of the nearest compile_flags.txt."""
    command = [*TIDY, str(file), *(["--", *flags] if flags else [])]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        print(done.stdout + done.stderr, flush=True)
    return not done.returncode


def check(files: list[Path], flags: tuple[str, ...]) -> bool:
    if len(files) == 1:
        return check_alone(files[0], flags)
    texts = [file.read_text() + "#undef DEBUG_TYPE\n" for file in files]
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.write("".join(texts))
        joined.flush()
        command = [*TIDY, f"--config-file={CONFIG}", joined.name, "--", *flags]
        command += ["-iquote", str(files[0].parent)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if not done.returncode:
        return True
    ends = list(itertools.accumulate(text.count("\n") for text in texts))
    lines = re.findall(rf"^{re.escape(joined.name)}:(\d+):\d+: error", done.stdout, re.MULTILINE)
    apart = {files[bisect.bisect_left(ends, int(line))] for line in lines}
    if len(apart) in (0, len(files)):
        apart = set(files[len(files) // 2 :])
    return check(sorted(set(files) - apart), flags) & check(sorted(apart), flags)


def main() -> int:
    flags = read_flags(Path(sys.argv[1]))
    groups: dict[tuple[Path, tuple[str, ...], bool], list[Path]] = defaultdict(list)
    for name in sys.argv[2:]:
        file = Path(name).absolute()
        opens_llvm = "\nusing namespace llvm;" in file.read_text()
        groups[file.parent if file in flags else file, flags.get(file, ()), opens_llvm].append(file)
    largest_first = sorted(groups, key=lambda key: -len(groups[key]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda key: check(groups[key], key[1]), largest_first))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
