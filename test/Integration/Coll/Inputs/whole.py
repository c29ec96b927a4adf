"""Runs random programs of ops on whole collections, and compares them with a plain model.

Usage: whole.py FOLDER FIRST_SEED COUNT. The collections have up to thousands of elements, so that
trees split, tables change their shape, and sorts leave their paths for small inputs.
"""

import bisect
import itertools
import random
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import toolchain
from samples import SCRAMBLE, WORD, Sample, chain, scramble, signed

I8, I24, I32, I64, F64 = map(Sample, ["i8", "i24", "i32", "i64", "f64"])
OPAQUE, NONE = Sample("opaque"), Sample("none")
STRING = Sample("seq", (I8,))
KEYS = [
    I64,
    STRING,
    I32,
    Sample("tuple", (I8, STRING)),
    F64,
    OPAQUE,
    Sample("seq", (F64,)),
    Sample("tuple", (I24, I32, F64)),
    Sample("seq", (I32,)),
]
LARGE = Sample("tuple", (I64,) * 9)
SEQS = [Sample("seq", (each,), kind) for each in [*KEYS, I8, LARGE] for kind in ("", "deque")]
ASSOCS = [
    *(Sample("assoc", (I64, Sample("tree")), kind) for kind in ("ordered", "")),
    *(Sample("assoc", (key, STRING), kind) for key in KEYS for kind in ("ordered", "")),
    *(Sample("assoc", (I64, value), "adaptive") for value in (NONE, I32, STRING, LARGE)),
    *(Sample("assoc", (I32, value), "dense") for value in (NONE, I64, STRING)),
    *(
        Sample("assoc", (I64, value), kind)
        for value in (NONE, LARGE)
        for kind in ("hash", "ordered")
    ),
]
Known = tuple[str, Any]


class Program:
    """Writes the body of a function on one type, and what it must print."""

    def __init__(self, seed: int, of: Sample) -> None:
        self.random = random.Random(seed)
        self.type = of
        self.first = of.parts[0]
        self.lines: list[str] = []
        self.output: list[int] = []
        self.pool: list[Known] = []
        self.numbers = itertools.count()
        self.used = [of, I64]

    def emit(self, text: str) -> str:
        name = f"%v{next(self.numbers)}"
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, number: int, of: str = "i64") -> str:
        return self.emit(f"arith.constant {signed(number)} : {of}")

    def show(self, name: str, number: int, of: str = "i64") -> None:
        casts = {"index": "index_cast", "i1": "extui", "i32": "extsi"}
        if of != "i64":
            name = self.emit(f"arith.{casts[of]} {name} : {of} to i64")
        self.lines.append(f"func.call @print({name}) : (i64) -> ()")
        self.output.append(signed(number))

    def check(self, name: str, value: Any, of: Sample) -> None:
        self.used.append(of)
        self.show(self.emit(of.call_sum(name)), of.sum(value))

    def keep(self, name: str, value: Any) -> None:
        self.check(name, value, self.type)
        self.pool.append((name, value))

    def pick(self) -> Known:
        """Mostly takes a value for good, so that its update works in place."""
        if not self.pool or self.random.random() < 0.15:
            self.start()
        position = self.random.randrange(len(self.pool))
        return self.pool.pop(position) if self.random.random() < 0.6 else self.pool[position]

    def start(self) -> None:
        self.pool.append((self.emit(f"coll.new : {self.type}"), self.empty()))
        self.grow(self.pool.pop())

    def empty(self) -> Any:
        raise NotImplementedError

    def grow(self, known: Known) -> None:
        raise NotImplementedError

    def element(self) -> Known:
        seed = self.random.randrange(300)
        return self.emit(self.first.call_make(self.constant(seed))), self.first.make(seed)

    def repeat(self, name: str, body: str) -> tuple[str, list[int]]:
        """Runs `body`, which makes `%t` of `%s` and `%seed`, on some pattern of seeds."""
        count = self.random.choice([0, 1, 5, 40, 300, 300, 2500])
        is_small = self.type.implementation == "dense"
        base = self.random.choice([0, 0, 0, 900] + [10**9, -70, 2**63 - 100] * (not is_small))
        span = self.random.choice([7, 300, 5000] + [10**6, 2**44] * (not is_small))
        step = self.random.choice([0, 0, 1, 3] + [-1, 10**5] * (not is_small))
        salt = self.random.randrange(3)
        offset = (
            f"%o = arith.muli %i, {self.constant(step)} : i64"
            if step
            else f"""%a = arith.addi %i, {self.constant(salt)} : i64
                %b = func.call @scramble(%a) : (i64) -> i64
                %o = arith.remui %b, {self.constant(span)} : i64"""
        )
        bounds = f"{self.constant(0)} to {self.constant(count)} step {self.constant(1)}"
        result = self.emit(f"""scf.for %i = {bounds} iter_args(%s = {name}) -> {self.type} : i64 {{
              {offset}
              %seed = arith.addi %o, {self.constant(base)} : i64
              {body}
              scf.yield %t : {self.type}
            }}""")
        offsets = [i * step if step else scramble(i + salt) % span for i in range(count)]
        return result, [(base + each) % WORD for each in offsets]

    def do_grow(self) -> None:
        self.grow(self.pick())

    def do_equal(self) -> None:
        a, x = self.pick()
        b, y = self.random.choice([self.pick(), (self.emit(f"coll.copy {a} : {self.type}"), x)])
        self.show(self.emit(f"coll.equal {a}, {b} : {self.type}"), x == y, "i1")

    def write(self, rounds: int) -> str:
        actions: list[Callable[[], None]] = [
            getattr(self, name) for name in dir(self) if name.startswith("do_")
        ]
        for action in self.random.sample(actions * rounds, len(actions) * rounds):
            action()
        return "\n".join(self.lines)


class SeqProgram(Program):
    def empty(self) -> Any:
        return ()

    def grow(self, known: Known) -> None:
        at_front = self.random.random() < 0.3
        place = self.constant(0, "index") if at_front else "end"
        body = f"%x = {self.first.call_make('%seed')}\n"
        name, seeds = self.repeat(known[0], f"{body}%t = coll.insert %s[{place}], %x : {self.type}")
        made = tuple(map(self.first.make, seeds))
        self.keep(name, made[::-1] + known[1] if at_front else known[1] + made)

    def order(self) -> tuple[str, str, Callable[[Any], Any], bool]:
        """Returns a flag, a region, its model, and whether only equal elements are equivalent."""
        flag = self.random.choice(["", "descending"])
        of, salt = self.first, self.random.randrange(100)
        mix = f"func.call @chain(%sum, {self.constant(salt)}) : (i64, i64) -> i64"
        choices: list[tuple[str, Callable[[Any], Any], bool]] = [
            ("", of.rank, True),
            (f"by (%x) {{ coll.result %x : {of} }}", of.rank, True),
            (
                f"""by (%x) {{ %sum = {of.call_sum("%x")}
                  %mixed = {mix}
                  %key = arith.trunci %mixed : i64 to i3
                  coll.result %key : i3 }}""",
                lambda value: signed(chain([salt], of.sum(value)), 3),
                False,
            ),
            (
                f"""by (%x, %y) {{ %a = {of.call_sum("%x")}
                  %b = {of.call_sum("%y")}
                  %less = arith.cmpi ult, %a, %b : i64
                  coll.result %less : i1 }}""",
                of.sum,
                True,
            ),
        ]
        return flag, *self.random.choice(choices)

    def do_sort(self) -> None:
        (name, value), (flag, region, key, is_total) = self.pick(), self.order()
        stable = "" if is_total and self.random.random() < 0.6 else "stable"
        value = tuple(sorted(value, key=key, reverse=bool(flag)))
        name = self.emit(f"coll.sort {stable} {flag} {name} : {self.type} {region}")
        self.keep(name, value)
        wanted, model = self.element()
        before = [key(each) > key(model) if flag else key(each) < key(model) for each in value]
        found = self.emit(f"coll.lower_bound {flag} {name}, {wanted} : {self.type} {region}")
        self.show(found, sum(before), "index")

    def do_heap(self) -> None:
        (name, value), (flag, region, key, is_total) = self.pick(), self.order()
        if not is_total:
            region, key = "", self.first.rank
        empty, of = self.emit(f"coll.new : {self.type}"), self.type
        heap = self.emit(f"""coll.fold %j, %e in {name} iter_args(%h = {empty}) -> ({of}) : {of} {{
              %more = coll.heap.push {flag} %h, %e : {of} {region}
              coll.yield %more : {of}
            }}""")
        drained = f"%v{next(self.numbers)}"
        self.lines.append(f"""{drained}:2 = coll.fold %j, %e in {name}
                iter_args(%h = {heap}, %out = {empty}) -> ({of}, {of}) : {of} {{
              %rest, %top = coll.heap.pop {flag} %h : {of} {region}
              %longer = coll.insert %out[end], %top : {of}
              coll.yield %rest, %longer : {of}, {of}
            }}""")
        self.check(f"{drained}#0", (), of)
        self.keep(f"{drained}#1", tuple(sorted(value, key=key, reverse=bool(flag))))

    def do_reverse(self) -> None:
        name, value = self.pick()
        self.keep(self.emit(f"coll.reverse {name} : {self.type}"), value[::-1])

    def bounds(self, value: Any) -> tuple[str, int, int]:
        low, high = sorted(self.random.randint(0, len(value)) for _ in range(2))
        low = self.random.choice([0, low])
        return f"from {self.constant(low, 'index')} to {self.constant(high, 'index')}", low, high

    def do_slice(self) -> None:
        name, value = self.pick()
        text, low, high = self.bounds(value)
        self.keep(self.emit(f"coll.slice {name} {text} : {self.type}"), value[low:high])

    def do_remove(self) -> None:
        name, value = self.pick()
        text, low, high = self.bounds(value)
        name = self.emit(f"coll.remove_range {name} {text} : {self.type}")
        self.keep(name, value[:low] + value[high:])

    def do_concatenate(self) -> None:
        (a, x), (b, y) = self.pick(), self.pick()
        at = self.random.choice([0, len(x) // 3, len(x)])
        place = self.constant(at, "index")
        name = self.emit(f"coll.insert_range {a}, {b} at {place} : {self.type}")
        self.keep(name, x[:at] + y + x[at:])

    def do_find(self) -> None:
        (name, value), (wanted, model) = self.pick(), self.element()
        start = self.random.choice([0, len(value) // 2])
        place = self.constant(start, "index")
        found = self.emit(f"coll.find {name}, {wanted} from {place} : {self.type}")
        self.show(found, (*value, model).index(model, start), "index")

    def do_compare(self) -> None:
        (a, x), (b, y) = self.pick(), self.pick()
        longer = self.emit(f"coll.insert_range {a}, {b} : {self.type}")
        for name, value in ((b, y), (longer, x + y)):
            left, right = self.type.rank(x), self.type.rank(value)
            sign = self.emit(f"coll.compare {a}, {name} : {self.type}")
            self.show(sign, (left > right) - (left < right), "i32")

    def do_parallel(self) -> None:
        (name, value), of = self.pick(), self.first
        mixed = f"""%a = {of.call_sum("%x")}
            %b = arith.index_cast %i : index to i64
            %c = func.call @chain(%a, %b) : (i64, i64) -> i64"""
        seeds = [chain([i], of.sum(each)) for i, each in enumerate(value)]
        total = self.emit(f"""coll.fold %i, %x in {name} iter_args(%sum = {self.constant(0)})
                -> (i64) combine @add : {self.type} {{ {mixed}
              %d = arith.addi %sum, %c : i64
              coll.yield %d : i64 }}""")
        self.show(total, sum(seeds))
        name = self.emit(f"""coll.update %i, %x in {name} : {self.type} {{ {mixed}
              %y = {of.call_make("%c")}
              coll.yield %y : {of} }}""")
        self.keep(name, tuple(map(of.make, seeds)))

    def do_modify(self) -> None:
        (name, value), (wanted, model) = self.pick(), self.element()
        if value and self.first in (I8, I32, I64, F64):
            buffer, at = f"memref<?x{self.first}>", self.random.randrange(len(value))
            name = self.emit(f"""coll.modify {name} as %m : {self.type} -> {buffer} {{
                  memref.store {wanted}, %m[{self.constant(at, "index")}] : {buffer}
                  coll.result }}""")
            self.keep(name, (*value[:at], model, *value[at + 1 :]))


class AssocProgram(Program):
    def empty(self) -> Any:
        return {}

    def grow(self, known: Known) -> None:
        of, name = self.type.parts[1], known[0]
        if self.random.random() < 0.3:
            count = self.constant(self.random.choice([3, 100, 10**5]), "index")
            name = self.emit(f"coll.reserve {name}, {count} : {self.type}")
        body = f"%k = {self.first.call_make('%seed')}\n"
        body += f"%x = {of.call_make('%i')}\n" * (of != NONE)
        body += f"%t = coll.insert %s[%k]{', %x' * (of != NONE)} : {self.type}"
        name, seeds = self.repeat(name, body)
        made = {self.first.make(s): None if of == NONE else of.make(i) for i, s in enumerate(seeds)}
        self.keep(name, known[1] | made)

    def do_remove(self) -> None:
        name, value = self.pick()
        body = f"%k = {self.first.call_make('%seed')}\n%t = coll.remove %s[%k] : {self.type}"
        name, seeds = self.repeat(name, body)
        gone = set(map(self.first.make, seeds))
        self.keep(name, {key: each for key, each in value.items() if key not in gone})

    def do_thin_out(self) -> None:
        """Removes most keys during a traversal, whose cursor must stay valid. Then it refills."""
        (name, value), of = self.pick(), self.type
        share = self.random.choice([2, 50, 1000])
        start, step = self.random.choice([("first", "next"), ("last", "previous")])
        none, zero, divisor = self.constant(-1), self.constant(0), self.constant(share)
        first = self.emit(f"coll.cursor.{start} {name} : {of}")
        result = f"%v{next(self.numbers)}"
        self.lines.append(f"""{result}:2 = scf.while (%s = {name}, %at = {first})
                : ({of}, i64) -> ({of}, i64) {{
              %more = arith.cmpi ne, %at, {none} : i64
              scf.condition(%more) %s, %at : {of}, i64
            }} do {{
            ^bb0(%s: {of}, %at: i64):
              %next = coll.cursor.{step} %s, %at : {of}
              %k = coll.cursor.key %s[at %at] : {of}
              %a = {self.first.call_sum("%k")}
              %b = arith.remui %a, {divisor} : i64
              %stays = arith.cmpi eq, %b, {zero} : i64
              %t = scf.if %stays -> {of} {{ scf.yield %s : {of} }} else {{
                %less = coll.remove %s[at %at] : {of}
                scf.yield %less : {of}
              }}
              scf.yield %t, %next : {of}, i64
            }}""")
        value = {key: each for key, each in value.items() if self.first.sum(key) % share == 0}
        self.keep(f"{result}#0", value)
        self.grow(self.pool[-1])

    def do_clear(self) -> None:
        self.grow((self.emit(f"coll.clear {self.pick()[0]} : {self.type}"), {}))

    def combine(self, op: str, model: Callable[[Any, Any], Any]) -> None:
        (a, x), (b, y) = self.pick(), self.pick()
        self.keep(self.emit(f"coll.{op} {a}, {b} : {self.type}"), model(x, y))

    def do_unite(self) -> None:
        self.combine("insert_range", lambda x, y: x | y)

    def do_intersect(self) -> None:
        self.combine("intersect", lambda x, y: {key: x[key] for key in x if key in y})

    def do_subtract(self) -> None:
        self.combine("subtract", lambda x, y: {key: x[key] for key in x if key not in y})

    def do_keys(self) -> None:
        (name, value), keys = self.pick(), Sample("seq", (self.first,))
        name = self.emit(f"coll.keys {name} : {self.type}")
        in_order = sorted(value, key=self.first.rank)
        self.check(self.emit(f"coll.sort {name} : {keys}"), in_order, keys)

    def do_update(self) -> None:
        (name, value), of = self.pick(), self.type.parts[1]
        if of != NONE:
            name = self.emit(f"""coll.update %k, %x in {name} : {self.type} {{
                  {self.type.sum_entry_text()}
                  %y = {of.call_make("%entry")}
                  coll.yield %y : {of} }}""")
            self.keep(name, {k: of.make(self.type.sum_entry(k, x)) for k, x in value.items()})

    def do_range(self) -> None:
        if self.type.implementation != "ordered":
            return
        (name, value), rank, of = self.pick(), self.first.rank, self.type
        (a, low), (b, high) = self.element(), self.element()
        keys = sorted(value, key=rank)
        start, stop = (bisect.bisect_left(keys, rank(each), key=rank) for each in (low, high))
        cursor = self.emit(f"coll.cursor.lower_bound {name}, {a} : {of}")
        self.show(self.emit(f"coll.has {name}[at {cursor}] : {of}"), start < len(keys), "i1")
        text, keys = self.random.choice(
            [
                (f"from {a} to {b}", keys[start:stop]),
                (f"from {a}", keys[start:]),
                (f"to {b}", keys[:stop]),
            ]
        )
        part = self.emit(f"coll.slice {name} {text} : {of}")
        for flag, visited in (("", keys), ("reverse", keys[::-1])):
            total = self.emit(f"""coll.fold {flag} {of.entry_names()} in {part}
                    iter_args(%sum = {self.constant(1)}) -> (i64) : {of} {{ {of.sum_entry_text()}
                  %next = func.call @chain(%sum, %entry) : (i64, i64) -> i64
                  coll.yield %next : i64 }}""")
            self.show(total, chain([of.sum_entry(key, value[key]) for key in visited]))
        self.keep(part, {key: value[key] for key in keys})


def write_module(programs: list[Program]) -> str:
    bodies = [program.write(rounds=2) for program in programs]
    functions: dict[str, str] = {}
    for of in itertools.chain.from_iterable(program.used for program in programs):
        functions |= of.functions()
    text = "func.func private @print(i64)\n" + SCRAMBLE + "".join(functions.values())
    text += "".join(f"func.func @p{n}() {{\n{body}\nreturn\n}}\n" for n, body in enumerate(bodies))
    calls = "".join(f"func.call @p{n}() : () -> ()\n" for n in range(len(bodies)))
    text += f"func.func @main() -> i32 {{\n{calls}"
    return text + "%ok = arith.constant 0 : i32\nreturn %ok : i32\n}"


def main() -> None:
    folder, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    # Consecutive seeds go through all the types, in a mixed order.
    types = random.Random(0).sample(SEQS + ASSOCS, len(SEQS + ASSOCS))
    programs = [
        (SeqProgram if of.kind == "seq" else AssocProgram)(seed, of)
        for seed in range(first, first + count)
        for of in [types[seed % len(types)]]
    ]
    source = folder / "programs.mlir"
    source.write_text(write_module(programs))
    hosts = [Path(__file__).with_name(name) for name in ("host.cpp", "objects.cpp")]
    lower = ["--coll-lower=remarks=false"]
    # The parallel loops run on one thread here.
    rest = ["--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"]
    optimize = ["--canonicalize", "--coll-enumerate=force", "--coll-optimize", "--coll-parallelize"]
    for name, passes in (("plain", lower), ("optimized", [*optimize, *lower, *rest])):
        printed = iter(
            toolchain.run(toolchain.build(source, folder / name, passes, *hosts)).split()
        )
        for n, program in enumerate(programs):
            for index, wanted in enumerate(program.output):
                if (found := int(next(printed))) != wanted:
                    sys.exit(
                        f"{name}: output {index} of @p{n} in {source} is {found}, not {wanted}"
                    )
    print("ops:", *sorted(set(re.findall(r" coll\.([\w.]+)", source.read_text()))))
    outputs = sum(len(program.output) for program in programs)
    print(f"{len(programs)} programs and {outputs} outputs agree with the model")


if __name__ == "__main__":
    main()
