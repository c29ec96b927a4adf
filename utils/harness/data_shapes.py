"""Prints a C file that is nearly all data.

Usage: data_shapes.py SHAPE N
"""

import sys
from collections.abc import Callable


def rows(count: int, row: Callable[[int], str]) -> str:
    return "\n".join(map(row, range(count)))


def zero_arena(n: int) -> str:
    return f"""static struct {{ long used; char bytes[{n}]; }} arena;
void *take(long size) {{ return arena.bytes + (arena.used += size); }}"""


def zero_pool(n: int) -> str:
    return (
        f"static struct {{ int key, next; }} pool[{n}];\nint f(int i) {{ return pool[i].key++; }}"
    )


def zero_tail(n: int) -> str:
    return f"int memo[{n}] = {{1, 1}};\nint f(int i) {{ return memo[i]++; }}"


def zero_pointers(n: int) -> str:
    return f"static void *buckets[{n}];\nvoid **f(int i) {{ return &buckets[i]; }}"


def string_table(n: int) -> str:
    table = rows(n, lambda i: f'"name{i}",')
    return f"const char *const names[] = {{{table}}};\nint at(int i) {{ return names[i][0]; }}"


def record_table(n: int) -> str:
    table = rows(n, lambda i: f'{{"name{i}", {i}, {i}.5, &rows[{(i * 7 + 1) % n}]}},')
    return f"""struct row {{ const char *name; int code; double weight; const struct row *next; }};
const struct row rows[{n}] = {{{table}}};
int at(int i) {{ return rows[i].next->name[0] + rows[3].code; }}"""


def many_tables(n: int) -> str:
    """N strings in tables of 100, each of which one function reads."""

    def table(number: int) -> str:
        strings = rows(100, lambda i: f'"name{number}.{i}",')
        return f"""static const char *const t{number}[] = {{{strings}}};
const char *f{number}(int i) {{ return t{number}[i]; }}"""

    return rows(n // 100, table)


ZEROS = [zero_arena, zero_pool, zero_tail, zero_pointers]
TABLES = [string_table, record_table, many_tables]

if __name__ == "__main__":
    SHAPES = {shape.__name__: shape for shape in ZEROS + TABLES}
    print(SHAPES[sys.argv[1]](int(sys.argv[2])))
