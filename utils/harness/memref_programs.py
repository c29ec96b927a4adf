"""Generates seeded random programs on `func` and `memref`, and lowers and runs such programs.

A program is free of undefined behaviour, and returns a hash of what it has loaded. Its buffers
alias in each way that the analyses know: through views, casts, selects, loop-carried buffers,
globals, tables of memrefs, raw pointers and the arguments of calls.
"""

import math
import random
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from harness.programs import run

LOWERING = [
    "--convert-linalg-to-loops",
    "--expand-realloc",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--arith-expand",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
SHAPES = [(4,), (8,), (8,), (16,), (4, 4), (2, 4)]
# The index that each function takes is less than this.
INDEX_LIMIT = 3


class Failure(Exception):
    """A command ended with an error, or ran out of time."""


def pipe(text: str, *command: str) -> str:
    limited = ["prlimit", "--core=0", "--cpu=120", *command]
    done = subprocess.run(
        limited, input=text, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        raise Failure(f"status {done.returncode} from {' '.join(command)}\n{done.stderr[:1500]}")
    return done.stdout


def get_library(name: str) -> Path:
    return Path(run("llvm-config", "--libdir").decode().strip()) / f"lib{name}.so"


def reverse_parallel_loops(text: str) -> str:
    """Makes each `scf.parallel` of one dimension run backwards, which shows any dependence."""

    def rewrite(match: re.Match[str]) -> str:
        index, lower, upper, step, rest = match.groups()
        new = f"%back{match.start()}"
        return f"""scf.parallel ({new}) = ({lower}) to ({upper}) step ({step}){rest}
            {new}_span = arith.subi {upper}, {lower} : index
            {new}_count = arith.ceildivsi {new}_span, {step} : index
            {new}_whole = arith.muli {new}_count, {step} : index
            {new}_end = arith.addi {lower}, {new}_whole : index
            {new}_last = arith.subi {new}_end, {step} : index
            {new}_done = arith.subi {new}, {lower} : index
            {index} = arith.subi {new}_last, {new}_done : index"""

    value = r"\((%[\w#]+)\)"
    return re.sub(rf"scf\.parallel {value} = {value} to {value} step {value}(.*)", rewrite, text)


@dataclass(frozen=True)
class Buffer:
    """A memref of `i32`. A stride or the offset is None where the type does not give it."""

    name: str
    shape: tuple[int, ...]
    strides: tuple[int | None, ...] | None = None
    offset: int | None = 0
    hides_shape: bool = False

    @property
    def type(self) -> str:
        sizes = "x".join("?" if self.hides_shape else str(size) for size in self.shape)
        if self.strides is None:
            return f"memref<{sizes}xi32>"
        *strides, offset = (
            "?" if each is None else str(each) for each in (*self.strides, self.offset)
        )
        return f"memref<{sizes}xi32, strided<[{', '.join(strides)}], offset: {offset}>>"

    def get_strides(self) -> tuple[int | None, ...]:
        if self.strides is not None:
            return self.strides
        inner = [math.prod(self.shape[index + 1 :]) for index in range(len(self.shape) - 1)]
        return (*(None if self.hides_shape else each for each in inner), 1)


@dataclass(frozen=True)
class Index:
    """A value of type `index` that is less than `limit`."""

    name: str
    limit: int
    is_affine: bool


@dataclass(frozen=True)
class Function:
    name: str
    parameters: list[Buffer]
    # The parameter that it returns beside its hash.
    returned: int | None

    @property
    def type(self) -> str:
        more = "" if self.returned is None else f", {self.parameters[self.returned].type}"
        return f"({''.join(each.type + ', ' for each in self.parameters)}index, i32) -> (i32{more})"


class FunctionWriter:
    def __init__(self, rng: random.Random, callees: list[Function], variable: Buffer) -> None:
        self.rng, self.callees, self.variable = rng, callees, variable
        self.lines: list[str] = []
        self.constants: dict[str, str] = {}
        self.buffers: list[Buffer] = []
        self.indices: list[Index] = []
        self.numbers: list[str] = []
        self.places: list[tuple[Buffer, list[Index | int]]] = []
        self.hash = "%x"
        self.count = self.depth = 0

    def name(self) -> str:
        self.count += 1
        return f"%v{self.count}"

    def emit(self, text: str) -> None:
        self.lines.append("  " * (self.depth + 1) + text)

    def define(self, text: str) -> str:
        name = self.name()
        self.emit(f"{name} = {text}")
        return name

    def constant(self, value: int, kind: str = "index") -> str:
        name = f"%{kind}_{value}"
        self.constants[name] = f"  {name} = arith.constant {value} : {kind}"
        return name

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    @contextmanager
    def region(self) -> Iterator[None]:
        """What is defined within it goes out of scope at its end."""
        saved = [*self.buffers], [*self.indices], [*self.numbers], [*self.places], self.hash
        self.depth += 1
        yield
        self.depth -= 1
        self.buffers, self.indices, self.numbers, self.places, self.hash = saved

    def number(self) -> str:
        left = self.rng.choice([self.hash, *self.numbers[-4:]])
        right = self.constant(self.rng.randrange(1, 99), "i32")
        if self.indices and self.chance(0.3):
            right = self.define(
                f"arith.index_cast {self.rng.choice(self.indices).name} : index to i32"
            )
        return self.define(
            f"arith.{self.rng.choice(['addi', 'xori', 'subi'])} {left}, {right} : i32"
        )

    def observe(self, value: str) -> None:
        self.numbers.append(value)
        scaled = self.define(f"arith.muli {self.hash}, {self.constant(31, 'i32')} : i32")
        self.hash = self.define(f"arith.addi {scaled}, {value} : i32")

    def condition(self) -> str:
        bit = self.constant(self.rng.choice([1, 2, 4]), "i32")
        masked = self.define(f"arith.andi {self.number()}, {bit} : i32")
        return self.define(f"arith.cmpi eq, {masked}, {bit} : i32")

    def index(self, limit: int) -> Index | int:
        fitting = [each for each in self.indices if each.limit <= limit]
        if fitting and self.chance(0.6):
            base = fitting[-1] if self.chance(0.6) else self.rng.choice(fitting)
            if self.chance(0.55):
                return base
            shift = self.rng.randint(0, min(limit - base.limit, 2))
            forms = {f"i + {shift}": base.limit + shift, f"{base.limit - 1} - i": base.limit}
            forms |= {"i * 2": 2 * base.limit - 1, "i floordiv 2": base.limit}
            form = self.rng.choice([each for each in forms if forms[each] <= limit])
            if base.is_affine:
                name = self.define(f"affine.apply affine_map<(i) -> ({form})>({base.name})")
                return Index(name, forms[form], is_affine=True)
            name = self.define(f"arith.addi {base.name}, {self.constant(shift)} : index")
            return Index(name, base.limit + shift, is_affine=False)
        if self.chance(0.85):
            return self.rng.randrange(min(limit, self.rng.choice([2, limit])))
        wide = self.define(f"arith.index_castui {self.number()} : i32 to index")
        name = self.define(f"arith.remui {wide}, {self.constant(limit)} : index")
        return Index(name, limit, is_affine=False)

    def spell(self, index: Index | int) -> str:
        return index.name if isinstance(index, Index) else self.constant(index)

    def buffer(self, fits: Callable[[Buffer], bool] = bool) -> Buffer | None:
        fitting = [each for each in self.buffers if fits(each)]
        return self.rng.choice(fitting[-3:] if self.chance(0.4) else fitting) if fitting else None

    def place(self) -> tuple[str, str]:
        """Returns a dialect and an address. One that was used before is likely to come again."""
        if not self.places or self.chance(0.5):
            new = self.buffer() or self.variable
            self.places.append((new, [self.index(size) for size in new.shape]))
            buffer, indices = self.places[-1]
        else:
            buffer, indices = self.rng.choice(self.places[-5:])
        if all(isinstance(each, int) or each.is_affine for each in indices) and self.chance(0.5):
            spelled = ", ".join(
                str(each) if isinstance(each, int) else each.name for each in indices
            )
            return "affine", f"{buffer.name}[{spelled}] : {buffer.type}"
        return "memref", f"{buffer.name}[{', '.join(map(self.spell, indices))}] : {buffer.type}"

    def load(self) -> None:
        self.observe(self.define("{}.load {}".format(*self.place())))

    def store(self) -> None:
        dialect, address = self.place()
        self.emit(f"{dialect}.store {self.number()}, {address}")

    def update(self) -> None:
        dialect, address = self.place()
        old = self.define(f"{dialect}.load {address}")
        self.emit(
            f"{dialect}.store {self.define(f'arith.addi {old}, {self.number()} : i32')}, {address}"
        )

    def transfer(self) -> None:
        buffer = self.buffer(lambda each: each.get_strides()[-1] == 1 and each.shape[-1] >= 2)
        if not buffer:
            return
        lanes = self.rng.choice([2, min(4, buffer.shape[-1])])
        kind = self.rng.choice(["plain", "plain", "load", "masked", "partial"])
        limits = [*buffer.shape[:-1], buffer.shape[-1] - (0 if kind == "partial" else lanes - 1)]
        address = f"{buffer.name}[{', '.join(self.spell(self.index(each)) for each in limits)}]"
        vector, rest = f"vector<{lanes}xi32>", "" if kind == "partial" else " {in_bounds = [true]}"
        if kind == "masked":
            count = self.spell(self.index(lanes + 1))
            rest = f", {self.define(f'vector.create_mask {count} : vector<{lanes}xi1>')}{rest}"
        for _ in range(self.rng.randint(1, 3)):
            if self.chance(0.5):
                read = f"vector.transfer_read {address}, {self.constant(7, 'i32')}{rest}"
                read = f"vector.load {address}" if kind == "load" else read
                value = self.define(f"{read} : {buffer.type}, {vector}")
                self.observe(self.define(f"vector.reduction <add>, {value} : {vector} into i32"))
            else:
                value = self.define(f"vector.broadcast {self.number()} : i32 to {vector}")
                if kind == "load":
                    self.emit(f"vector.store {value}, {address} : {buffer.type}, {vector}")
                else:
                    self.emit(
                        f"vector.transfer_write {value}, {address}{rest} : {vector}, {buffer.type}"
                    )
            if self.chance(0.4):
                self.store()

    def subview(self, source: Buffer, shape: tuple[int, ...]) -> Buffer:
        """`shape` may lack the first dimension."""
        sizes = (1,) * (len(source.shape) - len(shape)) + shape
        starts, steps, strides, offset = [], [], [], source.offset
        for whole, size, stride in zip(source.shape, sizes, source.get_strides(), strict=True):
            step = 2 if 2 * size - 1 <= whole and size > 1 and self.chance(0.3) else 1
            start = self.index(whole - (size - 1) * step)
            starts.append(start.name if isinstance(start, Index) else str(start))
            steps.append(step)
            strides.append(None if stride is None else stride * step)
            if start != 0:
                known = isinstance(start, int) and stride is not None and offset is not None
                offset = (offset or 0) + int(starts[-1]) * (stride or 0) if known else None
        view = Buffer(self.name(), shape, tuple(strides[len(sizes) - len(shape) :]), offset)
        self.emit(
            f"{view.name} = memref.subview {source.name}[{', '.join(starts)}] {list(sizes)} {steps}"
            f" : {source.type} to {view.type}"
        )
        if all(map(str.isdigit, starts)):
            # One element, by both of its names.
            inner = [self.rng.randrange(size) for size in sizes]
            outer = zip(starts, steps, inner, strict=True)
            self.places.append((view, [*inner[len(sizes) - len(shape) :]]))
            self.places.append((source, [int(start) + step * at for start, step, at in outer]))
        return view

    def cast(self, source: Buffer, like: Buffer) -> Buffer:
        if source.type == like.type:
            return source
        return replace(
            like, name=self.define(f"memref.cast {source.name} : {source.type} to {like.type}")
        )

    def find_like(self, like: Buffer) -> Buffer | None:
        """A buffer with the shape and the type of `like`."""
        if like.strides is None or like.offset is not None or any(like.strides):
            source = self.buffer(
                lambda each: (
                    replace(each, name="", hides_shape=False)
                    == replace(like, name="", hides_shape=False)
                )
            )
            return source and self.cast(source, like)
        rank = len(like.shape)
        source = self.buffer(
            lambda each: (
                len(each.shape) >= rank and all(map(int.__ge__, each.shape[-rank:], like.shape))
            )
        )
        if source and source.shape != like.shape:
            source = self.subview(source, like.shape)
        return source and self.cast(source, like)

    def view(self) -> None:
        source = self.buffer() or self.variable
        kind = self.rng.choice(["subview", "subview", "subview", "cast", "select", "reshape"])
        if kind == "subview":
            shape = tuple(self.rng.choice([size, max(size // 2, 2)]) for size in source.shape)
            self.buffers.append(self.subview(source, shape[-1:] if self.chance(0.3) else shape))
            self.places = self.places[-2:]
            for _ in range(self.rng.choice([0, 6])):
                self.rng.choice([self.load, self.store])()
        elif kind == "cast":
            self.buffers.append(self.cast(source, make_general(self.rng, source.shape)))
        elif kind == "select" and (other := self.find_like(source)):
            choice = f"arith.select {self.condition()}, {source.name}, {other.name} : {source.type}"
            self.buffers.append(replace(source, name=self.define(choice)))
        elif source.strides is None and not source.hides_shape:
            self.reshape(source)

    def reshape(self, source: Buffer) -> None:
        size = math.prod(source.shape)
        if self.chance(0.3):
            view = Buffer(self.name(), (2, size // 2), (1, 2))
            layout = f"offset: [0], sizes: [2, {size // 2}], strides: [1, 2]"
            op = f"reinterpret_cast {source.name} to {layout}"
            self.emit(f"{view.name} = memref.{op} : {source.type} to {view.type}")
        else:
            view = Buffer(self.name(), (size,) if source.shape[1:] else (2, size // 2))
            op = f"expand_shape {source.name} [[0, 1]] output_shape {list(view.shape)}"
            op = f"collapse_shape {source.name} [[0, 1]]" if source.shape[1:] else op
            self.emit(f"{view.name} = memref.{op} : {source.type} into {view.type}")
        self.buffers.append(view)

    def fill(self, buffer: Buffer | None = None) -> None:
        buffer = buffer or self.buffer() or self.variable
        self.emit(f"linalg.fill ins({self.number()} : i32) outs({buffer.name} : {buffer.type})")

    def generic(self) -> None:
        target = self.buffer() or self.variable
        source = self.buffer(lambda each: each.shape == target.shape) or target
        loops = ", ".join("ij"[: len(target.shape)])
        same = f"affine_map<({loops}) -> ({loops})>"
        kinds = ", ".join(['"parallel"'] * len(target.shape))
        number, new, old = self.number(), self.name(), self.name()
        self.emit(
            f"linalg.generic {{indexing_maps = [{same}, {same}], iterator_types = [{kinds}]}}"
            f" ins({source.name} : {source.type}) outs({target.name} : {target.type}) {{"
        )
        self.emit(f"^bb0({new}: i32, {old}: i32):")
        result = self.define(f"arith.addi {new}, {self.rng.choice([old, number])} : i32")
        self.emit(f"linalg.yield {result} : i32 }}")

    def copy(self, source: Buffer, target: Buffer) -> None:
        self.emit(f"memref.copy {source.name}, {target.name} : {source.type} to {target.type}")

    def allocate(self, shape: tuple[int, ...], op: str = "alloc") -> Buffer:
        return Buffer(self.define(f"memref.{op}() : {Buffer('', shape).type}"), shape)

    def temporary(self) -> None:
        """A copy always has a new buffer on one side, since its two sides must not overlap."""
        other = self.buffer() or self.variable
        targets = [each for each in self.buffers if each.shape == other.shape]
        own = self.allocate(other.shape)
        if self.chance(0.6):
            self.copy(other, own)
        else:
            self.fill(own)
        before = [*self.buffers], [*self.places]
        self.buffers.append(own)
        for _ in range(2):
            self.places.append((own, [self.index(size) for size in own.shape]))
        only_reads = self.chance(0.4)
        for _ in range(self.rng.randint(1, 3)):
            (self.load if only_reads else self.statement)()
        if targets and self.chance(0.6):
            self.copy(own, self.rng.choice(targets))
            if self.chance(0.3):
                self.statement()
        self.emit(f"memref.dealloc {own.name} : {own.type}")
        self.buffers, self.places = before

    def table(self) -> None:
        first = self.buffer() or self.variable
        kind = f"memref<2x{first.type}>"
        table = self.define(f"memref.alloca() : {kind}")
        for slot, row in enumerate([first, self.find_like(first) or first]):
            self.emit(f"memref.store {row.name}, {table}[{self.constant(slot)}] : {kind}")
        loaded = self.define(f"memref.load {table}[{self.spell(self.index(2))}] : {kind}")
        self.buffers.append(replace(first, name=loaded))

    def poke(self) -> None:
        if buffer := self.buffer(lambda each: each.strides is None):
            address = self.define(
                f"memref.extract_aligned_pointer_as_index {buffer.name} : {buffer.type} -> index"
            )
            number = self.define(f"arith.index_cast {address} : index to i64")
            pointer = self.define(f"llvm.inttoptr {number} : i64 to !llvm.ptr")
            self.emit(f"llvm.store {self.number()}, {pointer} : i32, !llvm.ptr")

    def call(self) -> None:
        if not self.callees:
            return
        callee = self.rng.choice(self.callees)
        passed = [each for each in map(self.find_like, callee.parameters) if each]
        if len(passed) < len(callee.parameters):
            return
        if passed[0].type == passed[-1].type and passed[0].shape == passed[-1].shape:
            passed[-1] = self.rng.choice([passed[0], passed[-1], passed[-1]])
        operands = [
            *(each.name for each in passed),
            self.spell(self.index(INDEX_LIMIT)),
            self.number(),
        ]
        op = f"func.call @{callee.name}"
        if self.chance(0.15):
            op = "func.call_indirect " + self.define(
                f"func.constant @{callee.name} : {callee.type}"
            )
        results = [self.name() for _ in range(1 + (callee.returned is not None))]
        self.emit(f"{', '.join(results)} = {op}({', '.join(operands)}) : {callee.type}")
        self.observe(results[0])
        if callee.returned is not None:
            self.buffers.append(replace(passed[callee.returned], name=results[1]))

    def body(self, least: int = 1, most: int = 3) -> None:
        for _ in range(self.rng.randint(least, most)):
            self.statement()

    def loop(self) -> None:
        dialect, limit = self.rng.choice(["scf", "affine"]), self.rng.choice([2, 3, 4, 4, 8])
        first, step = self.rng.choice([0, 0, 0, 1]), self.rng.choice([1, 1, 1, 2])
        end: Index | int = limit
        if self.chance(0.3):
            end = self.rng.choice(
                [each for each in self.indices if each.is_affine or dialect == "scf"]
            )
            limit = end.limit
        index, carried, result = self.name(), self.name(), self.name()
        if dialect == "scf":
            head = f"{self.constant(first)} to {self.spell(end)} step {self.constant(step)}"
        else:
            bound = end if isinstance(end, int) else f"affine_map<(i) -> (i)>({end.name})"
            head = f"{first} to {bound} step {step}"
        kind = self.rng.choice(["hash", "sum", "none", "none"])
        head = f"{dialect}.for {index} = {head}"
        self.emit(
            f"{head} {{"
            if kind == "none"
            else f"{result} = {head} iter_args({carried} = {self.hash}) -> i32 {{"
        )
        with self.region():
            self.indices.append(Index(index, limit, dialect == "affine"))
            self.hash = carried if kind == "hash" else self.hash
            self.places = self.places if self.chance(0.6) else []
            self.body()
            if kind == "sum":
                op = self.rng.choice(["addi", "subi", "xori", "maxsi", "minui"])
                self.hash = self.define(f"arith.{op} {carried}, {self.hash} : i32")
            if kind != "none":
                self.emit(f"{dialect}.yield {self.hash} : i32")
        self.emit("}")
        self.hash = self.hash if kind == "none" else result

    def sweep(self) -> None:
        """A loop from one buffer to another, which is independent unless the two overlap."""
        source = self.buffer() or self.variable
        target = self.find_like(source) or source
        count, index, number = max(source.shape[-1] - 1, 1), self.name(), self.number()
        self.emit(f"affine.for {index} = 0 to {count} {{")
        row = "".join(f"{self.rng.randrange(min(size, 2))}, " for size in source.shape[:-1])
        read, written = (
            f"{each.name}[{row}{index} + {self.rng.randrange(2)}] : {each.type}"
            for each in (source, target)
        )
        old = self.define(f"affine.load {read}")
        new = self.define(f"arith.addi {old}, {number} : i32")
        self.emit(f"affine.store {new}, {written} }}")

    def swapping_loop(self) -> None:
        one = self.buffer() or self.variable
        other = self.find_like(one) or one
        count, carried, result, left, right = (self.name() for _ in range(5))
        types = f"index, i32, {one.type}, {one.type}"
        zero, limit = self.constant(0), self.spell(self.index(4))
        self.emit(
            f"{result}:4 = scf.while ({count} = {zero}, {carried} = {self.hash},"
            f" {left} = {one.name}, {right} = {other.name}) : ({types}) -> ({types}) {{"
        )
        test = self.define(f"arith.cmpi slt, {count}, {limit} : index")
        self.emit(f"scf.condition({test}) {count}, {carried}, {left}, {right} : {types} }} do {{")
        self.emit(f"^bb0({count}: index, {carried}: i32, {left}: {one.type}, {right}: {one.type}):")
        with self.region():
            self.hash = carried
            self.buffers += [replace(one, name=left), replace(one, name=right)]
            self.body()
            more = self.define(f"arith.addi {count}, {self.constant(1)} : index")
            self.emit(f"scf.yield {more}, {self.hash}, {right}, {left} : {types} }}")
        self.hash = f"{result}#1"
        self.buffers.append(replace(one, name=f"{result}#2"))

    def parallel_loop(self) -> None:
        """Each iteration touches only its own element, or its own row."""
        buffer = self.buffer() or self.variable
        index, number = self.name(), self.number()
        bounds = (
            f"({self.constant(0)}) to ({self.constant(buffer.shape[0])}) step ({self.constant(1)})"
        )
        self.emit(f"scf.parallel ({index}) = {bounds} {{")
        with self.region():
            self.hash, self.numbers = number, []
            for _ in range(self.rng.randint(1, 3)):
                self.places = [
                    (
                        buffer,
                        [Index(index, 0, False), *(self.index(each) for each in buffer.shape[1:])],
                    )
                ]
                spelled = ", ".join(map(self.spell, self.places[0][1]))
                address = f"{buffer.name}[{spelled}] : {buffer.type}"
                if self.chance(0.6):
                    self.observe(self.define(f"memref.load {address}"))
                self.emit(f"memref.store {self.number()}, {address}")
        self.emit("}")

    def branch(self) -> None:
        tested = [each for each in self.indices if each.is_affine]
        kind = self.rng.choice(["scf", "scf", "affine", "cf" if self.depth == 0 else "scf"])
        result = self.name()
        if kind == "cf":
            label = f"^{result[1:]}"
            self.emit(f"cf.cond_br {self.condition()}, {label}_0, {label}_1")
            for arm in range(2):
                self.emit(f"{label}_{arm}:")
                with self.region():
                    self.body(0, 2)
                    self.emit(f"cf.br {label}({self.hash} : i32)")
            self.emit(f"{label}({result}: i32):")
        else:
            test = (
                self.condition()
                if kind == "scf"
                else f"affine_set<(i) : (i - 1 >= 0)>({tested[-1].name})"
            )
            self.emit(f"{result} = {kind}.if {test} -> i32 {{")
            for least, end in (1, "} else {"), (0, "}"):
                with self.region():
                    self.body(least, least + 1)
                    self.emit(f"{kind}.yield {self.hash} : i32 {end}")
        self.hash = result

    def statement(self) -> None:
        weights: dict[Callable[[], None], float] = {
            self.load: 10,
            self.store: 9,
            self.update: 4,
            self.view: 5,
            self.transfer: 2,
            self.call: 3,
            self.fill: 1.5,
            self.generic: 1,
            self.table: 0.4,
            self.poke: 0.15,
        }
        if self.depth < 3 and self.count < 150:
            weights |= {
                self.loop: 6,
                self.sweep: 3,
                self.branch: 3,
                self.temporary: 2.5,
                self.swapping_loop: 0.7,
                self.parallel_loop: 0.5,
            }
        self.rng.choices(list(weights), list(weights.values()))[0]()

    def start(self, parameters: list[Buffer]) -> None:
        self.indices = [Index("%k", INDEX_LIMIT, is_affine=True)]
        self.variable = replace(
            self.variable,
            name=self.define(f"memref.get_global @{self.variable.name} : {self.variable.type}"),
        )
        self.buffers = [self.variable] * (not parameters or self.chance(0.3)) + parameters

    def observe_all(self, buffer: Buffer) -> None:
        indices = [self.name() for _ in buffer.shape]
        results = []
        for index, size in zip(indices, buffer.shape, strict=True):
            carried = self.name()
            results.append(
                self.define(
                    f"affine.for {index} = 0 to {size} iter_args({carried} = {self.hash}) -> i32 {{"
                )
            )
            self.hash = carried
        self.observe(
            self.define(f"affine.load {buffer.name}[{', '.join(indices)}] : {buffer.type}")
        )
        for result in reversed(results):
            self.emit(f"affine.yield {self.hash} : i32 }}")
            self.hash = result

    def finish(self, function: Function, visibility: str) -> str:
        parameters = "".join(f"{each.name}: {each.type}, " for each in function.parameters)
        results = function.type.rpartition("-> ")[2]
        more = (
            "" if function.returned is None else f", {function.parameters[function.returned].name}"
        )
        self.emit(f"return {self.hash}{more} : {results[1:-1]}")
        signature = f"({parameters}%k: index, %x: i32) -> {results}"
        head = f"func.func {visibility} @{function.name}{signature} {{"
        return "\n".join([head, *self.constants.values(), *self.lines, "}\n"])


def make_general(rng: random.Random, shape: tuple[int, ...]) -> Buffer:
    """A type that any buffer of that shape can be cast to."""
    return Buffer("", shape, (None,) * len(shape), None, hides_shape=rng.random() < 0.3)


def generate(seed: int) -> str:
    """The symbols of the program end in its seed. Its entry is `@run_SEED(index, i32) -> i32`."""
    rng = random.Random(seed)
    variable = Buffer(f"variable_{seed}", (8,))
    contents = [rng.randrange(99) for _ in range(8)]
    text = f'memref.global "private" @{variable.name} : {variable.type} = dense<{contents}>\n'
    shapes = [rng.choice(SHAPES) for _ in range(2)]
    functions: list[Function] = []
    for number in range(rng.randint(0, 2)):
        parameters = []
        for position in range(rng.randint(1, 3)):
            like = Buffer("", rng.choice(shapes)) if rng.random() < 0.6 else make_general(rng, (4,))
            parameters.append(replace(like, name=f"%m{position}"))
        function = Function(f"helper{number}_{seed}", parameters, 0 if rng.random() < 0.2 else None)
        writer = FunctionWriter(rng, [*functions], variable)
        writer.start(parameters)
        writer.body(2, 6)
        text += writer.finish(function, "private" if rng.random() < 0.85 else "")
        functions.append(function)

    writer = FunctionWriter(rng, functions, variable)
    writer.start([])
    ops = [rng.choice(["alloc", "alloc", "alloca"]) for _ in range(3)]
    owned = [
        writer.allocate(shape, op) for shape, op in zip([*shapes, shapes[0]], ops, strict=True)
    ]
    for buffer in owned:
        writer.fill(buffer)
    writer.buffers += owned
    writer.body(3, 8)
    for _ in range(2):
        writer.call()
    for buffer in [writer.variable, *owned]:
        if rng.random() < 0.8:
            writer.observe_all(buffer)
    for buffer, op in zip(owned, ops, strict=True):
        if op == "alloc":
            writer.emit(f"memref.dealloc {buffer.name} : {buffer.type}")
    return text + writer.finish(Function(f"run_{seed}", [], None), "")


def generate_module(seeds: range) -> str:
    """Its `@main` prints a line for each program, with a hash of its results."""
    main = ["func.func @main() {", "%x = arith.constant 12345 : i32"]
    main += [f"%k{index} = arith.constant {index} : index" for index in range(INDEX_LIMIT)]
    for seed in seeds:
        last = "%x"
        for index in range(INDEX_LIMIT):
            result = f"%r{seed}_{index}"
            main.append(f"{result} = call @run_{seed}(%k{index}, {last}) : (index, i32) -> i32")
            last = result
        main.append(f"vector.print {last} : i32")
    return "".join(map(generate, seeds)) + "\n".join([*main, "return }\n"])
