"""Checks on which lines of a hazard --mem-optimize makes which rewrite.

Usage: check_rewrites.py FOLDER SOURCE

SOURCE is compiled to front-end IR with the flags of its %check-same-behavior line. Each remark on
a rewrite in SOURCE itself becomes a line of FOLDER/rewrites.txt:

    line 12: Forwarded by mem-forward-loads: load removed: its value is known from ...

FileCheck reads those twice, so that their order does not matter. `SAFE-DAG` names a rewrite that
must be made. `UNSAFE-NOT`, which a hazard may leave out, names one that must not.
"""

import re
import subprocess
import sys
from pathlib import Path

from harness.programs import run

FRONT_END = ["-O2", "-gline-tables-only", "-Xclang", "-disable-llvm-passes", "-emit-llvm"]
OPTIMIZE = ["mem-opt", "--mem-optimize", "--remarks-filter-passed=mem-.*", "-o", "/dev/null"]
REMARK = r':(\d+):\d+: remark: \[Passed\] (\w+) \| Category:(\S+) .*?Remark="(.*)"'


def main() -> int:
    work, source = map(Path, sys.argv[1:])
    text = source.read_text()
    words = re.findall(r"RUN: %check-same-behavior(.*)", text)[0].split()
    flags = [word for word in words if word.startswith("-")]
    raw = run("clang", "-w", *FRONT_END, *flags, "-c", source, "-o", "-")
    front_end = run("opt", "-passes=sroa", stdin=raw)
    done = subprocess.run(OPTIMIZE, input=front_end, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"mem-opt failed:\n{done.stderr.decode(errors='replace')}")

    remarks = re.findall(re.escape(source.name) + REMARK, done.stderr.decode())
    work.mkdir(parents=True, exist_ok=True)
    rewrites = work / "rewrites.txt"
    rewrites.write_text("".join("line {}: {} by {}: {}\n".format(*each) for each in remarks))
    check = ["FileCheck", str(source), f"--input-file={rewrites}"]
    prefixes = ["SAFE", "UNSAFE"] if "UNSAFE" in text else ["SAFE"]
    return any(subprocess.call([*check, f"--check-prefix={prefix}"]) for prefix in prefixes)


if __name__ == "__main__":
    sys.exit(main())
