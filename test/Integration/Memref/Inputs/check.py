"""Optimizes and runs each program of a folder, and holds it to the lines at its head.

EXPECT gives its result, IDEAL the most memory ops that may be left, and PARALLEL the number of
loops that --mem-parallelize must find. Usage: check.py FOLDER
"""

import re
import sys
from pathlib import Path

from count import count, count_parallel_loops, parse

from harness.memref_programs import LOWERING, get_library, pipe, reverse_parallel_loops

files = sorted(Path(sys.argv[1]).glob("*.mlir"))
runner = [
    "mlir-runner",
    "--entry-point-result=i32",
    f"--shared-libs={get_library('mlir_c_runner_utils')}",
]
for file in files:
    text = file.read_text()
    head = dict(re.findall(r"^// ([A-Z]+): *(.*)", text, re.MULTILINE))
    flag = "--mem-parallelize" if "PARALLEL" in head else "--mem-optimize"
    optimized = pipe(text, "mem-opt", flag, "--mlir-print-local-scope")
    result = pipe(pipe(reverse_parallel_loops(optimized), "mlir-opt", *LOWERING), *runner).strip()
    assert result == head["EXPECT"], f"{file} returns {result}"
    ops = parse(optimized)
    for kind, limit in re.findall(r"(\w+)=(\d+)", head.get("IDEAL", "")):
        assert count(ops)[kind] <= int(limit), f"{file} has {count(ops)}"
    if "PARALLEL" in head:
        assert count_parallel_loops(ops) == int(head["PARALLEL"]), (
            f"{file} has other parallel loops"
        )
    encoded = pipe(text, "mem-opt", "--convert-to-mem")
    assert "mem.entry" in encoded, f"{file} is not encoded"
    decoded = pipe(encoded, "mem-opt", "--convert-from-mem")
    assert decoded == pipe(text, "mem-opt"), f"{file} does not come back as it was"
print(f"{len(files)} programs")
