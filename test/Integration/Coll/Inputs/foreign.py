"""Runs programs on another target under qemu, and here. Usage: foreign.py FOLDER TRIPLE"""

import re
import subprocess
import sys
from pathlib import Path

import whole
from implementations import read_table
from toolchain import run

INPUTS = Path(__file__).parent
PRINT = 'int printf(const char *, ...); void print(long n) { printf("%ld\\n", n); }'
FAULT = """func.func @main() -> i32 {
  %empty = coll.new : !coll.seq<i32>
  %rest, %top = coll.heap.pop %empty : !coll.seq<i32>
  return %top : i32
}"""


def get_programs() -> list[str]:
    programs = [each.read_text() for each in sorted(INPUTS.parents[3].glob("examples/coll/*.mlir"))]
    for row in read_table():
        shape, parts = ("seq", "i64") if row.shapes == "Seq" else ("assoc", "i64, none")
        test = (INPUTS / f"conformance-{shape}.mlir").read_text()
        programs.append(f"!subject = !coll.{shape}<{parts}, {row.name}>\n{test}")
    keyed = [of for of in whole.ASSOCS if of.parts[0] == whole.STRING]
    programs.append(whole.write_module([whole.AssocProgram(1, of) for of in keyed]))
    return programs


def build(text: str, folder: Path, triple: str = "") -> list[str | Path]:
    """Returns the command that runs the program."""
    module = run("mem-opt", "--mlir-print-debuginfo", "--mlir-print-local-scope", stdin=text)
    module = module.replace("module {", f'module attributes {{llvm.target_triple = "{triple}"}} {{')
    lowered, program = folder / "program.ll", folder / "program"
    run("mem-opt", "--coll-lower=remarks=false", "--emit-llvm", "-o", lowered, stdin=module)
    assert re.search(f'target triple = "{triple}', lowered.read_text())
    flags = [f"--target={triple}", "-fuse-ld=lld", "-static"] if triple else []
    run("clang", *flags, "-w", lowered, "-xc", "-", "-o", program, stdin=PRINT)
    return [f"qemu-{triple.split('-')[0]}", program] if triple else [program]


def main() -> None:
    folder, triple = Path(sys.argv[1]), sys.argv[2]
    folder.mkdir(parents=True, exist_ok=True)
    programs = get_programs()
    for text in programs:
        if run(*build(text, folder)) != run(*build(text, folder, triple)):
            sys.exit(f"this prints something else on {triple}:\n{text[:500]}")
    done = subprocess.run(build(FAULT, folder, triple), capture_output=True, text=True, check=False)
    assert ":3:17: error: position is out of range" in done.stderr, done.stderr
    print(len(programs), "programs print the same, and a fault names its place")


if __name__ == "__main__":
    main()
