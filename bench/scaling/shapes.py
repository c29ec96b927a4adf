"""C programs that grow in one direction. Each shape repeats a step that does real work on memory,
or on containers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Work:
    """What the steps of a shape do. In the text, `#` stands for the number of a step."""

    prelude: str
    parameters: str
    arguments: str
    # Runs CALLS with the arguments, and returns `sum`.
    main: str
    step: str
    # A step that has no loop, on the counter `i#`.
    small_step: str
    # A global, and a step that uses it.
    declaration: str
    global_step: str


MEMORY = Work(
    prelude="""
void *malloc(unsigned long), *calloc(unsigned long, unsigned long), free(void *);
void observe(long);
struct node { long key, count; struct node *next; };
struct table { struct node *first; long size, hits, *cells; };
""",
    parameters="struct table *t, long *out, long n",
    arguments="t, out, n",
    main="""
  struct table table = {0, 0, 0, calloc(n, 8)}, *t = &table;
  long *out = calloc(n + 8, 8);
  CALLS
  sum += table.hits + out[0];
""",
    step="""{
  struct node *added = malloc(sizeof *added);
  added->key = n + #, added->count = 0, added->next = t->first;
  t->first = added, t->size++;
  long *scratch = malloc(16);
  scratch[0] = t->size, scratch[1] = added->key;
  if (out[# % 8] > n) t->hits += scratch[0]; else if (n == #) observe(t->hits);
  for (long i = 0; i < n; i++) out[i] += t->cells[i] * scratch[1], added->count++;
  sum += t->size + scratch[0];
  if (added->next) sum += added->next->key;
  free(scratch);
}""",
    small_step="out[i#] += t->cells[i#] + t->size; t->hits++; sum += out[i#];",
    declaration="static long count#, cells#[4], *cursor# = cells#;",
    global_step="""
  count# += n; *cursor# += count#; cells#[n & 3] = out[# % 8];
  if (count# > sum) cursor# = &cells#[1];
  sum += count# + cells#[0];
""",
)

CONTAINERS = Work(
    prelude="""
#include <memopt/collections.h>
typedef struct { long total, unread; } entry;
MEMOPT_VECTOR(longs, long)
MEMOPT_MAP(table, long, entry)
""",
    parameters="table *t, longs *out, long n",
    arguments="t, out, n",
    main="""
  table map = {0}, *t = &map;
  longs vector = {0}, *out = &vector;
  CALLS
  sum += table_size(t) + longs_size(out);
  table_destroy(t), longs_destroy(out);
""",
    step="""{
  longs own = {0};
  for (long i = 0; i < n; i++) longs_push_back(&own, i * #);
  if (!table_contains(t, n + #)) longs_push_back(out, sum);
  table_get(t, n + #)->total += *longs_at(&own, 0);
  sum += longs_size(out);
  longs_destroy(&own);
}""",
    small_step="table_get(t, i#)->total += #; longs_push_back(out, i#);",
    declaration="static long count#;",
    global_step="count# += table_get(t, count#)->total++; longs_push_back(out, count#);",
)


def repeat(text: str, numbers: Iterable[int]) -> str:
    return "\n".join(text.replace("#", str(number)) for number in numbers)


def function(work: Work, name: str, body: str) -> str:
    return f"static long {name}({work.parameters}) {{ long sum = 0;\n{body}\nreturn sum; }}\n"


def call(work: Work, name: str) -> str:
    return f"sum += {name}({work.arguments});"


def program(work: Work, functions: str, calls: str) -> str:
    main = f"long sum = 0; {work.main.replace('CALLS', calls)} return sum;"
    return f"{work.prelude}{functions}\nint main(int n, char **words) {{ {main} }}\n"


def many_functions(work: Work, size: int) -> str:
    functions = repeat(function(work, "f#", work.step), range(size))
    return program(work, functions, repeat(call(work, "f#"), range(size)))


def huge_function(work: Work, size: int) -> str:
    return program(work, function(work, "f", repeat(work.step, range(size))), call(work, "f"))


def call_chain(work: Work, size: int) -> str:
    functions = function(work, "f0", "") + "".join(
        function(work, f"f{i + 1}", repeat(work.step, [i]) + call(work, f"f{i}"))
        for i in range(size)
    )
    return program(work, functions, call(work, f"f{size}"))


def wide_switch(work: Work, size: int) -> str:
    cases = repeat(f"case #: {work.step} break;", range(size))
    loop = f"for (long at = 0; at < n; at++) switch (sum + at) {{\n{cases}\n}}"
    return program(work, function(work, "f", loop), call(work, "f"))


def many_globals(work: Work, size: int) -> str:
    """Each function uses ten of them."""
    groups = range(0, size, 10)
    functions = repeat(work.declaration, range(size)) + "".join(
        function(work, f"f{i}", repeat(work.global_step, range(i, i + 10))) for i in groups
    )
    return program(work, functions, repeat(call(work, "f#"), groups))


def loop_nests(work: Work, size: int) -> str:
    """Sixty nests, with work at each level."""
    level = f"for (long i# = 0; i# < n; i#++) {{ {work.small_step}"
    nest = repeat(level, range(size)) + "}" * size
    functions = repeat(function(work, "f#", nest), range(60))
    return program(work, functions, repeat(call(work, "f#"), range(60)))


@dataclass(frozen=True)
class Shape:
    title: str
    write: Callable[[Work, int], str]
    # The smaller of the two sizes. It must outgrow the processor's cache already, or the ratio
    # shows the step from cache to main memory.
    memory_size: int
    containers_size: int


SHAPES = {
    "functions": Shape("Many functions", many_functions, 300, 100),
    "huge": Shape("One huge function", huge_function, 300, 100),
    "chain": Shape("A deep call chain", call_chain, 300, 100),
    "switch": Shape("A wide `switch`", wide_switch, 300, 100),
    "globals": Shape("Many globals", many_globals, 900, 200),
    "nests": Shape("Deep loop nests", loop_nests, 10, 10),
}
