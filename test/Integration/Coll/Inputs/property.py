"""Runs random programs on the implementations, and compares them with the model.

Usage: property.py FOLDER CHECK FIRST_SEED COUNT, where CHECK is one of those in main().
"""

import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import toolchain
from generator import Generator, generate
from implementations import Implementation, read_table
from layouts import LayoutGenerator
from model import F64, NONE, Type

PRELUDE = """
func.func private @show(i64)
func.func private @throwIfZero(i64)
func.func private @noteCopy(index)
"""
DRIVER = """
extern "C" int printf(const char *, ...);
static long copies;
extern "C" void show(unsigned long number) { printf(" %lu", number); }
extern "C" void throwIfZero(long number) { if (!number) throw 0; }
extern "C" void noteCopy(long size) { copies += size != 0; }
#define RUN(p) { \\
  void *p##_start() asm(#p "_start"), p##_run(void *) asm(#p "_run"), \\
      p##_finish(void *) asm(#p "_finish"); \\
  copies = 0; \\
  void *object = p##_start(); \\
  try { p##_run(object); } catch (int) {} \\
  p##_finish(object); \\
  printf(" %ld\\n", copies); }
"""
OPTIONS = "remarks=false"
FORCED = [
    "--coll-split-fields=force",
    "--coll-elide-fields=force",
    "--coll-enumerate=force",
    "--coll-optimize",
]


def preferring(row: Implementation) -> Callable[[Type], str]:
    """Uses `row` for every type that it can hold."""

    def choose(of: Type) -> str:
        shapes = ["Seq"] if not of.is_assoc else ["SetOrMap"] + ["Set"] * (of.element == NONE)
        is_word = not of.key.parts and of.key != F64
        return row.name if row.shapes in shapes and (is_word or row.keys == "AnyKey") else ""

    return choose


def module(programs: list[Generator], choose: Callable[[Type], str] = lambda _: "") -> str:
    return PRELUDE + "".join(program.text(choose) for program in programs)


def check(programs: list[Generator], stem: Path, text: str, *flags: str) -> list[int]:
    """Exits unless all programs print what the model does. Returns their counts of copies."""
    source, driver = stem.with_suffix(".mlir"), stem.with_suffix(".cpp")
    source.write_text(text)
    calls = "".join(f"RUN({program.name})\n" for program in programs)
    driver.write_text(f"{DRIVER}int main() {{\n{calls}}}\n")
    passes = [flag for flag in flags if flag.startswith("--")]
    others = [flag for flag in flags if flag not in passes]
    output = toolchain.run(toolchain.build(source, stem, passes, driver, "-w", *others))
    copies = []
    for program, line in zip(programs, output.splitlines(), strict=True):
        *printed, count = map(int, line.split())
        if printed != program.output:
            sys.exit(f"{program.name} of {source} prints\n{printed}, but not\n{program.output}")
        copies.append(count)
    return copies


def count_copies(programs: list[Generator], stem: Path, *passes: str) -> list[int]:
    """Counts the copies of non-empty values that each program makes when it runs."""

    def note(copy: re.Match[str]) -> str:
        size = f"%size{copy.start()}"
        is_collection = copy[2].startswith(("!coll.seq", "!coll.assoc"))
        measure = f"coll.size {copy[1]} : {copy[2]}" if is_collection else "index.constant 1"
        return f"{copy[0]}\n{size} = {measure}\nfunc.call @noteCopy({size}) : (index) -> ()"

    owning = f"--coll-assign-ownership={OPTIONS}"
    text = toolchain.run("mem-opt", *passes, owning, stdin=module(programs))
    text = re.sub(r"(%\w+) = coll\.copy %[\w#]+ : (.*)", note, text)
    # The notes change no owner, so the module may go without its fingerprint.
    text = re.sub(r"coll\.ownership = \S+ : i64", "coll.ownership", text)
    return check(programs, stem, text, "--coll-lower")


def count_rewrites(text: str) -> None:
    """Prints how often each pass fires, so that a test can tell that it does."""
    command = ["mem-opt", *FORCED, "--remarks-filter-passed=coll-.*", "-o", os.devnull]
    remarks = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stderr
    for name, count in sorted(Counter(re.findall(r"Category:([\w-]+)", remarks)).items()):
        print(name, "fired", count, "times")


def main() -> None:
    folder, name = Path(sys.argv[1]), sys.argv[2]
    folder.mkdir(parents=True, exist_ok=True)
    kind = LayoutGenerator if name == "layouts" else Generator
    programs = generate(int(sys.argv[3]), int(sys.argv[4]), kind)
    lower = f"--coll-lower={OPTIONS}"
    if name == "implementations":
        for row in read_table():
            check(programs, folder / row.name, module(programs, preferring(row)), lower)
    elif name == "optimized":
        passes = ["--sccp", "--inline", "--sccp", "--canonicalize", "--cse"]
        check(programs, folder / "passes", module(programs), *passes, f"{lower} portable=true")
        check(programs, folder / "O2", module(programs), f"{lower} checks=false", "-O2")
    elif name in ("all-passes", "layouts"):
        check(programs, folder / "chosen", module(programs), "--coll-optimize", lower)
        check(programs, folder / "forced", module(programs), *FORCED, lower)
        count_rewrites(module(programs))
    elif name == "copies":
        before = count_copies(programs, folder / "plain")
        assert sum(before) > 0
        for passes in (["--cse"], ["--canonicalize"], ["--cse", "--canonicalize", "--cse"]):
            after = count_copies(programs, folder / "simplified", *passes)
            for program, old, new in zip(programs, before, after, strict=True):
                if new > old:
                    sys.exit(f"{' '.join(passes)}: {program.name} makes {new} copies, not {old}")
    else:
        sys.exit(f"unknown check '{name}'")
    outputs = sum(len(program.output) for program in programs)
    print(f"{len(programs)} programs and {outputs} outputs agree with the model")


if __name__ == "__main__":
    main()
