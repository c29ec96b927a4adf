"""Checks that a real program does its job as before after --mem-optimize, with fewer loads.

It must also do so after a trip through the structured form, which must not be much larger,
and without a miss under --mem-instrument.

Usage: check_program.py BUILD FOLDER NAME LEAST_PERCENT_OF_LOADS_REMOVED
"""

import re
import subprocess
import sys
from pathlib import Path

from harness.pipelines import DECODE, ENCODE, INSTRUMENT, OPTIMIZE, PLAIN, STRUCTURIZE, THROUGH_SCF
from harness.programs import PROGRAMS, count_loads, in_parallel, run

BRANCH = rb"^ +(?:llvm|mem|cf)\.(?:br|cond_br|switch|indirectbr|invoke_br) "


def count_ops(module: Path, *passes: str) -> int:
    command = ["mem-opt", str(module), *passes, "--print-op-stats=json", "-o", "/dev/null"]
    printed = subprocess.run(command, capture_output=True, check=True).stderr
    return sum(map(int, re.findall(rb'^ +"\S+" : (\d+)', printed, re.MULTILINE)))


def check_structured_form(name: str, module: Path) -> None:
    growth = count_ops(module, ENCODE, STRUCTURIZE) / count_ops(module, ENCODE)
    print(f"structurizing multiplies the number of ops by {growth:.2f}")
    if growth > 1.5:
        sys.exit("that is too much")
    if name == "bzip2":
        assert re.search(BRANCH, run("mem-opt", module, ENCODE), re.MULTILINE)
        if re.search(BRANCH, run("mem-opt", module, ENCODE, STRUCTURIZE), re.MULTILINE):
            sys.exit("a branch is left")


def main() -> None:
    build, work = Path(sys.argv[1]), Path(sys.argv[2])
    program = PROGRAMS[sys.argv[3]]
    files, whole = program.front_end_ir(build)
    work.mkdir(parents=True, exist_ok=True)

    def output_of(name: str, modules: list[Path]) -> bytes:
        link = ["-fuse-ld=lld", "-lm", "-ldl", "-pthread", "-o", str(work / name)]
        run(program.compiler, *PLAIN, "-w", *modules, *link)
        return program.job(program.source(build), work / name)

    def transform(module: Path, name: str, *passes: str) -> Path:
        output = work / f"{module.stem}.{name}.bc"
        run("mem-opt", module, *passes, "--emit-llvm", "-o", output)
        return output

    if run("mem-opt", whole, ENCODE, DECODE, "--emit-llvm") != run("mem-opt", whole, "--emit-llvm"):
        sys.exit("the two conversions changed the module")

    # The encoded form must also survive being stored as text.
    encoded = run("mem-opt", whole, ENCODE)
    if run("mem-opt", stdin=encoded) != encoded:
        sys.exit("the encoded module changed when it was read back")

    as_whole = f"{OPTIMIZE}=whole-program=true"
    optimized = transform(whole, "parallel", as_whole)
    serial = transform(whole, "serial", as_whole, "--mlir-disable-threading")
    if run("llvm-dis", stdin=optimized.read_bytes()) != run("llvm-dis", stdin=serial.read_bytes()):
        sys.exit("the result depends on the number of threads")

    expected = output_of("reference", [whole])
    apart = in_parallel(lambda file: transform(file, "apart", OPTIMIZE), files)
    structured = transform(whole, "structured", *THROUGH_SCF)
    variants = {
        "whole": [optimized],
        "apart": apart,
        "structured": [structured],
        "instrumented": [transform(whole, "instrumented", f"{INSTRUMENT}=whole-program=true")],
    }
    if sys.argv[3] == "lua":
        checked = in_parallel(lambda file: transform(file, "checked", INSTRUMENT), files[::2])
        variants["half-instrumented"] = checked + files[1::2]
    for name, modules in variants.items():
        if not expected or output_of(name, modules) != expected:
            sys.exit(f"{name}: the program's output changed")

    check_structured_form(sys.argv[3], whole)

    removed = 100 - 100 * count_loads(optimized) / count_loads(whole)
    if removed < float(sys.argv[4]):
        sys.exit(f"only {removed:.1f}% of the loads were removed")


if __name__ == "__main__":
    main()
