"""Prints a C program of random loop nests over one array, whose indices may wrap.

Usage: random_loops.py SEED FUNCTIONS
"""

import random
import sys

# Each form gives an index within 2000 of the array's middle, for counters below 10.
SIGNED = ["{i}", "{i} * {c} + {j}", "{i} * n + {j}", "{j} * n + {i}", "{c} * {i}", "n - {i}"]
SIGNED += ["{i} + n", "({i} * m + {j}) * n", "{i} / 2", "{i} + {j}", "{i} * m", "{i} * {i}", "m"]
WRAPPING = ["(signed char)({i} * 64)", "(unsigned char)({i} * 32 + {j})", "{i} & 3", "{i} >> 1"]
WRAPPING += ["(int)(((unsigned){i} << 30) * 2 / 0x40000000)", "(long)((size_t){i} << 62) >> 60"]


def make_function(rng: random.Random, name: str) -> str:
    kind = rng.choice(["int", "int", "int", "long", "unsigned", "size_t", "short"])
    counters = "ij"[: rng.randint(1, 2)]

    def index() -> str:
        i, j = rng.sample(counters, 2) if len(counters) == 2 else ("i", "0")
        form = rng.choice(SIGNED if rng.random() < 0.8 else WRAPPING)
        return f"({form.format(i=i, j=j, c=rng.randint(2, 10))})"

    usual = index()

    def cell() -> str:
        near = usual if rng.random() < 0.9 else index()
        return f"a[2000 + {near} + {rng.choice(['0', '0', '0', '0', '1', '-1', 'n', '9'])}]"

    def statement() -> str:
        guard = rng.choice(["", "", "", f"if ({counters[-1]} < {counters[0]}) ", "if (i > 2) "])
        return guard + rng.choice(
            [
                f"{cell()} = i * 10 + {counters[-1]};",
                f"{cell()} = {cell()} / 2 + i;",
                f"{cell()} {rng.choice('+^')}= i + 1;",
                f"sum {rng.choice('+^')}= {cell()};",
                f"memset(&{cell()}, i & 1, {rng.choice(['4', '5', '4 * n'])});",
            ]
        )

    heads = [f"FOR({kind}, i, {rng.choice('001')}, {rng.choice(['n', 'n', '9', 'm'])})"]
    if len(counters) == 2:
        first, limit = rng.choice([("0", "n"), ("0", "i"), ("i + 1", "n"), ("0", "m"), ("0", "3")])
        heads.append(f"FOR({kind}, j, {first}, {limit})")
    body = " ".join(statement() for _ in range(rng.choice([1, 1, 2])))
    nest = "\n".join(heads)
    signature = f"int {name}(int *a, {kind} n, {kind} m)"
    return f"{signature} {{ int sum = 0;\n{nest} {{\n{body} }}\nreturn sum; }}"


def main() -> None:
    rng = random.Random(int(sys.argv[1]))
    names = [f"f{number}" for number in range(int(sys.argv[2]))]
    print('#include "loops.h"\n#include <string.h>\nint cells[4000];')
    print(*(make_function(rng, name) for name in names), sep="\n")
    print("int main(int argc, char **argv) { choose_loop(argv);")
    for name in names:
        for n, m in (9, 4), (5, 9):
            print(f'SCRAMBLE(cells), printf("%d ", {name}(cells, {n}, {m})), SHOW(cells);')
    print("}")


if __name__ == "__main__":
    main()
