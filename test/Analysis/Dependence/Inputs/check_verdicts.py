"""Checks the verdicts on the FOR loops of a C program, by running each loop backwards.

Usage: check_verdicts.py FOLDER SOURCE
A loop with a verdict in its comment must get that one, and must really be dependent if it says so.
"""

import json
import re
import sys
from pathlib import Path

from harness.pipelines import ENCODE, FRONT_END, OPTIMIZE, STOCK, STRUCTURIZE
from harness.programs import run

CLANG = ["clang", "-w", f"-I{Path(__file__).parent}"]
FORMS = [[], [ENCODE], [STRUCTURIZE], [ENCODE, STRUCTURIZE, *STOCK]]


def find_verdicts(module: bytes, passes: list[str], source: Path) -> set[tuple[int, str]]:
    report = json.loads(
        run("mem-opt", *passes, "--mem-print-loops=json", "-o", "/dev/null", stdin=module)
    )
    return {
        (loop["line"], loop["verdict"])
        for function in report["functions"]
        for loop in function["loops"]
        if loop["file"].endswith(source.name)
    }


def main() -> None:
    work, source = Path(sys.argv[1]), Path(sys.argv[2])
    work.mkdir(parents=True, exist_ok=True)
    lines = list(enumerate(source.read_text().splitlines(), 1))
    expected = {
        (number, found[1]) for number, line in lines if (found := re.search(r"FOR.*// (\w+)", line))
    }
    raw = run(*CLANG, "-g", *FRONT_END, "-emit-llvm", "-c", source, "-o", "-")
    module = run("opt", "-passes=sroa", stdin=raw)
    verdicts: set[tuple[int, str]] = set()
    for passes in FORMS:
        found = find_verdicts(module, passes, source)
        if expected and found != expected:
            sys.exit(f"after {passes}, expected {expected - found}, but got {found - expected}")
        verdicts |= found
    # As mem-cc meets them: rotated, and with wide counters.
    rotated = run("opt", "-passes=simplifycfg,early-cse,loop(loop-rotate,indvars)", stdin=module)
    verdicts |= find_verdicts(rotated, [], source)

    run(*CLANG, "-DREVERSIBLE", source, "-o", work / "reversible")
    forwards = run(work / "reversible", "0")
    for line, verdict in sorted(verdicts):
        same = run(work / "reversible", str(line)) == forwards
        if verdict != "dependent" and not same:
            sys.exit(f"the loop on line {line} is called {verdict}, but its order matters")
        if (line, "dependent") in expected and same:
            sys.exit(f"the order of the loop on line {line} does not matter")
    print(sum(verdict == "independent" for _, verdict in verdicts), "loops are independent")

    # The marks must hold through LLVM's own passes, too.
    marked = run("mem-opt", OPTIMIZE, "--emit-llvm", stdin=module)
    (work / "marked.ll").write_bytes(marked)
    run(*CLANG, "-O2", "-mllvm", "-force-vector-width=4", work / "marked.ll", "-o", work / "marked")
    if b"llvm.loop.parallel_accesses" not in marked or run(work / "marked", "0") != forwards:
        sys.exit("no loop is marked, or the marks change the output")


if __name__ == "__main__":
    main()
