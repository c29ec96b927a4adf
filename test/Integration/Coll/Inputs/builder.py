"""Builds a program twice over: as MLIR text, and as steps that run on the model."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import model
from model import END, F64, I1, I64, INDEX, NONE, Type


class UnwindError(Exception):
    """The program threw."""


class TooLongError(Exception):
    """The program is too slow to be worth running."""


@dataclass(eq=False)
class Value:
    name: str
    type: Type

    def __str__(self) -> str:
        return self.name


Step = Value | int | None  # An operand, a field number, or `end`.
Frame = dict[Value, Any]


@dataclass(frozen=True)
class Place:
    """A part of a value."""

    base: Value
    path: tuple[Step, ...] = ()

    def __truediv__(self, step: Step) -> "Place":
        return Place(self.base, (*self.path, step))

    def __str__(self) -> str:
        return f"{self.base}[{join(['end' if step is None else step for step in self.path])}]"

    @property
    def parent(self) -> "Place":
        return Place(self.base, self.path[:-1])

    @property
    def type(self) -> Type:
        part = self.base.type.element if self.base.type.kind == "ref" else self.base.type
        for step in self.path:
            part = part.parts[step] if isinstance(step, int) else part.element
        return part

    def steps(self, frame: Frame) -> list[Any]:
        return [END if s is None else s if isinstance(s, int) else frame[s] for s in self.path]

    def get(self, frame: Frame) -> Any:
        return model.get(frame[self.base], self.steps(frame))

    def change(self, frame: Frame, edit: Callable[[Any], Any]) -> Any:
        return model.change(frame[self.base], self.steps(frame), edit)


@dataclass
class Block:
    arguments: list[Value]
    lines: list[str] = field(default_factory=list)
    steps: list[tuple[list[Value], Callable[[Frame], Sequence[Any]]]] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join(self.lines)


@dataclass
class Function:
    name: str
    body: Block
    result_types: list[Type]


def join(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


class Builder:
    def __init__(self, name: str) -> None:
        self.name = name
        self.aliases: dict[Type, str] = {}
        self.functions: list[str] = []
        self.output: list[int] = []
        self.block = Block([])
        self.numbers = itertools.count()
        self.fuel = 100_000

    def run(self, block: Block, frame: Frame, arguments: Sequence[Any] = ()) -> list[Any]:
        frame.update(zip(block.arguments, arguments, strict=True))
        for results, step in block.steps:
            self.fuel -= 1
            if self.fuel < 0:
                raise TooLongError
            frame.update(zip(results, step(frame), strict=True))
        return [frame[value] for value in block.results]

    # Text

    def spell(self, of: Type) -> str:
        if of.kind in ("seq", "assoc", "ordered", "tuple", "array", "ref"):
            for part in of.parts:
                self.spell(part)
            return self.aliases.setdefault(of, f"!{self.name}_{len(self.aliases)}")
        return of.kind

    def types(self, values: Sequence[Value]) -> str:
        return join([self.spell(value.type) for value in values])

    def typed(self, values: Sequence[Value]) -> str:
        return f"{join(values)} : {self.types(values)}" if values else ""

    def declared(self, values: Sequence[Value]) -> str:
        return join([f"{value}: {self.spell(value.type)}" for value in values])

    def text(self, choose: Callable[[Type], str]) -> str:
        """`choose` gives the implementation of a collection type, or an empty string."""
        lines = []
        for of, alias in self.aliases.items():
            parameters = [self.spell(part) for part in of.parts]
            if of.is_collection and (name := "ordered" if of.kind == "ordered" else choose(of)):
                parameters.append(name)
            size = f"{of.size} x " if of.kind == "array" else ""
            kind = "assoc" if of.is_assoc else of.kind
            lines.append(f"{alias} = !coll.{kind}<{size}{join(parameters)}>")
        return "\n".join(lines + self.functions) + "\n"

    # Structure

    def fresh(self, types: Sequence[Type]) -> list[Value]:
        return [Value(f"%v{next(self.numbers)}", of) for of in types]

    def emit(
        self, text: str, types: Sequence[Type], step: Callable[[Frame], Sequence[Any]]
    ) -> list[Value]:
        results = self.fresh(types)
        self.block.lines.append(f"{join(results)} = {text}" if results else text)
        self.block.steps.append((results, step))
        return results

    def one(self, text: str, of: Type, step: Callable[[Frame], Any]) -> Value:
        return self.emit(text, [of], lambda frame: [step(frame)])[0]

    @contextmanager
    def region(self, types: Sequence[Type] = ()) -> Iterator[Block]:
        outer, self.block = self.block, Block(self.fresh(types))
        yield self.block
        self.block = outer

    def ending(self, block: Block, terminator: str = "scf.yield") -> str:
        return f"{{\n{block}\n{terminator} {self.typed(block.results)}\n}}"

    def define(self, function: Function, visibility: str) -> None:
        body = function.body
        self.functions.append(
            f"func.func {visibility} @{function.name}({self.declared(body.arguments)}) "
            f"-> ({self.types(body.results)}) {self.ending(body, 'func.return')}"
        )

    def call(self, callee: Function, arguments: Sequence[Value]) -> list[Value]:
        return self.emit(
            f"func.call @{callee.name}({join(arguments)}) : ({self.types(arguments)}) -> "
            f"({join([self.spell(of) for of in callee.result_types])})",
            callee.result_types,
            lambda frame: self.run(callee.body, {}, [frame[value] for value in arguments]),
        )

    def branch(self, condition: Value, then: Block, other: Block, as_blocks: bool) -> list[Value]:
        types = self.types(then.results)
        text = f"scf.if {condition} -> ({types}) {self.ending(then)} else {self.ending(other)}"
        if as_blocks:
            merged = self.fresh([value.type for value in then.results])
            text = f"""scf.execute_region -> ({types}) {{
                cf.cond_br {condition}, ^then, ^else
                ^then:\n{then}\ncf.br ^merge({self.typed(then.results)})
                ^else:\n{other}\ncf.br ^merge({self.typed(other.results)})
                ^merge({self.declared(merged)}):\nscf.yield {self.typed(merged)}\n}}"""
        return self.emit(
            text,
            [value.type for value in then.results],
            lambda frame: self.run(then if frame[condition] else other, frame),
        )

    def loop(self, count: Value, inits: list[Value], body: Block, as_blocks: bool) -> list[Value]:
        """`body` takes an i64 counter, then the carried values."""
        first, one = self.constant(0), self.constant(1)
        counter, *carried = body.arguments
        types = self.types(inits)
        pairs = join([f"{a} = {b}" for a, b in zip(carried, inits, strict=True)])
        text = (
            f"scf.for {counter} = {first} to {count} step {one} iter_args({pairs}) -> ({types}) "
            f": i64 {self.ending(body)}"
        )
        if as_blocks:
            more, following = self.fresh([I1, I64])
            text = f"""scf.execute_region -> ({types}) {{
                cf.br ^test({self.typed([first, *inits])})
                ^test({self.declared(body.arguments)}):
                {more} = arith.cmpi ult, {counter}, {count} : i64
                cf.cond_br {more}, ^body, ^exit
                ^body:\n{body}\n{following} = arith.addi {counter}, {one} : i64
                cf.br ^test({self.typed([following, *body.results])})
                ^exit:\nscf.yield {self.typed(carried)}\n}}"""

        def step(frame: Frame) -> list[Any]:
            state = [frame[value] for value in inits]
            for number in range(frame[count]):
                state = self.run(body, frame, [number, *state])
            return state

        return self.emit(text, [value.type for value in inits], step)

    def fold(
        self,
        place: Place,
        inits: list[Value],
        body: Block,
        *,
        update: bool = False,
        reverse: bool = False,
        until: Value | None = None,
    ) -> list[Value]:
        names = len(body.arguments) - len(inits)
        pairs = join([f"{a} = {b}" for a, b in zip(body.arguments[names:], inits, strict=True)])
        text = (
            f"coll.{'update' if update else 'fold'} {'reverse' if reverse else ''} "
            f"{join(body.arguments[:names])} in {place} iter_args({pairs}) -> "
            f"({self.types(inits)}) : {self.spell(place.base.type)} {{\n{body}\n"
            f"coll.yield {self.typed(body.results)} {f'until {until}' if until else ''}\n}}"
        )

        def step(frame: Frame) -> list[Any]:
            container, state = place.get(frame), [frame[value] for value in inits]
            for entry in model.entries(container, reverse):
                state = self.run(body, frame, [*entry[:names], *state])
                if update:
                    container = model.change(container, entry[:1], constantly(state.pop(0)))
                if until and frame[until]:
                    break
            return [place.change(frame, constantly(container))] * update + state

        return self.emit(text, [place.base.type] * update + [value.type for value in inits], step)

    # Scalars

    def constant(self, number: int, of: Type = I64) -> Value:
        return self.one(f"arith.constant {number} : {of.kind}", of, constantly(number))

    def arith(self, name: str, a: Value, b: Value) -> Value:
        operation = {
            "addi": int.__add__,
            "muli": int.__mul__,
            "xori": int.__xor__,
            "remui": int.__mod__,
            "minui": min,
        }[name]
        return self.one(
            f"arith.{name} {a}, {b} : {a.type.kind}",
            a.type,
            lambda frame: operation(frame[a], frame[b]) % 2**a.type.width,
        )

    def less(self, a: Value, b: Value) -> Value:
        text = f"arith.cmpi ult, {a}, {b} : {a.type.kind}"
        return self.one(text, I1, lambda frame: int(frame[a] < frame[b]))

    def select(self, condition: Value, a: Value, b: Value) -> Value:
        text = f"arith.select {condition}, {a}, {b} : {self.spell(a.type)}"
        return self.one(text, a.type, lambda frame: frame[a if frame[condition] else b])

    def convert(self, value: Value, to: Type) -> Value:
        """Converts to or from i64. A float is a small whole number."""
        if value.type == to:
            return value
        if F64 in (value.type, to):
            name = "uitofp" if to == F64 else "fptoui"
        elif INDEX in (value.type, to):
            name = "index_castui"
        else:
            name = "trunci" if to.width < value.type.width else "extui"
        text = f"arith.{name} {value} : {value.type.kind} to {to.kind}"
        return self.one(text, to, lambda frame: frame[value] % 2**to.width)

    # Collections

    def op(self, name: str, place: Place, rest: str = "") -> str:
        return f"coll.{name} {place}{rest} : {self.spell(place.base.type)}"

    def new(self, of: Type) -> Value:
        return self.one(f"coll.new : {self.spell(of)}", of, constantly(model.zero(of)))

    def load(self, place: Place) -> Value:
        if not place.path:
            return place.base
        name = "get" if place.type.is_collection else "read"
        return self.one(self.op(name, place), place.type, place.get)

    def size(self, place: Place) -> Value:
        return self.one(self.op("size", place), INDEX, lambda frame: len(place.get(frame)))

    def has(self, place: Place) -> Value:
        return self.one(
            self.op("has", place),
            I1,
            lambda frame: int(model.has(place.parent.get(frame), place.steps(frame)[-1])),
        )

    def update(self, text: str, place: Place, edit: Callable[[Frame, Any], Any]) -> Value:
        return self.one(
            text, place.base.type, lambda frame: place.change(frame, lambda old: edit(frame, old))
        )

    def write(self, place: Place, value: Value) -> Value:
        return self.update(self.op("write", place, f", {value}"), place, lambda f, _: f[value])

    def insert(self, place: Place, value: Value | None) -> Value:
        blank = model.zero(place.type)
        return self.update(
            self.op("insert", place, f", {value}" if value else ""),
            place.parent,
            lambda frame, old: model.insert(
                old, place.steps(frame)[-1], frame[value] if value else blank, bool(value)
            ),
        )

    def remove(self, place: Place) -> Value:
        return self.update(
            self.op("remove", place),
            place.parent,
            lambda frame, old: model.remove(old, place.steps(frame)[-1]),
        )


def constantly(value: Any) -> Callable[[Any], Any]:
    return lambda _: value


def entry_types(container: Type) -> list[Type]:
    return [container.key] + [container.element] * (container.element != NONE)
