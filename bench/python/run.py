"""Times the Python package: its import, a first call, and the third notebook's algorithm.

Usage: run.py BUILD
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

NOTEBOOK = Path(__file__).resolve().parents[2] / "python/notebooks/03-pagerank-on-coll.ipynb"
RUNS = 5

FROM_C = """
module = memopt.Module.from_c("int f(int v) { return v + 1; }")
assert module.run("mem-optimize").jit().f(41) == 42
"""
FROM_BUILDER = """
from memopt import coll

@coll.function
def tally(values: list[int]) -> dict[int, int]:
    counts = coll.new(dict[int, int])
    with coll.for_(values) as value:
        counts[value] = counts.get(value, 0) + 1
    return counts

assert coll.build(tally).run("coll-optimize").jit().tally([7, 7]) == {7: 2}
"""


def run_script(build: Path, script: str) -> list[str]:
    """Runs it in a new interpreter, and returns the lines that it prints."""
    # An installed package has its bytecode, so let this one keep its own.
    environment = {**os.environ, "PYTHONPATH": str(build / "python")}
    environment["PYTHONPYCACHEPREFIX"] = str(build / "bench/python")
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [str(build / "venv/bin/python"), "-c", script]
    return subprocess.check_output(command, env=environment, text=True).splitlines()


def time_first(build: Path, what: str, setup: str, code: str, limit: float) -> None:
    script = f"import time\n{setup}\nstart = time.perf_counter()\n{code}\n"
    script += "print(time.perf_counter() - start)"
    taken = median(float(run_script(build, script)[-1]) for _ in range(RUNS))
    print(f"{what:<32}{taken:6.3f} s (goal: under {limit} s{'' if taken < limit else '; MISSED'})")


def time_notebook(build: Path) -> None:
    cells = json.loads(NOTEBOOK.read_text())["cells"]
    tagged = [cell for cell in cells if "benchmark" in cell["metadata"].get("tags", [])]
    script = "\n".join("".join(cell["source"]) for cell in tagged)
    script += "\nprint(seconds['Python dicts'] / seconds['coll, optimized'])"
    *table, last = run_script(build, script)
    ratio = float(last)
    print("\nPageRank, with conversion of arguments and results", *table, sep="\n")
    print(
        f"speed-up over dicts: {ratio:.1f} (goal: at least 20{'' if ratio >= 20 else '; MISSED'})"
    )


def main() -> None:
    build = Path(sys.argv[1]).absolute()
    print(f"In a new process, the median of {RUNS}")
    time_first(build, "import memopt", "", "import memopt", 0.3)
    time_first(build, "from C source to a call", "import memopt", FROM_C, 1)
    time_first(build, "from the builder to a call", "import memopt", FROM_BUILDER, 1)
    time_notebook(build)


if __name__ == "__main__":
    main()
