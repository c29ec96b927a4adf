"""Prints a C program whose functions have random control flow, much of it irreducible.

Usage: random_gotos.py SEED FUNCTIONS
"""

import random
import sys

PRELUDE = """
#include <setjmp.h>
#include <stdio.h>
static unsigned g, h[4];
static jmp_buf out;
static _Noreturn void leave(unsigned v) { g += v; longjmp(out, 1); }
static void bump(unsigned v) { h[v % 4] += g; }
"""


def make_function(rng: random.Random, name: str) -> str:
    labels = rng.randint(1, 7)

    def value() -> str:
        return rng.choice(["a", "b", "c", "g", "h[a % 4]", "*p", str(rng.randint(0, 9))])

    def test() -> str:
        one = f"({value()} + {value()}) % {rng.randint(2, 4)} == 0"
        return one if rng.random() < 0.7 else f"{one} {rng.choice(['&&', '||'])} {test()}"

    def block(depth: int, in_loop: bool) -> str:
        return "{" + "\n".join(statement(depth, in_loop) for _ in range(rng.randint(1, 3))) + "}"

    def statement(depth: int, in_loop: bool) -> str:
        kind = rng.randrange(14 if depth < 3 else 8)
        if kind < 4:
            target = rng.choice(["a", "b", "c", "g", "h[b % 4]", "*p"])
            return f"{target} = {value()} * 3 + {value()} + 1;"
        if kind == 4:
            return f"if (({test()}) && --fuel > 0) goto l{rng.randrange(labels)};"
        if kind == 5:
            return f"if ({test()}) {rng.choice(['return a + b', 'return c', 'leave(b)'])};"
        if kind < 8:
            return f"if ({test()}) {rng.choice(['break', 'continue']) if in_loop else 'bump(c)'};"
        inner = block(depth + 1, in_loop or 10 <= kind <= 12)
        if kind < 10:
            return f"if ({test()}) {inner} else {block(depth + 1, in_loop)}"
        if kind == 10:
            return f"for (int i = 0, n = {value()} % 4; i < n; i++) {{ a += i; {inner} }}"
        if kind == 11:
            return f"do {inner} while (({test()}) && --fuel > 0);"
        if kind == 12:
            return f"for (;;) {{ if (--fuel < 0) {rng.choice(['break', 'leave(a)'])}; {inner} }}"
        shift = rng.choice([0, 33])
        arms = "".join(
            f"case {case}ull << {shift}: {block(depth + 1, in_loop)} {rng.choice(['', 'break;'])}"
            for case in rng.sample(range(5), 3)
        )
        return f"switch ({value()} % 5ull << {shift}) {{ {arms} default: {inner} }}"

    body = "\n".join(f"l{label}: {block(0, False)}" for label in range(labels))
    start = "unsigned b = 1, c = 2; int fuel = 20;"
    return f"unsigned {name}(unsigned a, unsigned *p) {{ {start}\n{body}\nreturn a ^ b ^ c; }}"


def main() -> None:
    rng = random.Random(int(sys.argv[1]))
    names = [f"f{number}" for number in range(int(sys.argv[2]))]
    print(PRELUDE, *(make_function(rng, name) for name in names), sep="\n")
    print(f"unsigned (*all[])(unsigned, unsigned *) = {{{', '.join(names)}}};")
    print(f"""int main(void) {{
      static unsigned run, cell;
      for (run = 0; run < {len(names)} * 20; run++) {{
        if (!setjmp(out)) cell += all[run / 20](run, run % 2 ? &cell : &h[1]);
        printf("%u %u %u\\n", cell, g, h[0] + h[1] + h[2] + h[3]);
      }}
    }}""")


if __name__ == "__main__":
    main()
