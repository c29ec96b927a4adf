"""Makes random programs that are well typed, never fault, and print the same in any order
of an unordered assoc."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import model
from builder import (
    Block,
    Builder,
    Frame,
    Function,
    Place,
    Step,
    TooLongError,
    UnwindError,
    Value,
    constantly,
    entry_types,
)
from model import F64, I1, I64, INDEX, NONE, Type

SCALARS = [I64, I64, I64, Type("i32"), Type("i8"), Type("i100"), I1, F64]
KEYS = [I64, I64, I64, Type("i32"), Type("i16"), INDEX, F64, Type("tuple", (Type("i16"), I64))]


class Generator(Builder):
    def __init__(self, seed: int) -> None:
        super().__init__(f"p{seed}")
        self.random = random.Random(seed)
        self.shapes = [self.random_type(depth) for depth in (1, 2, 3)]
        self.object = Type("ref", (Type("tuple", (I64, self.random.choice(self.shapes))),))
        self.callees: list[Function] = []
        self.digests: dict[Type, Function] = {}
        # What is in scope: values, and places that are known to exist.
        self.values: list[Value] = []
        self.places: list[Place] = []
        self.ref = Value("", self.object)
        self.depth = 0
        # Set in a loop over an unordered assoc, whose steps must commute.
        self.pure = False

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def random_type(self, depth: int) -> Type:
        if depth == 0:
            return self.random.choice(SCALARS)
        part = self.random_type(depth - 1)
        kind = self.random.choice(["seq"] * 3 + ["assoc"] * 4 + ["ordered", "tuple", "array"])
        if kind == "tuple":
            return Type(kind, (part, self.random_type(self.random.randrange(depth)), I64))
        if kind == "array":
            return Type(kind, (part,), self.random.choice([2, 17] if depth < 3 else [2]))
        if kind == "seq":
            return Type(kind, (part,))
        is_set = depth == 1 and self.chance(0.5)
        return Type(kind, (self.random.choice(KEYS), NONE if is_set else part))

    # Choosing operands

    def keep(self, *values: Value) -> None:
        self.values += values

    def recent(self, items: Sequence[Any]) -> Any:
        return items[-1] if self.chance(0.6) else self.random.choice(items)

    def number(self, bound: int, of: Type = I64) -> Value:
        if self.chance(0.4):
            return self.convert(self.constant(self.random.randrange(bound)), of)
        return self.convert(self.arith("remui", self.operand(I64), self.constant(bound)), of)

    def operand(self, of: Type) -> Value:
        found = [value for value in self.values if value.type == of]
        if found and self.chance(0.9):
            value: Value = self.recent(found)
            return value
        if of.parts:
            return self.new(of)
        return self.constant(self.random.getrandbits(62)) if of == I64 else self.number(99, of)

    def give(self, of: Type) -> Value:
        """Returns an operand that is most often not used again."""
        value = self.operand(of)
        self.retire(value)
        return value

    def retire(self, value: Value) -> None:
        if value.type.parts and self.chance(0.75):
            self.values = [other for other in self.values if other is not value]
            self.places = [place for place in self.places if place.base is not value]

    def key(self, of: Type, number: Value | None = None) -> Value:
        if not of.parts:
            return self.convert(number, of) if number else self.number(6, of)
        key = self.write(Place(self.new(of), (0,)), self.number(2, of.parts[0]))
        return self.write(Place(key, (1,)), number or self.number(3))

    def position(self, limit: Value) -> Value:
        return self.arith("minui", self.number(4, INDEX), limit)

    def any_step(self, place: Place) -> Step:
        for known in self.places[::-1]:
            if known.path and known.parent.type == place.type and self.chance(0.5):
                return known.path[-1]
        return self.key(place.type.key)

    def updated(self, old: Place, base: Value) -> Place:
        """Notes an update after which the path of `old` still exists."""
        self.retire(old.base)
        self.keep(base)
        self.places.append(Place(base, old.path))
        return self.places[-1]

    def enter(self, place: Place) -> Place:
        """Goes one step deeper, and inserts the element if it might not exist."""
        of = place.type
        if of.kind == "tuple":
            return place / self.random.randrange(len(of.parts))
        if of.kind == "array":
            return place / self.number(of.size, INDEX)
        if of.is_assoc:
            entry = place / self.any_step(place)
            return self.updated(entry, self.insert(entry, None))
        size = self.size(place)
        entry = place / (size if self.chance(0.5) else self.position(size))
        return self.updated(entry, self.insert(place / None, None))

    def place(self, fits: Callable[[Place], bool], root: Value | None = None) -> Place | None:
        for _ in range(4):
            if root:
                place = Place(root)
            elif self.places and self.chance(0.5):
                place = self.recent(self.places)
                place = Place(place.base, place.path[: self.random.randint(1, 4)])
            else:
                found = [value for value in self.values if value.type.parts]
                place = Place(self.recent(found or [self.new(self.random.choice(self.shapes))]))
            while place.type.parts and place.type.element != NONE:
                if fits(place) and self.chance(0.6):
                    break
                place = self.enter(place)
            if fits(place):
                return place
            root = root and place.base
        return None

    def element(self) -> Place | None:
        return self.place(lambda place: bool(place.path) and place.type != NONE)

    def collection(self) -> Place | None:
        return self.place(lambda place: place.type.is_collection)

    # Observing

    def digest(self, value: Value) -> Value:
        of = value.type
        if not of.parts:
            return self.convert(value, I64)
        if of not in self.digests:
            with self.region([of]) as body:
                body.results = [self.digest_parts(body.arguments[0])]
            self.digests[of] = Function(f"{self.name}_digest{len(self.digests)}", body, [I64])
            self.define(self.digests[of], "private")
        return self.call(self.digests[of], [value])[0]

    def mix(self, values: Sequence[Value]) -> Value:
        total = self.constant(7)
        for value in values:
            total = self.arith("addi", total, self.digest(value))
            total = self.arith("muli", total, self.arith("addi", total, self.constant(1_000_003)))
        return total

    def digest_parts(self, value: Value) -> Value:
        if value.type.kind == "tuple":
            return self.mix([self.load(Place(value, (n,))) for n in range(len(value.type.parts))])
        with self.region([*entry_types(value.type), I64]) as body:
            *entry, total = body.arguments
            body.results = [self.arith("addi", total, self.mix(entry))]
        return self.fold(Place(value), [self.constant(1)], body)[0]

    def show(self, value: Value) -> None:
        number = self.digest(value)
        self.keep(number)
        if not self.pure:
            self.emit(
                f"func.call @show({number}) : (i64) -> ()",
                [],
                lambda frame: self.output.append(frame[number]) or [],
            )

    # Statements

    def do_show(self) -> None:
        self.show(self.random.choice(self.values))

    def do_new(self) -> None:
        of = self.random.choice(self.shapes)
        if of.kind != "seq":
            return self.keep(self.new(of))
        sizes = [self.number(4, INDEX) for _ in range(1 + (of.element.kind == "seq"))]

        def step(frame: Frame) -> Any:
            row = model.zero(of.element)
            if len(sizes) == 2:
                row = (model.zero(of.element.element),) * frame[sizes[1]]
            return (row,) * frame[sizes[0]]

        self.keep(self.one(f"coll.new({', '.join(map(str, sizes))}) : {self.spell(of)}", of, step))

    def do_load(self) -> None:
        if place := self.element():
            value = self.load(place)
            self.keep(value) if value.type.parts else self.show(value)

    def do_query(self) -> None:
        if place := self.collection():
            ask = self.chance(0.5)
            self.show(self.has(place / self.any_step(place)) if ask else self.size(place))

    def do_write(self) -> None:
        if place := self.element():
            old = Place(place.base, place.path)
            self.updated(place, self.write(place, self.give(place.type)))
            if self.chance(0.2):
                self.show(self.load(old))

    def do_insert(self) -> None:
        if not (place := self.collection()):
            return
        of = place.type
        step = self.any_step(place) if of.is_assoc else None
        if not of.is_assoc and self.chance(0.4):
            step = self.position(self.size(place))
        value = self.give(of.element) if of.element != NONE and self.chance(0.8) else None
        self.updated(place / step if step else place, self.insert(place / step, value))

    def do_fill(self) -> None:
        """Inserts enough to make a table grow, and erases some again."""
        if not (place := self.collection()) or self.depth > 1:
            return
        with self.region([I64, place.base.type]) as body:
            counter, base = body.arguments
            inner = Place(base, place.path)
            if place.type.is_assoc:
                key = self.key(place.type.key, self.arith("muli", counter, self.constant(5)))
                inner = Place(self.insert(inner / key, None), place.path)
                key = self.key(place.type.key, self.arith("muli", counter, self.constant(2)))
                body.results = [self.remove(inner / key)]
            else:
                body.results = [self.insert(inner / None, None)]
        count = self.constant(self.random.randrange(60 if place.type.is_assoc else 9))
        self.updated(place, self.loop(count, [place.base], body, False)[0])

    def do_remove(self) -> None:
        if place := self.collection():
            entry = place / self.any_step(place) if place.type.is_assoc else self.enter(place)
            self.updated(entry.parent, self.remove(entry))

    def do_clear(self) -> None:
        if place := self.collection():
            blank = model.zero(place.type)
            self.updated(place, self.update(self.op("clear", place), place, lambda *_: blank))

    def do_reserve(self) -> None:
        if place := self.collection():
            text = self.op("reserve", place, f", {self.number(99, INDEX)}")
            self.updated(place, self.update(text, place, lambda _, old: old))

    def do_take(self) -> None:
        if place := self.element():
            blank = constantly(model.zero(place.type))
            rest, part = self.emit(
                self.op("take", place),
                [place.base.type, place.type],
                lambda frame: [place.change(frame, blank), place.get(frame)],
            )
            self.keep(part)
            self.updated(place, rest)

    def do_write_back(self) -> None:
        if place := self.place(lambda place: bool(place.path and place.type.parts)):
            self.keep(self.load(place))
            self.statements(self.random.randint(1, 3))
            self.updated(place, self.write(place, self.give(place.type)))

    def do_copy(self) -> None:
        if place := self.place(lambda place: bool(place.type.parts)):
            self.keep(self.one(self.op("copy", place), place.type, place.get))
            self.emit(f"coll.delete {place.base} : {self.spell(place.base.type)}", [], lambda _: [])

    def do_range(self) -> None:
        if not (place := self.collection()):
            return
        source = self.operand(place.type)
        if place.type.is_assoc:
            text = self.op("insert_range", place, f", {source}")
            self.updated(place, self.update(text, place, lambda f, old: old | f[source]))
            return
        name = self.random.choice(["copy", "remove_range", "insert_range"])
        to = self.position(self.size(Place(source) if name == "insert_range" else place))
        start, at = self.position(to), self.position(self.size(place))
        span = f" from {start} to {to}"
        if name == "copy":
            text = self.op(name, place, span)
            self.keep(self.one(text, place.type, lambda f: place.get(f)[f[start] : f[to]]))
            return

        def edit(f: Frame, old: Any) -> Any:
            if name == "remove_range":
                return old[: f[start]] + old[f[to] :]
            return old[: f[at]] + f[source][f[start] : f[to]] + old[f[at] :]

        rest = span if name == "remove_range" else f", {source}{span} at {at}"
        self.updated(place, self.update(self.op(name, place, rest), place, edit))

    def do_select(self) -> None:
        of, condition = self.random.choice(self.shapes), self.number(2, I1)
        self.keep(self.select(condition, self.give(of), self.give(of)))

    def carried_types(self) -> list[Type]:
        types = [value.type for value in self.values if value.type.parts] or self.shapes
        return [self.recent(types) for _ in range(self.random.randint(1, 2))] + [I64]

    @contextmanager
    def scope(self, types: Sequence[Type] = ()) -> Iterator[Block]:
        saved = self.values[:], self.places[:], self.pure, self.ref
        self.depth += 1
        with self.region(types) as block:
            self.keep(*[value for value in block.arguments if value.type != self.object])
            yield block
        self.depth -= 1
        self.values, self.places, self.pure, self.ref = saved

    def body(self, types: Sequence[Type]) -> list[Value]:
        self.statements(self.random.randint(0, 3))
        return [self.give(of) for of in types]

    def do_branch(self) -> None:
        place = self.collection() if self.chance(0.6) else None
        entry = place and place / self.any_step(place)
        condition = self.has(entry) if entry else self.number(2, I1)
        types = self.carried_types()
        with self.scope() as then:
            self.places += [entry] if entry else []
            then.results = self.body(types)
        with self.scope() as other:
            other.results = self.body(types)
        for of in types:
            self.give(of)
        self.keep(*self.branch(condition, then, other, self.chance(0.3)))

    def do_loop(self) -> None:
        types = self.carried_types()
        count, inits = self.number(4), [self.give(of) for of in types]
        with self.scope([I64, *types]) as body:
            body.results = self.body(types)
        self.keep(*self.loop(count, inits, body, self.chance(0.3)))

    def do_fold(self) -> None:
        place = self.place(lambda place: place.type.is_collection or place.type.kind == "array")
        if not place:
            return
        of = place.type
        update, unordered = of.element != NONE and self.chance(0.5), of.kind == "assoc"
        types = [I64] if unordered else self.carried_types()
        if update:
            self.retire(place.base)
        inits, until = [self.give(part) for part in types], None
        with self.scope([*entry_types(of), *types]) as body:
            if unordered:
                self.pure = True
                self.values.pop()
                self.keep(self.mix(body.arguments[:-1]))
            body.results = self.body([of.element] * update + types)
            if unordered:
                body.results[-1] = self.arith("addi", body.arguments[-1], body.results[-1])
            elif self.chance(0.4):
                until = self.less(self.number(3), self.constant(1))
        reverse = self.chance(0.3)
        self.keep(*self.fold(place, inits, body, update=update, reverse=reverse, until=until))

    def do_call(self) -> None:
        if self.callees and not self.pure:
            callee = self.random.choice(self.callees)
            arguments = [self.give(value.type) for value in callee.body.arguments[2:]]
            self.keep(*self.call(callee, [self.ref, self.number(3), *arguments]))

    def do_object(self) -> None:
        if self.pure:
            return
        place, ref = Place(self.ref, (1,)), self.ref

        def swap(frame: Frame, new: Any) -> Any:
            old, frame[ref][1] = frame[ref][1], new
            return old

        if self.chance(0.1):
            blank = model.zero(place.type)
            self.keep(self.one(self.op("ref.take", place), place.type, lambda f: swap(f, blank)))
        elif self.chance(0.8):
            self.keep(self.one(self.op("ref.read", place), place.type, place.get))
        self.statements(self.random.randint(0, 2))
        if self.chance(0.7):
            value = self.give(place.type)
            text = self.op("ref.write", place, f", {value}")
            self.emit(text, [], lambda frame: [swap(frame, frame[value])][:0])

    def do_throw(self) -> None:
        def step(frame: Frame) -> list[Any]:
            if frame[number] == 0:
                raise UnwindError
            return []

        if not self.pure:
            number = self.arith("remui", self.operand(I64), self.constant(7))
            self.emit(f"func.call @throwIfZero({number}) : (i64) -> ()", [], step)

    def statements(self, count: int) -> None:
        simple = [self.do_load, self.do_query, self.do_write, self.do_insert] * 4
        simple += [self.do_show, self.do_remove] * 2
        simple += [self.do_new, self.do_clear, self.do_take, self.do_copy, self.do_range]
        simple += [self.do_reserve, self.do_select, self.do_fill, self.do_call, self.do_call]
        nested = [self.do_branch, self.do_loop, self.do_fold, self.do_write_back] * 3
        nested += [self.do_object, self.do_object, self.do_throw]
        for _ in range(count):
            self.random.choice(simple + nested * (self.depth < 3))()

    # Functions

    def add_callee(self) -> None:
        """A callee takes the object, a depth of recursion, and some values."""
        types = self.random.choices(self.shapes, k=self.random.randint(1, 2))
        result_types = [*self.random.choices(types, k=self.random.randint(0, 2)), I64]
        with self.scope([self.object, I64, *types]) as body:
            callee = Function(f"{self.name}_f{len(self.callees)}", body, result_types)
            self.ref, depth = body.arguments[:2]
            self.statements(2)
            with self.scope() as then:
                arguments = [self.give(of) for of in types]
                less = self.arith("addi", depth, self.constant(2**64 - 1))
                self.keep(*self.call(callee, [self.ref, less, *arguments]))
                then.results = self.body(result_types)
            with self.scope() as other:
                other.results = self.body(result_types)
            body.results = self.branch(self.less(self.constant(0), depth), then, other, False)
        self.define(callee, self.random.choice(["private", ""]))
        self.callees.append(callee)

    def build(self) -> None:
        """Defines NAME_start, NAME_run and NAME_finish, and runs them on the model."""
        for _ in range(2):
            self.add_callee()
        spelled = self.spell(self.object)
        with self.scope() as start:
            blank = model.zero(self.object.element)
            start.results = [self.one(f"coll.ref.new : {spelled}", self.object, lambda _: [*blank])]
        with self.scope([self.object]) as run:
            self.ref, self.depth = run.arguments[0], 0
            self.keep(self.constant(self.random.getrandbits(62)))
            self.statements(14)
            for value in self.values[-8:]:
                self.show(value)
        with self.scope([self.object]) as finish:
            place = Place(finish.arguments[0], (1,))
            self.show(self.one(self.op("ref.read", place), place.type, place.get))
            self.emit(f"coll.ref.free {place.base} : {spelled}", [], lambda _: [])
        self.define_and_run(start, run, finish)

    def define_and_run(self, start: Block, run: Block, finish: Block) -> None:
        for name, body in (("start", start), ("run", run), ("finish", finish)):
            self.define(Function(f"{self.name}_{name}", body, []), "")

        made = self.run(start, {})
        with suppress(UnwindError):
            self.run(run, {}, made)
        self.run(finish, {}, made)


def generate(first_seed: int, count: int, kind: type[Generator] = Generator) -> list[Generator]:
    """Returns the programs of `count` seeds, but for those that run too long."""
    programs = []
    for seed in range(first_seed, first_seed + count):
        with suppress(TooLongError):
            program = kind(seed)
            program.build()
            programs.append(program)
    return programs
