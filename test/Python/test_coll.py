# RUN: %pytest %s
"""Programs from the builder, against plain Python."""

import doctest
import itertools
import math
import operator
import re
import runpy
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any, NamedTuple

import pytest

from memopt import ExecutionEngine, ExecutionError, Module, coll

Compile = Callable[..., ExecutionEngine]


@pytest.fixture(params=["plain", "optimized"])
def jit(request: pytest.FixtureRequest) -> Compile:
    def compile(*functions: Any) -> ExecutionEngine:
        module = coll.build(*functions)
        return (module.run("coll-optimize") if request.param == "optimized" else module).jit()

    return compile


def lift(name: str, compute: Callable[..., Any], type: Any, result: Any) -> Any:
    def function(a: type, b: type) -> result:
        return compute(a, b)

    function.__name__ = name
    return coll.function(function)


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    name: getattr(operator, name)
    for name in ["add", "sub", "mul", "floordiv", "mod", "lt", "ge", "eq", "ne"]
}
OPERATORS |= {
    "neg": lambda a, b: -a,
    "absolute": lambda a, b: abs(a),
    "by_seven": lambda a, b: a // 7 * 3 + a % 7,
    "by_eight": lambda a, b: a // 8 * 3 + a % 8,
    "reflected": lambda a, b: 100 // b + 100 % b,
}
INTEGER_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "bits": lambda a, b: (a & b) + (a | 3) * (~a ^ b),
    "left": lambda a, b: a << b % 101,
    "right": operator.rshift,
    "cube": lambda a, b: a**3,
    "power": lambda a, b: a ** (b % 70),
}


def compare(type: Any, operators: dict[str, Any], values: list[Any], fit: Any) -> None:
    engine = coll.build(*(lift(n, f, type, type) for n, f in operators.items())).jit()
    for (name, compute), a, b in itertools.product(operators.items(), values, values):
        try:
            expected = fit(compute(a, b))
        except (ZeroDivisionError, ValueError) as error:
            with pytest.raises(ExecutionError) as caught:
                engine[name](a, b)
            assert isinstance(caught.value, ZeroDivisionError) == isinstance(error, ArithmeticError)
        else:
            assert repr(engine[name](a, b)) == repr(expected), (name, a, b)


@pytest.mark.parametrize("name", ["i8", "u8", "i32", "u32", "i64", "u64"])
def test_integers_are_pythons_but_wrap(name: str) -> None:
    size = 2 ** int(name[1:])
    least = -size // 2 if name[0] == "i" else 0
    values = [least, least + 1, least + size - 1, 0, 1, 2, 7, 8, 63, 64, 100]
    values += [-1, -2, -7, -8] * (least < 0)
    operators = OPERATORS | INTEGER_OPERATORS
    compare(getattr(coll, name), operators, values, lambda n: (n - least) % size + least)


def test_floats_are_pythons() -> None:
    values = [0.0, -0.0, 1.0, -1.0, 0.1, -7.5, 3.0, 1e300, 5e-324, math.inf, -math.inf, math.nan]
    compare(float, OPERATORS | {"truediv": operator.truediv}, values, float)


def test_conversions() -> None:
    @coll.function
    def mixed(n: int, x: float) -> tuple[float, float, int, int, coll.u8, int, float, coll.f32]:
        total = (n > 0) + (x > 0) + math.floor(x) + math.ceil(x) + round(x)
        root = coll.sqrt(n * n) + coll.log(coll.exp(0)) + 2.0**n + coll.max(n, x, -1)
        byte, single = coll.cast(n, coll.u8), coll.cast(x, coll.f32) * 2
        return n / 2, n + x, coll.cast(x, int), total, byte, coll.cast(byte, int), root, single

    f = coll.build(mixed).jit().mixed
    assert f(-3, -2.5) == (-1.5, -5.5, -2, -7, 253, 253, 2.125, -5.0)
    for x in (math.nan, 2.0**63):
        with pytest.raises(ExecutionError, match="out of range for int"):
            f(0, x)


def test_ranges(jit: Compile) -> None:
    @coll.function
    def numbers(start: int, stop: int, step: int) -> list[int]:
        result = coll.new(list[int])
        with coll.range(start, stop, step) as i:
            result.append(i)
        return result

    @coll.function
    def narrow(stop: coll.u8) -> coll.u8:
        last = coll.var(0, coll.u8)
        with coll.range(stop) as i:
            coll.assign(last, i)
        return last

    engine, top = jit(numbers, narrow), 2**63 - 1
    cases = [*itertools.product([-3, 0, 5], [-4, 0, 7], [1, 3, -1, -2])]
    for case in [*cases, (top - 3, top, 2), (-top - 1, top, top), (top, -top, -top - 1)]:
        assert engine.numbers(*case) == list(range(*case))
    with pytest.raises(ExecutionError, match="step"):
        engine.numbers(0, 1, 0)
    assert engine.narrow(255) == 254


def test_a_loop_sees_changes_as_in_python(jit: Compile) -> None:
    @coll.function
    def search(graph: dict[int, list[int]], source: int) -> dict[int, int]:
        distance, queue = coll.new(dict[int, int]), coll.new(list[int], [source])
        distance[source] = 0
        with (
            coll.for_(queue) as node,
            coll.for_(graph[node]) as neighbor,
            coll.if_(coll.not_(coll.contains(distance, neighbor))),
        ):
            distance[neighbor] = distance[node] + 1
            queue.append(neighbor)
        return distance

    @coll.function
    def label(rows: dict[int, list[int]]) -> dict[int, list[int]]:
        with coll.for_(rows.items()) as (key, row):
            row.append(key)
            rows[key] += [coll.len(row)]
        return rows

    engine = jit(search, label)
    assert engine.search({1: [2, 3], 2: [4], 3: [4, 1], 4: []}, 1) == {1: 0, 2: 1, 3: 1, 4: 2}
    assert engine.label({5: [], 6: [0]}) == {5: [5, 1], 6: [0, 6, 2]}


def test_inner_collections(jit: Compile) -> None:
    @coll.function
    def grid(n: int) -> tuple[list[list[int]], list[int], list[float]]:
        cells = coll.full(n, coll.full(2, -1))
        first = cells[0]
        first[-1] = 5
        before = first.copy()
        cells[0], cells[-1] = cells[-1].copy(), cells[0].copy()
        cells[1][:1] = [7, 8]
        before.append(9)
        return cells, [0] + before + before[1:-1], coll.full(n - 4, 0.0)

    assert jit(grid).grid(3) == ([[-1, -1], [7, 8, -1], [-1, 5]], [0, -1, 5, 9, 5], [])


def test_one_collection_from_another(jit: Compile) -> None:
    @coll.function
    def sort(table: dict[int, float], xs: list[int]) -> tuple[list[tuple[int, float]], set[int]]:
        ordered = coll.new(Annotated[dict[int, float], "ordered"], table)
        return coll.new(list[tuple[int, float]], ordered.items()), coll.new(set[int], xs)

    table = {9: 0.5, -4: 1.0, 2: 2.0}
    assert jit(sort).sort(table, [1, 1, 3]) == (sorted(table.items()), {1, 3})


class Sale(NamedTuple):
    shop: coll.u16
    items: list[coll.i8]


def test_records_and_tuple_keys(jit: Compile) -> None:
    @coll.function
    def tally(sales: list[Sale]) -> tuple[dict[tuple[coll.u16, coll.i8], int], set[coll.u16], bool]:
        counts = coll.new(defaultdict[tuple[coll.u16, coll.i8], int])
        shops = coll.new(Annotated[set[coll.u16], "bitset"], {1})
        with coll.for_(sales) as sale, coll.for_(sale.items) as item:
            counts[sale.shop, item] += 1
        with coll.for_(counts) as (shop, _):
            shops.add(shop)
        result = coll.new(set[coll.u16], {2}) | {3}
        with coll.for_(shops) as shop:
            result.add(shop)
        result.remove(3)
        return counts, result, coll.contains(coll.var([(1, 2), (3, 4)]), (3, 4))

    sales = [Sale(65535, [-1, -1, 2]), Sale(4, []), Sale(9, [2])]
    counts = Counter((sale.shop, item) for sale in sales for item in sale.items)
    assert jit(tally).tally(sales) == (counts, {1, 2, 9, 65535}, True)


def test_calls_change_their_arguments(jit: Compile) -> None:
    @coll.function
    def find(parents: list[int], node: int) -> int:
        with coll.if_(parents[node] != node):
            parents[node] = find(parents, parents[node])
        return parents[node]

    @coll.function
    def even(log: list[int], n: int) -> bool:
        return coll.or_(n == 0, lambda: odd(log, n - 1))

    @coll.function
    def odd(log: list[int], n: int, mark: int = 7) -> bool:
        result = coll.and_(n != 0, lambda: even(log, n=n - 1))
        log.append(n * mark)
        return result

    @coll.function
    def main(lists: list[list[int]]) -> tuple[int, bool, list[list[int]]]:
        return find(lists[0], 3), even(lists[1], 4), lists

    engine, parents = jit(main, find), [0, 0, 1, 2]
    assert engine.main([parents, []]) == (0, True, [[0, 0, 0, 0], [7, 21]])
    assert engine.find(parents, 3) == 0 and parents == [0, 0, 1, 2]
    assert list(engine) == ["find", "main"]


def test_functions_of_one_name() -> None:
    first, second = lift("f", operator.add, int, int), lift("f", operator.mul, int, int)
    outer = lift("f", lambda a, b: first(a, b) - second(a, b), int, int)
    assert coll.build(outer).jit().f(3, 5) == -7
    with pytest.raises(coll.BuildError, match="one name"):
        coll.build(first, second)


@pytest.mark.parametrize("name", ["exp", "fmod", "free", "memcpy", "main", "größe"])
def test_any_name(name: str) -> None:
    def compute(a: float, b: float) -> float:
        return coll.exp(coll.full(99, a).copy()[-1]) % b

    assert coll.build(lift(name, compute, float, float)).jit(opt_level=0)[name](0, 0.75) == 0.25


def test_faults_name_their_line(jit: Compile) -> None:
    @coll.function
    def fail(how: int, xs: list[int], table: dict[int, int]) -> int:
        with coll.if_(how == 0):
            coll.return_(xs[-2])  # IndexError
        with coll.elif_(lambda: how == 1):
            coll.return_(table[1])  # KeyError
        with coll.elif_(lambda: how == 2):
            del table[1]  # KeyError
        with coll.elif_(lambda: how == 3):
            coll.return_(1 % xs[0])  # ZeroDivisionError
        with coll.elif_(lambda: how == 4):
            xs[:] = coll.full(how << 58, 1)  # MemoryError
            coll.return_(xs[table[1]])
        coll.assert_(how != 5, 'a "{message}"')  # ExecutionError
        with coll.if_(how == 6):
            coll.return_(fail(how, xs, table) + 1)

    f, lines = jit(fail).fail, Path(__file__).read_text().splitlines()
    kinds = [IndexError, KeyError, KeyError, ZeroDivisionError, MemoryError, ExecutionError]
    for how, kind in enumerate(kinds):
        with pytest.raises(kind) as caught:
            f(how, [0], {})
        assert isinstance(caught.value, ExecutionError) and caught.value.location
        assert caught.value.location.filename == __file__
        assert lines[caught.value.location.start_line - 1].endswith(f"# {kind.__name__}")
    assert 'a "{message}"' in str(caught.value)
    with pytest.raises(RecursionError):
        f(6, [0], {})
    with pytest.raises(ExecutionError, match="without a result"):
        f(7, [0], {})


# Each is the body of `def f(n: int, x: float, xs: list[int], g: list[list[int]])`. The line that
# is to blame ends with a piece of the message.
MISUSES = """
if n: pass  # truth of this value

min(n, 1)  # coll.min

for i in range(n): pass  # coll.range

for i in coll.range(n): pass  # with ... as

for v in xs: pass  # coll.for_

len(xs)  # coll.len

n in xs  # coll.contains

[0] * n  # coll.full

n in {1, 2}  # coll.new

n + coll.cast(n, coll.i32)  # cannot mix int and i32

xs.append(x)  # expected int, not float

xs[x]  # must be an integer

coll.cast(n, coll.u8) + 256  # out of range for u8

coll.new(list[complex])  # no type of coll

coll.new(set[set[int]])  # a key must be

coll.new(list[set[int]]).sort()  # cannot be ordered

xs.sort(key=lambda x: (xs.append(x), x)[1])  # must not change

coll.heappop(n)  # needs a list

coll.first(xs)  # needs an 'ordered'

coll.new(Annotated[dict[float, int], "dense"])  # dense

coll.assign(n, 1)  # only a coll.var

coll.break_()  # not inside a loop

coll.return_(n)  # no annotation

with coll.while_(n > 0): pass  # lambda

with coll.if_(n): pass
xs.append(1)
with coll.else_(): pass  # directly follow

with coll.if_(n):
    y = n + 1
xs.append(y)  # outside the block

with coll.range(n):
    ys = coll.new(list[int])
ys.append(1)  # outside the block

count = 0
with coll.range(n):
    count += 1  # next round

with coll.while_(lambda: n > 0):
    n = n - 1  # next round

sign = 1
with coll.if_(n < 0):
    sign = -1  # after it
xs.append(sign)

with coll.if_(n):
    return  # coll.return_

for _ in range(2):
    with coll.if_(n):
        break  # coll.break_

v = coll.var(0)
old = v
v += 1  # one variable

v = coll.var(0)
pair = (v, 1)
v += 1  # one variable

found = []
with coll.range(n):
    found.append(1)  # Python's own list
xs.extend(found)

found = False
with coll.if_(n > 1):
    found = True  # after it
with coll.if_(n < 0):
    found = True
xs.append(found)

last = 0
for _ in range(2):
    xs.append(last)
    with coll.if_(n):
        last = 1  # after it

count = 0
def bump():
    nonlocal count
    count += 1
with coll.range(n):  # bound anew
    bump()

sign = 1
def get():
    return sign
with coll.if_(n < 0):
    sign = -1  # after it
xs.append(get())

global OPERATORS
with coll.range(n):
    OPERATORS = 1  # bound anew

state = SimpleNamespace(rows=[[0]])
with coll.range(n):
    state.rows[0][0] += 1  # Python's own SimpleNamespace

def mix(v):
    v ^= 5  # one variable
v = coll.var(n)
mix(v)

sums = [coll.var(0)] * 2
sums[0] += 1  # one variable

v = coll.var(0)
history = [v]
coll.assign(v, 1)  # one variable

log = []
move(xs, log)  # 'log' is Python's own

coll.assign(xs, [1])  # parameter

row = g[0]
coll.assign(row, [1])  # inner collection

row = g[0]
coll.assign(g[0], [1])
row.append(1)  # replaced or moved

ys = old = xs.copy()
coll.assign(ys, [1])  # one variable

ys = xs.copy()
with coll.for_(ys):
    coll.assign(ys, [1])  # loop over a copy

either = coll.where(n, xs, g[0])
g[n].append(1)
xs.append(either[0])  # changed its original

rows = coll.new(dict[int, list[int]])
with coll.for_(rows.get(n, [])):
    rows[n].append(1)  # changed its original

g[0], g[1] = g[1], g[0]  # .copy()

row = g[0]
with coll.range(n):
    row.append(1)
    g.pop(0)  # replaced or moved

coll.where(n, xs, g[0]).append(1)  # is a copy

move(xs, xs)  # another of its arguments

move(xs)  # missing a required argument
"""


@coll.function
def move(source: list[int], target: list[int]) -> None:
    target.append(source.pop())


@pytest.mark.parametrize("body", MISUSES.strip().split("\n\n"))
def test_misuse(body: str, tmp_path: Path) -> None:
    lines = ["def f(n: int, x: float, xs: list[int], g: list[list[int]]):"]
    lines += [f"    {line}" for line in body.splitlines()]
    path, names = tmp_path / "misuse.py", dict(globals())
    path.write_text("\n".join(lines))
    exec(compile(path.read_text(), path, "exec"), names)
    line, message = next((n, s.split("# ")[1]) for n, s in enumerate(lines, 1) if "#" in s)
    with pytest.raises(coll.BuildError, match=re.escape(message)) as caught:
        coll.build(coll.function(names["f"]))
    assert str(caught.value.location) == f"{path}:{line}:0"


def test_a_return_in_a_block_is_found_without_the_source() -> None:
    names = {"coll": coll}
    exec("def f(n: int) -> int:\n with coll.if_(n):\n  return n\n return 0", names)
    with pytest.raises(coll.BuildError, match="coll.return_"):
        coll.build(coll.function(names["f"]))


def test_names_may_be_used_again() -> None:
    @coll.function
    def f(n: int) -> int:
        total = coll.var(0)
        for k in (2, 3):
            with coll.range(n) as i:
                square = i * i
                for j in range(k):
                    total += square + j
        return total

    assert coll.build(f).jit().f(3) == 37


def test_what_only_looks_like_misuse(jit: Compile) -> None:
    @coll.function
    def f(rows: dict[int, list[int]], g: list[list[int]]) -> tuple[int, list[list[int]]]:
        state, k = SimpleNamespace(sums=[coll.var(0), coll.var(0)]), coll.var(0)

        def add(given: SimpleNamespace, x: int) -> None:
            nonlocal k
            given.sums[0] += x
            k ^= 1

        with coll.for_(rows.get(0, [])) as x:
            rows[0] = []
            add(state, x)
        row = g[k]
        k -= 1
        row += [5]
        g[k] = row
        move([7], g[0])
        coll.assign((g[0], g[1]), (g[1], g[0]))
        return state.sums[0] + coll.new(dict[int, int], [(1, 10)])[1], g

    assert jit(f).f({0: [1, 2, 3]}, [[], [4]]) == (16, [[4, 5], [4, 5, 7]])


def test_outside_a_function() -> None:
    with pytest.raises(coll.BuildError, match="only in a @coll.function"):
        coll.var(0)
    with pytest.raises(coll.BuildError, match=r"coll.build\(move\)"):
        move([], [])
    with pytest.raises(coll.BuildError, match="needs a type annotation"):
        coll.function(lambda n: n)


def test_documentation() -> None:
    page = Path(__file__).parents[2] / "docs/python-coll.md"
    for result in (
        doctest.testmod(coll),
        doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS),
    ):
        assert result.attempted and not result.failed


@pytest.mark.parametrize("seed", range(8))
def test_random_programs(seed: int) -> None:
    script = runpy.run_path(str(Path(__file__).parent / "Inputs/random_programs.py"))
    script["check"](seed)


def test_words(jit: Compile) -> None:
    @coll.function
    def rank(text: bytes) -> list[tuple[int, bytes]]:
        counts = coll.new(defaultdict[bytes, int])
        start = coll.var(0)
        with coll.for_(coll.enumerate(text)) as (end, byte), coll.if_(byte == ord(" ")):
            with coll.if_(text[start:end] != b"the"):
                counts[text[start:end]] += 1
            coll.assign(start, end + 1)
        ranking = coll.new(list[tuple[int, bytes]])
        with coll.for_(counts.items()) as (word, count):
            ranking.append((count, word))
        return coll.sorted(ranking, reverse=True)

    @coll.function
    def same(table: dict[tuple[bytes, int], int]) -> dict[tuple[bytes, int], int]:
        return table

    text = "the cat saw the \u00e9l\u00e9phant and a_cat_with_a_very_long_name saw a cat ".encode()
    counts = Counter(word for word in text.split() if word != b"the")
    expected = sorted(((count, word) for word, count in counts.items()), reverse=True)
    engine = jit(rank, same)
    assert engine.rank(text) == expected
    assert engine.same({(b"ab", 1): 2}) == {(b"ab", 1): 2}


def test_strings(jit: Compile) -> None:
    @coll.function
    def greet(names: set[str], data: bytes) -> tuple[dict[str, bytes], list[coll.u8], int]:
        table = coll.new(dict[str, bytes])
        with coll.for_(names) as name, coll.if_(name != "né"):
            table[name + "!"] = data
        return table, data, coll.len(names)

    result = jit(greet).greet({"né", "Zoë", "", "\udcff"}, b"\0\xff")
    assert result == (dict.fromkeys(["Zoë!", "!", "\udcff!"], b"\0\xff"), [0, 255], 4)
    plain = "func.func @f(%s: !coll.seq<i8>) -> !coll.seq<i8> { return %s : !coll.seq<i8> }"
    same = Module.parse(plain).jit().f
    assert (same("é"), same(b"\xff"), same([-1, 65])) == ("é".encode(), b"\xff", b"\xffA")


@pytest.mark.parametrize("type", [int, coll.u8])
def test_order(jit: Compile, type: Any) -> None:
    @coll.function
    def by_remainder(xs: list[type], divisor: type) -> list[type]:
        return coll.sorted(xs, key=lambda x: x % divisor, reverse=True)

    @coll.function
    def heapsort(xs: list[type]) -> list[type]:
        heap, result = coll.new(list[type]), coll.new(list[type])
        with coll.for_(xs) as x:
            coll.heappush(heap, x)
        with coll.while_(lambda: heap):
            result.append(coll.heappop(heap))
        return result

    @coll.function
    def locate(given: list[type], x: type) -> tuple[int, int, bool]:
        xs = given.copy()
        xs.sort()
        before = coll.bisect_left(xs, x)
        xs.reverse()
        return before, xs.index(x), xs > given

    xs = [n * 37 % 251 for n in range(100)]
    engine = jit(by_remainder, heapsort, locate)
    assert engine.by_remainder(xs, 7) == sorted(xs, key=lambda x: x % 7, reverse=True)
    assert engine.heapsort(xs) == sorted(xs)
    assert engine.locate(xs, 222) == (sorted(xs).index(222), 99 - sorted(xs).index(222), True)
    with pytest.raises(ExecutionError, match="not in the list"):
        engine.locate([1], 2)


def test_set_operations(jit: Compile) -> None:
    @coll.function
    def combine(a: set[int], b: set[int]) -> tuple[set[int], set[int], bool]:
        common, rest = a & b, a - b
        return common, rest, (common | rest) == a

    assert jit(combine).combine({1, 2, 3}, {2, 4}) == ({2}, {1, 3}, True)


def test_key_ranges(jit: Compile) -> None:
    @coll.function
    def look(d: Annotated[dict[int, int], "ordered"], low: int) -> tuple[list[int], int, int]:
        values = coll.new(list[int], coll.between(d, low, low + 25).values())
        return values, coll.first(coll.between(d, low)), coll.last(coll.between(d, None, low))

    engine = jit(look)
    assert engine.look({n * 10: n for n in range(9)}, 15) == ([2, 3], 20, 10)
    with pytest.raises(ExecutionError, match="the collection is empty"):
        engine.look({1: 1}, 0)


def test_recursive_tuple(jit: Compile) -> None:
    class Tree(NamedTuple):
        value: int
        children: list["Tree"]

    @coll.function
    def grow(depth: int) -> Tree:
        children = coll.new(list[Tree])
        with coll.range(depth) as below:
            children.append(grow(below))
        return Tree(depth, children)

    @coll.function
    def weigh(tree: Tree) -> int:
        total = coll.var(tree.value)
        with coll.for_(tree.children) as child:
            total += weigh(child)
        return total

    @coll.function
    def run(depth: int) -> int:
        tree = coll.copy(grow(depth))
        tree.children[-1].children.append(Tree(100, []))
        return weigh(tree)

    engine = jit(run, grow, weigh)
    assert engine.run(4) == 15 + 100
    assert engine.grow(2) == (2, [(0, []), (1, [(0, [])])])
    assert engine.weigh(Tree(1, [Tree(2, []), engine.grow(4)])) == 18
    with pytest.raises(TypeError, match=r"argument 1\[1\]\[0\]\[0\]: expected i64"):
        engine.weigh((1, [("x", [])]))
    cycle = Tree(0, [])
    cycle.children.append(cycle)
    with pytest.raises(RecursionError):
        engine.weigh(cycle)


def test_reduce(jit: Compile) -> None:
    @coll.function
    def add_square(total: int, x: int) -> int:
        return total + x * x

    @coll.function
    def add(a: int, b: int) -> int:
        return a + b

    @coll.function
    def norm(xs: list[int]) -> int:
        return coll.reduce(add_square, xs, 0, combine=add)

    assert jit(norm).norm(range(100)) == sum(x * x for x in range(100))
    parallel = coll.build(norm).run("coll-parallelize")
    assert "coll.apply" in str(parallel)
    assert parallel.jit().norm(range(100)) == sum(x * x for x in range(100))


class Endless(NamedTuple):
    rest: "Endless"


class Edge(NamedTuple):
    target: "Vertex"


class Vertex(NamedTuple):
    edges: list[Edge]


@pytest.mark.parametrize(
    ("type", "message"), [(Endless, "only inside a list"), (Vertex, "through another NamedTuple")]
)
def test_refused_recursion(type: Any, message: str) -> None:
    def take(value: type) -> None:
        pass

    with pytest.raises(coll.BuildError, match=message):
        coll.function(take)
