"""Counts the instructions of programs at two sizes. Usage: costs.py FOLDER"""

import re
import subprocess
import sys
from pathlib import Path

from toolchain import run

CLIFFS = Path(__file__).parents[4] / "bench/cliffs/cliffs.cpp"
SIZE, MOST_GROWTH = 20_000, 16

# Each step makes `%t` of `%s`, for each `%i` below the size. Before the first, `%s` is full.
KEEP_TEN = """%small = arith.cmpi ult, %i, %ten : i64
    %t = scf.if %small -> !c { scf.yield %s : !c } else {
      %less = coll.remove %s[%i] : !c
      scf.yield %less : !c
    }"""
ASSOC_STEPS = {
    "drain": [
        """%at = coll.cursor.first %s : !c
        %t = coll.remove %s[at %at] : !c"""
    ],
    "drainBackwards": [
        """%at = coll.cursor.last %s : !c
        %t = coll.remove %s[at %at] : !c"""
    ],
    "walk": [
        KEEP_TEN,
        """%keys = coll.keys %s : !c
        func.call @use(%keys) : (!coll.seq<i64>) -> ()
        %t = coll.remove %s[%size] : !c""",
    ],
    "clear": [
        """%empty = coll.clear %s : !c
        %t = coll.insert %empty[%i] : !c"""
    ],
    "combine": [
        """%none = coll.new : !c
        %one = coll.insert %none[%ten] : !c
        %less = coll.subtract %s, %one : !c
        %t = coll.insert_range %less, %one : !c"""
    ],
}
SEQ_STEPS = {
    "queue": [
        """%less = coll.remove %s[%first] : !c
        %t = coll.insert %less[end], %i : !c"""
    ],
    "bothEnds": [
        """%more = coll.insert %s[%first], %i : !c
        %t = coll.insert %more[end], %i : !c"""
    ],
    "heap": [
        """%less, %top = coll.heap.pop %s : !c
        %next = arith.addi %top, %size : i64
        %t = coll.heap.push %less, %next : !c"""
    ],
}
DRIVER = """#include <cstdlib>
#include <dlfcn.h>
extern "C" void use() {}
int main(int, char **argv) {
  reinterpret_cast<long (*)(long)>(dlsym(RTLD_DEFAULT, argv[1]))(atol(argv[2]));
}"""


def write_function(name: str, of: str, steps: list[str]) -> str:
    fill = f"%t = coll.insert %s[{'end], %i' if 'seq' in of else '%i]'} : !c"
    text = f"""func.func @{name}(%size: i64) -> i1 {{
      %first = arith.constant 0 : index
      %zero = arith.constant 0 : i64
      %step = arith.constant 1 : i64
      %ten = arith.constant 10 : i64
      %s0 = coll.new : !c\n"""
    for n, step in enumerate([fill, *steps]):
        text += f"""%s{n + 1} = scf.for %i = %zero to %size step %step
            iter_args(%s = %s{n}) -> !c : i64 {{ {step}\nscf.yield %t : !c }}\n"""
    text += f"%any = coll.has %s{len(steps) + 1}[at %ten] : !c\nreturn %any : i1\n}}\n"
    return text.replace("!c\n", f"{of}\n").replace("!c ", f"{of} ")


def count(folder: Path, *command: str | Path) -> int:
    options = ["--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={folder}/counts"]
    done = subprocess.run(
        ["valgrind", *options, *command], capture_output=True, text=True, check=True
    )
    return int(re.findall(r"I +refs: +([\d,]+)", done.stderr)[0].replace(",", ""))


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    functions = {
        f"{name}_{kind}": (f"!coll.assoc<i64, none{', ' * bool(kind)}{kind}>", steps)
        for name, steps in ASSOC_STEPS.items()
        for kind in ("", "hash", "ordered", "bitset", "adaptive")
    }
    functions |= {name: ("!coll.seq<i64>", steps) for name, steps in SEQ_STEPS.items()}
    text = "func.func private @use(!coll.seq<i64> {coll.borrowed})\n"
    text += "".join(write_function(name, *rest) for name, rest in functions.items())
    lowered, ops, cliffs = folder / "ops.ll", folder / "ops", folder / "cliffs"
    run("mem-opt", "--coll-optimize", "--coll-lower", "--emit-llvm", "-o", lowered, stdin=text)
    run("clang++", "-O1", "-w", "-rdynamic", lowered, "-xc++", "-", "-o", ops, stdin=DRIVER)
    run("mem-c++", "-std=c++20", "-O2", "-fcoll-require-lift", CLIFFS, "-o", cliffs)
    commands = [(ops, name) for name in functions]
    commands += [(cliffs, name) for name in re.findall(r"CLIFF\((\w+), \d", CLIFFS.read_text())]
    idle = count(folder, cliffs, "none", "0")
    for program, name in commands:
        small, large = (count(folder, program, name, str(n)) for n in (SIZE, 10 * SIZE))
        if large - idle > MOST_GROWTH * max(small - idle, SIZE):
            sys.exit(f"{name} takes {small} instructions, and {large} at ten times the size")
    print(len(commands), "programs keep their costs")


if __name__ == "__main__":
    main()
