"""Measures what C++ in the shapes of generated code costs mem-c++ to compile, beside clang++.

Each shape is the body of an exported function, where no container is lifted, and then of `main`.

Usage: run.py BUILD [N...]
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness.data_shapes import rows
from harness.programs import use_tools_of
from harness.timing import Command, Timer, print_heading, print_row

PRELUDE = """#include <string>
#include <unordered_map>
#include <vector>
using Map = std::unordered_map<long, long>;
long input(long);
void define(const std::string &, const std::string &, int);
static void add(Map &m, long n) { while (n--) m[n * n] += n; }
"""
HEADS = ["int f(int n, char **)", "int main(int n, char **)"]


def containers(count: int) -> tuple[str, str]:
    def declare(i: int) -> str:
        if i % 2:
            return f"Map v{i}; for (long x : v{i - 1}) v{i}[x] += input(x);"
        return f"std::vector<long> v{i}; for (long i = 0; i < n; ++i) v{i}.push_back(input(i));"

    return "", rows(count, declare) + "return 0" + rows(count, lambda i: f"+ v{i}[n / 2]") + ";"


def inserts(count: int) -> tuple[str, str]:
    steps = rows(count, lambda i: f"m[{i * 7}] = input({i}); v.push_back({i});")
    return "", f"Map m; std::vector<long> v;\n{steps} return m[n] + v[n];"


def initializer_lists(count: int) -> tuple[str, str]:
    pairs = rows(count, lambda i: f"{{{i * 7}, {i}}},")
    lists = f"Map m = {{{pairs}}}; std::vector<std::vector<int>> v = {{{pairs}}};"
    return "", f"{lists} return m[n] + v[n][n % 2];"


def functions(count: int) -> tuple[str, str]:
    each = rows(count, lambda i: f"long f{i}(long n) {{ Map m; add(m, n + {i}); return m[{i}]; }}")
    return each, "return 0" + rows(count, lambda i: f"+ f{i}(n)") + ";"


def strings(count: int) -> tuple[str, str]:
    calls = rows(count, lambda i: f'define("option_{i}", "What the option {i} is for", {i});')
    return "", f"{calls} return 0;"


# Each gives the functions of a file, and the body of its last.
SHAPES: list[Callable[[int], tuple[str, str]]] = [
    containers,
    inserts,
    initializer_lists,
    functions,
    strings,
]


def measure(text: str, source: Path, timer: Timer) -> str:
    source.write_text(text)
    arguments: Command = ["-O2", "-w", "-c", source, "-o", source.with_suffix(".o")]
    clang, ours = timer.compare([["/usr/bin/env", n, *arguments] for n in ("clang++", "mem-c++")])
    return f"{ours.seconds / clang.seconds:.1f}"


def main() -> None:
    use_tools_of(Path(sys.argv[1]).resolve())
    sizes = [int(size) for size in sys.argv[2:]] or [20, 150]
    print_heading("Shape", *(f"{n}{where}" for where in ("", " in `main`") for n in sizes))
    with tempfile.TemporaryDirectory() as folder:
        timer, source = Timer(Path(folder), rounds=2), Path(folder) / "x.cpp"
        for shape in SHAPES:
            texts = [
                f"{PRELUDE}{before}\n{head} {{\n{body}\n}}\n"
                for head in HEADS
                for before, body in map(shape, sizes)
            ]
            print_row(f"`{shape.__name__}`", *(measure(text, source, timer) for text in texts))


if __name__ == "__main__":
    main()
