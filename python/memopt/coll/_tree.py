"""A function as the builder records it: nested blocks of statements on mutable variables.

Times count the steps of one recording. They tell whether a variable is still read after a block.
"""

from dataclasses import dataclass, field

from memopt._diagnostics import Location
from memopt.coll._types import BOOL, Type


@dataclass(eq=False)
class Block:
    parent: "Block | None"
    location: Location
    start: int
    loop_depth: int = 0
    end: int = 0
    # Whether it only computes a value, and so must run to its end.
    is_expression: bool = False
    # Whether a jump may skip the rest of it.
    has_jump: bool = False
    statements: list["Statement"] = field(default_factory=list)
    # The outer variables that it assigns, as an ordered set.
    assigned: dict["Variable", None] = field(default_factory=dict)
    # The `if_` and each `elif_` that an `else_` could continue.
    chain: list["If"] = field(default_factory=list)


@dataclass(eq=False)
class Value:
    """An SSA value, with its type as MLIR spells it."""

    type: str
    block: Block
    location: Location


@dataclass(eq=False)
class Variable:
    type: Type
    block: Block
    location: Location
    last_read: int = 0
    # Whether it is read when its block ends.
    is_kept: bool = False


@dataclass(eq=False)
class Body(Block):
    """The block of a loop or function. A jump sets flags, which are made when it needs them."""

    # The rest of this round is skipped.
    skip: Variable | None = None
    # This round is the last.
    stop: Variable | None = None
    # Whether a jump leaves more than this loop.
    is_passed: bool = False

    def make_flag(self) -> Variable:
        return Variable(BOOL, self, self.location, is_kept=True)


@dataclass(frozen=True)
class Place:
    """A variable, or a part of it. A step is a field, a key, a position or a loop's element."""

    variable: Variable
    type: Type
    steps: tuple["int | Value | Each", ...] = ()

    def enter(self, step: "int | Value | Each") -> "Place":
        part = self.type.parts[step if isinstance(step, int) else -1]
        return Place(self.variable, part, (*self.steps, step))

    def may_overlap(self, other: "Place") -> bool:
        steps = zip(self.steps, other.steps, strict=False)
        return self.variable is other.variable and not any(
            isinstance(ours, int) and ours != theirs for ours, theirs in steps
        )


@dataclass(eq=False)
class Statement:
    location: Location

    def get_blocks(self) -> list[Block]:
        return []

    def get_assigned(self) -> list[Variable]:
        return [variable for block in self.get_blocks() for variable in block.assigned]

    def may_jump(self) -> bool:
        return any(b.is_passed if isinstance(b, Body) else b.has_jump for b in self.get_blocks())


@dataclass(eq=False)
class Op(Statement):
    """An op whose text has a `{}` for each operand."""

    text: str
    operands: tuple[Value, ...]
    results: tuple[Value, ...]


@dataclass(eq=False)
class Order:
    """The region of a sort or its like, which computes the key of an element."""

    block: Block
    element: Value
    key: Value


@dataclass(eq=False)
class Access(Statement):
    """An op of `coll` on a place. Without a result, it changes the place's variable.

    `get` and `write` also serve for a whole variable, and `get` for a number.
    """

    name: str
    place: Place
    # The last step of the path, and what follows the path, with a `{}` for each operand.
    last: str
    rest: str
    operands: tuple[Value, ...]
    result: Value | None
    order: "Order | None" = None

    def get_assigned(self) -> list[Variable]:
        return [] if self.result else [self.place.variable]


@dataclass(eq=False)
class Jump(Statement):
    flags: list[Variable]

    def get_assigned(self) -> list[Variable]:
        return self.flags

    def may_jump(self) -> bool:
        return True


@dataclass(eq=False)
class If(Statement):
    condition: Value
    then: Block
    otherwise: Block

    def get_blocks(self) -> list[Block]:
        return [self.then, self.otherwise]


@dataclass(eq=False)
class Loop(Statement):
    body: Body

    def get_blocks(self) -> list[Block]:
        return [self.body]


@dataclass(eq=False)
class While(Loop):
    test: Block
    condition: Value

    def get_blocks(self) -> list[Block]:
        return [self.test, self.body]


@dataclass(eq=False)
class Count(Loop):
    start: Value
    end: Value
    counter: Value


@dataclass(eq=False)
class Each(Loop):
    place: Place
    key: Value
    is_reversed: bool

    @property
    def changes_collection(self) -> bool:
        return self.place.variable in self.body.assigned
