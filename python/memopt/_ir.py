"""The parts of a module, under the names of upstream's `mlir.ir`.

A module never changes, and each of its parts keeps it alive.
"""

import enum
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Self, TypeVar

from memopt import _highlight, _native
from memopt._diagnostics import Location, check_type, make_location

_Handle = TypeVar("_Handle", _native.Operation, _native.Block, _native.Region, _native.Value)


class _Part(Generic[_Handle]):
    """Two wrappers of one thing are equal."""

    def __init__(self, handle: _Handle) -> None:
        if type(handle).__module__ != _native.__name__:
            raise TypeError(f"get each {type(self).__name__} from a Module")
        self._handle: _Handle = handle

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, _Part)
            and type(self._handle) is type(other._handle)
            and self._handle.key() == other._handle.key()
        )

    def __hash__(self) -> int:
        return hash(self._handle.key())

    def __deepcopy__(self, memo: object) -> Self:
        return self


class WalkOrder(enum.Enum):
    """Whether `Operation.walk` visits an op before or after those in its regions."""

    PRE_ORDER = 0
    POST_ORDER = 1


class WalkResult(enum.Enum):
    """How `Operation.walk` goes on. `SKIP` leaves out an op's regions, in pre-order."""

    ADVANCE = 0
    INTERRUPT = 1
    SKIP = 2


@dataclass(frozen=True, repr=False)
class Type:
    """The type of a value. Types that print alike are equal, also across modules."""

    _text: str

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Type({self._text})"


class Attribute:
    """A constant that an op carries. Attributes that print alike are equal."""

    def __init__(self, handle: _native.Attribute) -> None:
        self._handle = handle

    @property
    def value(self) -> Any:
        """What a builtin attribute holds: a bool, int, float, str, list or dict.

        A symbol reference gives its name, and a unit attribute True. Any other attribute is its
        own value.
        """
        held = self._handle.value()
        if isinstance(held, list):
            return [Attribute(each).value for each in held]
        if isinstance(held, dict):
            return {name: Attribute(each).value for name, each in held.items()}
        return self if held is None else held

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Attribute) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        return self._handle.get_asm()

    def __repr__(self) -> str:
        return f"Attribute({self})"


class OpOperand(NamedTuple):
    """One use of a value: `owner.operands[operand_number]`."""

    owner: "Operation"
    operand_number: int


class Value(_Part[_native.Value]):
    """An SSA value: an `OpResult` or a `BlockArgument`."""

    @property
    def type(self) -> Type:
        """Its type."""
        return Type(self._handle.type())

    @property
    def owner(self) -> "Operation | Block":
        """The op or the block that defines it."""
        definition = self._handle.definition()
        return wrap_operation(definition) if definition else Block(self._handle.block())

    @property
    def uses(self) -> list[OpOperand]:
        """The operands that it is, in no particular order."""
        return [OpOperand(wrap_operation(op), number) for op, number in self._handle.uses()]

    @property
    def location(self) -> Location | None:
        """Its place in the source, if it has one."""
        return make_location(self._handle.location())

    @property
    def variable(self) -> str | None:
        """The source variable that holds it or, for a stack slot, lives in it. Needs `-g`."""
        return self._handle.variable() or None

    def get_name(self) -> str:
        """Return its name in the module's text, such as `%3`."""
        return self._handle.name()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.get_name()}: {self.type}>"


class OpResult(Value):
    """A value that an op defines."""

    @property
    def result_number(self) -> int:
        """Its index in `owner.results`."""
        return self._handle.number()


class BlockArgument(Value):
    """A value that a block defines."""

    @property
    def arg_number(self) -> int:
        """Its index in `owner.arguments`."""
        return self._handle.number()


class Block(_Part[_native.Block]):
    """A list of ops. Iterating over it gives them."""

    @property
    def arguments(self) -> list[BlockArgument]:
        """The values that it defines."""
        return [BlockArgument(each) for each in self._handle.arguments()]

    @property
    def operations(self) -> list["Operation"]:
        """Its ops, in order."""
        return [wrap_operation(each) for each in self._handle.operations()]

    @property
    def predecessors(self) -> list["Block"]:
        """The source of each edge into it."""
        return [Block(each) for each in self._handle.predecessors()]

    @property
    def successors(self) -> list["Block"]:
        """The target of each edge out of it."""
        return [Block(each) for each in self._handle.successors()]

    @property
    def region(self) -> "Region":
        """The region that holds it."""
        return Region(self._handle.region())

    @property
    def owner(self) -> "Operation":
        """The op that holds its region."""
        return self.region.owner

    def __iter__(self) -> Iterator["Operation"]:
        return iter(self.operations)

    def __str__(self) -> str:
        return self._handle.get_asm()

    def __repr__(self) -> str:
        return f"<Block {self._handle.name()}>"


class Region(_Part[_native.Region]):
    """A list of blocks. Iterating over it gives them."""

    @property
    def blocks(self) -> list[Block]:
        """Its blocks, the entry first."""
        return [Block(each) for each in self._handle.blocks()]

    @property
    def owner(self) -> "Operation":
        """The op that holds it."""
        return wrap_operation(self._handle.owner())

    def __iter__(self) -> Iterator[Block]:
        return iter(self.blocks)

    def __repr__(self) -> str:
        return f"<Region of {self.owner.name}>"


class Operation(_Part[_native.Operation]):
    """An op. A notebook shows it highlighted."""

    @property
    def name(self) -> str:
        """The name of its kind, such as `mem.load`."""
        return self._handle.name()

    @property
    def operation(self) -> Self:
        """The op itself. Upstream's op views have this property."""
        return self

    @property
    def operands(self) -> list[Value]:
        """The values that it uses. In the `mem` dialect, the tokens come last."""
        return [
            OpResult(each) if each.definition() else BlockArgument(each)
            for each in self._handle.operands()
        ]

    @property
    def results(self) -> list[OpResult]:
        """The values that it defines."""
        return [OpResult(each) for each in self._handle.results()]

    @property
    def result(self) -> OpResult:
        """Its only result. Raises ValueError if it has more, or none."""
        results = self.results
        if len(results) != 1:
            raise ValueError(f"'{self.name}' has {len(results)} results, not one")
        return results[0]

    @property
    def regions(self) -> list[Region]:
        """The regions that it holds."""
        return [Region(each) for each in self._handle.regions()]

    @property
    def successors(self) -> list[Block]:
        """The blocks that it may branch to."""
        return [Block(each) for each in self._handle.successors()]

    @property
    def attributes(self) -> dict[str, Attribute]:
        """Its attributes and properties, by name."""
        return {name: Attribute(each) for name, each in self._handle.attributes().items()}

    @property
    def location(self) -> Location | None:
        """Its place in the source, if it has one."""
        return make_location(self._handle.location())

    @property
    def block(self) -> Block | None:
        """The block that holds it. The module's own op has none."""
        block = self._handle.block()
        return Block(block) if block else None

    @property
    def parent(self) -> "Operation | None":
        """The op that holds it."""
        block = self.block
        return block.owner if block else None

    def find(self, *names: str) -> list["Operation"]:
        """Return the ops inside it that have one of `names`, or all, in the order of the text."""
        for name in names:
            check_type("an op's name", name, str)
        return [wrap_operation(each) for each in self._handle.find(set(names))]

    def count_ops(self) -> dict[str, int]:
        """Return how many ops of each name are inside it."""
        return self._handle.count_ops()

    def walk(
        self,
        callback: Callable[["Operation"], WalkResult | None],
        walk_order: WalkOrder = WalkOrder.POST_ORDER,
    ) -> None:
        """Call `callback` on this op and on each one inside it. None stands for `ADVANCE`."""
        check_type("walk_order", walk_order, WalkOrder)
        is_post = walk_order is WalkOrder.POST_ORDER
        pending: list[tuple[Operation, bool]] = [(self, False)]
        while pending:
            op, is_leaving = pending.pop()
            result = callback(op) if is_leaving == is_post else None
            if result is WalkResult.INTERRUPT:
                return
            if is_leaving or result is WalkResult.SKIP:
                continue
            inner = [each for region in op.regions for block in region for each in block]
            pending += [(op, True), *((each, False) for each in reversed(inner))]

    def get_asm(
        self,
        *,
        print_generic_op_form: bool = False,
        enable_debug_info: bool = False,
        use_local_scope: bool = False,
        large_elements_limit: int | None = None,
        large_resource_limit: int | None = None,
    ) -> str:
        """Return its text.

        `enable_debug_info` prints locations. `use_local_scope` spells out each alias where it is
        used, and leaves out resources. The limits leave out larger constants and resources.
        """
        form = bool(print_generic_op_form), bool(enable_debug_info), bool(use_local_scope)
        return self._handle.get_asm(*form, large_elements_limit, large_resource_limit)

    def __str__(self) -> str:
        return self.get_asm()

    def __repr__(self) -> str:
        location = self.location
        return f"<Operation {self.name} at {location}>" if location else f"<Operation {self.name}>"

    def _repr_html_(self) -> str:
        return _show(self)


class Function(Operation):
    """An op that defines or declares a function, such as `llvm.func` or `func.func`."""

    @property
    def sym_name(self) -> str:
        """Its symbol. In C++, that is the mangled name."""
        return str(self.attributes["sym_name"].value)

    @property
    def body(self) -> Region:
        """Its region, which is empty in a declaration."""
        return self.regions[0]

    @property
    def arguments(self) -> list[BlockArgument]:
        """The arguments of its entry block. A declaration has none."""
        blocks = self.body.blocks
        return blocks[0].arguments if blocks else []

    def __repr__(self) -> str:
        return f"<Function @{self.sym_name}>"


def wrap_operation(handle: _native.Operation) -> Operation:
    return Function(handle) if handle.is_function() else Operation(handle)


def list_functions(module: Operation) -> dict[str, Function]:
    """Return the functions with a body at the top of `module`."""
    ops = module.regions[0].blocks[0].operations
    return {op.sym_name: op for op in ops if isinstance(op, Function) and op.body.blocks}


def count_shown(op: Operation) -> int:
    return sum(
        count for name, count in op.count_ops().items() if not name.startswith(_highlight.HIDDEN)
    )


def get_lines(op: Operation) -> list[str]:
    """Return the lines to show of `op`, or of the ops in a module."""
    ops = [op] if op.parent else op.regions[0].blocks[0].operations
    lines = [line for each in ops for line in str(each).split("\n") if line.strip()]
    return [line for line in lines if not line.lstrip().startswith(_highlight.HIDDEN)] or lines[:1]


def _summarize(op: Operation) -> str:
    counts = op.count_ops()
    functions = {} if op.parent else list_functions(op)
    advice = 'Show one of its .functions["NAME"], or print it.' if functions else "Print it."
    html = _highlight.note(
        f"This {op.name} of {sum(counts.values()):,} ops is too large to show. {advice}"
    )
    html += _highlight.table(["Op", "Count"], sorted(counts.items(), key=lambda row: -row[1]))
    sizes = [(name, sum(each.count_ops().values())) for name, each in functions.items()]
    if sizes:
        html += _highlight.table(["Function", "Ops"], sorted(sizes, key=lambda row: -row[1]))
    return html


def _show(op: Operation) -> str:
    if count_shown(op) <= _highlight.MAX_OPS:
        html = "\n".join(map(_highlight.highlight, get_lines(op))) or "(empty)"
        if len(html) <= _highlight.MAX_HTML:
            return _highlight.frame(f"<pre>{html}</pre>")
    return _highlight.frame(_summarize(op))
