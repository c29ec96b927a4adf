"""Runs each of our passes and pipelines on a file, alone and twice.

Usage: every_pass.py FILE [PLUGIN]. With a plugin, mlir-opt runs them. Prints the errors, and fails
if a tool crashes, or if a pass leaves invalid IR.
"""

import re
import subprocess
import sys


def find_passes(tool: str) -> set[str]:
    listing = subprocess.run([tool, "--help"], capture_output=True, text=True, check=True).stdout
    return set(re.findall(r"^ {6}--([\w-]+)", listing, re.MULTILINE))


def main() -> None:
    source, *plugin = sys.argv[1:]
    tool = ["mlir-opt", f"--load-dialect-plugin={plugin[0]}"] if plugin else ["mem-opt"]
    ours = sorted(find_passes("mem-opt") - find_passes("mlir-opt"))
    if not {"mem-simplify", "coll-lower"} <= set(ours):
        sys.exit("--help does not list our passes")
    for name in ours:
        for pipeline in name, f"{name},{name}":
            command = [*tool, source, f"--pass-pipeline=builtin.module({pipeline})"]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode not in (0, 1) or "' op " in done.stderr:
                sys.exit(f"{done.stderr}\nexit status {done.returncode}: {' '.join(command)}")
            if done.returncode:
                print(f"{pipeline}:", re.findall("error: (.*)", done.stderr)[0])
    print("none crashed")


if __name__ == "__main__":
    main()
