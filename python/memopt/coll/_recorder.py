"""Recording the statements of one function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import TypeVar

from memopt._attributes import quote
from memopt._diagnostics import Location
from memopt.coll._errors import get_location, misuse
from memopt.coll._tree import (
    Access,
    Block,
    Body,
    Each,
    If,
    Jump,
    Op,
    Order,
    Place,
    Statement,
    Value,
    Variable,
)
from memopt.coll._types import Type

B = TypeVar("B", bound=Block)

current: ContextVar["Recorder"] = ContextVar("current")


def get_recorder() -> "Recorder":
    recorder = current.get(None)
    if not recorder:
        raise misuse("this works only in a @coll.function, while coll.build runs it")
    return recorder


class Part:
    """What is known of a name for a collection inside another, or for a copy of `place`."""

    def __init__(self, place: Place, block: Block, time: int, is_copy: bool) -> None:
        self.place, self.block, self.is_copy = place, block, is_copy
        self.location = get_location()
        self.start = self.last_use = time
        # The line that may have replaced or moved the collection, or changed a copy's original.
        self.disturbed_at: Location | None = None


class Recorder:
    def __init__(self, location: Location, result_type: Type | None) -> None:
        self.time = 0
        self.body = Body(None, location, 0)
        self.block: Block = self.body
        self.parts: dict[Variable, list[Part]] = {}
        self.copies: dict[Variable, list[Part]] = {}
        self.parameters: set[Variable] = set()
        self.changed: set[Variable] = set()
        self.lines_of_blocks: set[tuple[FrameType, int]] = set()
        self.result = (
            Variable(result_type, self.body, location, is_kept=True) if result_type else None
        )

    def tick(self) -> int:
        self.time += 1
        return self.time

    def add(self, statement: Statement) -> None:
        self.tick()
        self.block.statements.append(statement)
        if isinstance(statement, Access | Jump):
            for variable in statement.get_assigned():
                for block in self.get_open_blocks():
                    if block is variable.block:
                        break
                    block.assigned[variable] = None

    def get_open_blocks(self) -> Iterator[Block]:
        """Yield them from the innermost."""
        block: Block | None = self.block
        while block:
            yield block
            block = block.parent

    def check_visible(self, made: Value | Variable | Part) -> None:
        if made.block in self.get_open_blocks():
            return
        line = made.location.start_line
        block = made.block
        while block.parent:
            block = block.parent
        if block is not self.body:
            raise misuse(
                f"the value from line {line} is of another function; pass it as an argument"
            )
        raise misuse(
            f"the value from line {line} is used outside the block that made it; to carry it out, "
            "make a coll.var before the block, and change that with += or coll.assign"
        )

    def make_value(self, type: str) -> Value:
        return Value(type, self.block, get_location())

    def run(self, text: str, operands: tuple[Value, ...], types: list[str]) -> tuple[Value, ...]:
        for operand in operands:
            self.check_visible(operand)
        results = tuple(map(self.make_value, types))
        self.add(Op(get_location(), text, operands, results))
        return results

    def compute(self, type: str, text: str, *operands: Value) -> Value:
        return self.run(text, operands, [type])[0]

    def require(self, condition: Value, message: str) -> None:
        self.run(f"cf.assert {{}}, {quote(message)}", (condition,), [])

    def _access(self, access: Access) -> None:
        self.check_visible(access.place.variable)
        for operand in access.operands:
            self.check_visible(operand)
        self.add(access)

    def query(
        self, name: str, place: Place, type: str, *operands: Value, last: str = "", rest: str = ""
    ) -> Value:
        result = self.make_value(type)
        self._access(Access(result.location, name, place, last, rest, operands, result))
        place.variable.last_read = self.time
        return result

    def update(
        self, name: str, place: Place, *operands: Value, last: str = "", rest: str = ""
    ) -> None:
        self._access(Access(get_location(), name, place, last, rest, operands, None))
        place.variable.last_read = self.time
        self.changed.add(place.variable)
        is_whole = name == "write" and not last
        self._outdate(self.copies, place, lambda depth: is_whole or depth <= len(place.steps))

    def set_order(self, order: Order | None) -> None:
        """Give the op that was recorded last a region."""
        access = self.block.statements[-1]
        assert isinstance(access, Access)
        access.order = order

    def load(self, place: Place) -> Value:
        return self.query("get", place, place.type.mlir)

    def store(self, place: Place, value: Value) -> None:
        self.update("write", place, value, rest=", {}")

    def declare(self, type: Type, value: Value) -> Place:
        place = Place(Variable(type, self.block, get_location()), type)
        self.store(place, value)
        self.changed.remove(place.variable)
        return place

    def make_block(self, kind: type[B], *, repeats: bool = False) -> B:
        return kind(self.block, get_location(), self.tick(), self.block.loop_depth + repeats)

    @contextmanager
    def enter(self, block: Block) -> Iterator[None]:
        outer, self.block = self.block, block
        try:
            yield
        finally:
            self.block, block.end = outer, self.tick()

    def add_if(self, condition: Value) -> If:
        self.check_visible(condition)
        branch = If(get_location(), condition, self.make_block(Block), self.make_block(Block))
        self.add(branch)
        return branch

    def jump(self, name: str) -> None:
        """Record a `break_`, `continue_` or `return_`."""
        blocks = []
        for block in self.get_open_blocks():
            if block.is_expression:
                raise misuse(f"coll.{name} cannot leave a function that computes a value")
            blocks.append(block)
            if isinstance(block, Body) and name != "return_":
                break
        if blocks[-1] is self.body and name != "return_":
            raise misuse(f"coll.{name} is not inside a loop of coll")
        flags = []
        for block in blocks:
            block.has_jump = True
            if isinstance(block, Body):
                block.is_passed |= block is not blocks[-1]
                block.skip = block.skip or block.make_flag()
                flags.append(block.skip)
                if name != "continue_" and block is not self.body:
                    block.stop = block.stop or block.make_flag()
                    flags.append(block.stop)
        self.add(Jump(get_location(), flags))

    def is_traversed(self, place: Place) -> bool:
        """Whether the present block is in a loop over just that place."""
        loops = (block.parent.statements[-1] for block in self.get_open_blocks() if block.parent)
        return any(isinstance(loop, Each) and loop.place == place for loop in loops)

    def add_part(self, place: Place, *, is_copy: bool = False) -> Part:
        part = Part(place, self.block, self.tick(), is_copy)
        (self.copies if is_copy else self.parts).setdefault(place.variable, []).append(part)
        return part

    def use_part(self, part: Part) -> None:
        self.check_visible(part)
        if part.disturbed_at:
            raise _report_disturbed(part, part.disturbed_at)
        part.last_use = self.tick()

    def disturb(self, place: Place) -> None:
        """Note that the elements of the collection at `place` may be replaced or moved.

        A name for a collection in one of them would then mean another than it does in Python.
        """
        self._outdate(self.parts, place, lambda depth: depth > len(place.steps))

    def _outdate(
        self, known: dict[Variable, list[Part]], place: Place, is_reached: Callable[[int], bool]
    ) -> None:
        if not known.get(place.variable):
            return
        loops = [
            b for b in self.get_open_blocks() if b.parent and b.loop_depth > b.parent.loop_depth
        ]
        intact = []
        for part in known[place.variable]:
            if not is_reached(len(part.place.steps)) or not place.may_overlap(part.place):
                intact.append(part)
                continue
            part.disturbed_at = get_location()
            if any(part.start < loop.start < part.last_use for loop in loops):
                raise _report_disturbed(part, part.disturbed_at)
        known[place.variable] = intact


def _report_disturbed(part: Part, where: Location) -> Exception:
    if part.is_copy:
        return misuse(
            f"the collection from line {part.location.start_line} is a copy, and is used after "
            f"line {where.start_line} may have changed its original; index that, or take a .copy()"
        )
    return misuse(
        f"the inner collection from line {part.location.start_line} is used after line "
        f"{where.start_line} may have replaced or moved it; look it up again, or take a .copy()"
    )
