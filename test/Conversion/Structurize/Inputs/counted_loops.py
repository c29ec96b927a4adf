"""Runs every shape of 8-bit counted loop through scf, against what its rounds should be.

Usage: counted_loops.py FOLDER
"""

import itertools
import operator
import sys
from dataclasses import dataclass
from pathlib import Path

from harness.pipelines import DESTRUCTURIZE, PLAIN, STOCK, STRUCTURIZE
from harness.programs import run

EDGES = [0, 1, 7, 125, 126, 127, 128, 129, 253, 254, 255]
COMPARE = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
# An observed loop calls a function that leaves it in this round.
LAST_ROUND = 3


def signed(value: int) -> int:
    return value - 256 if value > 127 else value


@dataclass(frozen=True)
class Loop:
    step: int
    predicate: str
    flag: str
    tests_last: bool
    observed: bool
    # Where these are set, the loop has a constant in place of its argument.
    first: int | None
    limit: int | None

    def text(self, name: str) -> str:
        first = "%first" if self.first is None else signed(self.first)
        limit = "%limit" if self.limit is None else signed(self.limit)
        falls_by_sub = self.step < 0 and self.flag == "nuw"
        advance = f"sub nuw i8 %i, {-self.step}" if falls_by_sub else None
        body = f"""
          %wide = zext i8 %i to i32
          %scaled = mul i32 %hash, 31
          %mixed = add i32 %scaled, %wide
          {"call void @observe(i32 %mixed)" if self.observed else ""}
          %next = {advance or f"add {self.flag} i8 %i, {self.step}"}"""
        latch, last = ("head", "%mixed") if self.tests_last else ("body", "%hash")
        counter = "%next" if self.tests_last else "%i"
        test = f"%go = icmp {self.predicate} i8 {counter}, {limit}"
        if self.tests_last:
            rest = f"{body}\n{test}\nbr i1 %go, label %head, label %done"
        else:
            rest = f"{test}\nbr i1 %go, label %body, label %done\nbody:{body}\nbr label %head"
        return f"""define i32 @{name}(i8 %first, i8 %limit) {{
          entry: br label %head
          head:
          %i = phi i8 [{first}, %entry], [%next, %{latch}]
          %hash = phi i32 [1, %entry], [%mixed, %{latch}]
          {rest}
          done:
          %end = zext i8 {counter} to i32
          %result = xor i32 {last}, %end
          ret i32 %result
        }}\n"""

    def goes_on(self, counter: int, limit: int) -> bool:
        if self.predicate == "ne":
            return counter != limit
        view = signed if self.predicate[0] == "s" else int
        return bool(COMPARE[self.predicate[1:]](view(counter), view(limit)))

    def result(self, counter: int, limit: int) -> int | None:
        """None if the loop is undefined or endless."""
        mixed = 1
        for done in range(257):
            if (done or not self.tests_last) and not self.goes_on(counter, limit):
                return mixed ^ counter
            mixed = (mixed * 31 + counter) % 2**32
            if self.observed and done + 1 == LAST_ROUND:
                return mixed
            if self.flag == "nsw" and not -128 <= signed(counter) + self.step <= 127:
                return None
            if self.flag == "nuw" and not 0 <= counter + self.step <= 255:
                return None
            counter = (counter + self.step) % 256
        return None


def all_loops() -> list[Loop]:
    bounds = [(None, None), (0, None), (127, None), (None, 0), (None, 126), (None, 255), (1, 129)]
    return [
        Loop(step, predicate, flag, tests_last, observed, *bound)
        for step in (1, 3, -1, -3)
        for predicate in ("slt sle ult ule ne" if step > 0 else "sgt sge ugt uge ne").split()
        for flag in ("", "nsw", "nuw")
        for tests_last, observed in itertools.product((False, True), repeat=2)
        for bound in bounds
    ]


DRIVER = f"""
#include <setjmp.h>
#include <stdio.h>
extern unsigned (*loops[])(char, char);
static jmp_buf out;
static unsigned rounds, result, number, first, limit;
void observe(unsigned hash) {{ result = hash; if (++rounds == {LAST_ROUND}) longjmp(out, 1); }}
int main(void) {{
  while (scanf("%u %u %u", &number, &first, &limit) == 3) {{
    rounds = 0;
    if (!setjmp(out)) result = loops[number](first, limit);
    printf("%u\\n", result);
  }}
}}
"""


def main() -> None:
    work = Path(sys.argv[1])
    work.mkdir(parents=True, exist_ok=True)
    loops = all_loops()
    module = "".join(loop.text(f"f{number}") for number, loop in enumerate(loops))
    table = ", ".join(f"ptr @f{number}" for number in range(len(loops)))
    module += f"declare void @observe(i32)\n@loops = global [{len(loops)} x ptr] [{table}]\n"
    structured = run("mem-opt", STRUCTURIZE, stdin=module.encode())
    print(structured.count(b"scf.for "), "of", len(loops), "loops are counted")
    run("mem-opt", *STOCK, DESTRUCTURIZE, "--emit-llvm", "-o", work / "back.bc", stdin=structured)
    (work / "driver.c").write_text(DRIVER)
    run("clang", "-w", *PLAIN, work / "driver.c", work / "back.bc", "-o", work / "loops")

    cases = [
        (number, first, limit, result)
        for number, loop in enumerate(loops)
        for first in (EDGES if loop.first is None else [loop.first])
        for limit in (EDGES if loop.limit is None else [loop.limit])
        if (result := loop.result(first, limit)) is not None
    ]
    asked = "\n".join(f"{number} {first} {limit}" for number, first, limit, _ in cases)
    answers = run("timeout", "60", work / "loops", stdin=asked.encode()).split()
    for (number, first, limit, result), answer in zip(cases, answers, strict=True):
        if int(answer) != result:
            sys.exit(f"{loops[number]} is wrong from {first} to {limit}")


if __name__ == "__main__":
    main()
