"""Measures --mem-optimize beside LLVM, on the whole-program front-end IR of real programs.

Usage: run.py BUILD
"""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from harness.programs import PROGRAMS, count_loads, run, use_tools_of

REPEATS = 3


def measure(*command: str | Path) -> tuple[float, float]:
    """Returns a command's CPU seconds, on all its threads, and its peak megabytes."""
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def figures(whole: Path, output: Path) -> dict[str, str]:
    def removed(*command: str | Path) -> str:
        run(*command, whole, "-o", output)
        return f"{100 - 100 * count_loads(output) / count_loads(whole):.1f}%"

    ours = ["mem-opt", "--mem-optimize", "--emit-llvm"]
    column = {
        "Loads": f"{count_loads(whole):,}",
        "Removed by `--mem-optimize`": removed(*ours),
        "The same, with `whole-program=true`": removed(
            "mem-opt", "--mem-optimize=whole-program=true", "--emit-llvm"
        ),
        "Removed by LLVM's `gvn,loop-mssa(licm),dse`": removed(
            "opt", "-passes=gvn,loop-mssa(licm),dse"
        ),
    }
    ops = json.loads(run("mem-opt", whole, "--mem-stats", "-o", "/dev/null"))["ops"]
    for kind in ("load", "call"):
        column[f"Tokens per {kind}"] = f"{ops[kind]['tokens']['total'] / ops[kind]['count']:.2f}"

    pairs, as_whole = (
        json.loads(run("memopt-test-disjoint-pairs", whole, *mode))
        for mode in ([], ["whole-program"])
    )
    for row, disjoint in {
        "Load/store pairs proved disjoint": pairs["ours"],
        "The same in a whole program": as_whole["ours"],
        "The same by LLVM's BasicAA with TBAA": pairs["llvm"],
    }.items():
        column[row] = f"{100 * disjoint / pairs['pairs']:.1f}%"

    # The commands take turns, so that a change of load affects them alike.
    commands = [ours, ["mem-opt", "--emit-llvm"], ["opt", "-O2"]]
    rounds = [[measure(*each, whole, "-o", output) for each in commands] for _ in range(REPEATS)]
    (time, memory), (floor, _), (peer_time, peer_memory) = (
        [statistics.median(values) for values in zip(*runs, strict=True)]
        for runs in zip(*rounds, strict=True)
    )
    return column | {
        "CPU time, as a multiple of `opt -O2`": f"{time / peer_time:.2f}",
        "The same for import and export alone": f"{floor / peer_time:.2f}",
        "Peak MB; that of `opt -O2`": f"{memory:.0f}; {peer_memory:.0f}",
    }


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    use_tools_of(build)
    names = ["lua", "bzip2", "sqlite"]
    output = build / "programs/bench.bc"
    columns = [figures(PROGRAMS[name].front_end_ir(build)[1], output) for name in names]
    print(f"\n| On front-end IR | {' | '.join(names)} |\n|---|---|---|---|")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(column[row] for column in columns)} |")


if __name__ == "__main__":
    main()
