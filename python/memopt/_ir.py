"""The parts of a module, under the names of upstream's `mlir.ir`.

Each part keeps its module alive. Once a part is erased, using it raises `ErasedError`.
"""

import enum
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Sequence
from contextvars import ContextVar
from typing import Any, Generic, NamedTuple, NoReturn, Self, TypeVar

from memopt import _highlight, _native
from memopt._attributes import (
    Attribute,
    AttributeLike,
    Type,
    import_attribute,
    spell_types,
    wrap_attribute,
    wrap_type,
)
from memopt._diagnostics import Location, check_type, make_location

_Handle = TypeVar("_Handle", _native.Operation, _native.Block, _native.Region, _native.Value)
_Item = TypeVar("_Item")


class _Part(Generic[_Handle]):
    """Two wrappers of one thing are equal."""

    def __init__(self, handle: _Handle) -> None:
        if type(handle).__module__ != _native.__name__:
            raise TypeError(f"get each {type(self).__name__} from a Module")
        self._handle: _Handle = handle

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Part) and self._handle.key() == other._handle.key()

    def __hash__(self) -> int:
        return hash(self._handle.key())

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def is_erased(self) -> bool:
        """Whether it has been erased, or MLIR's passes have since run on its module in place."""
        return not self._handle.is_live()

    def _describe(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<erased {type(self).__name__}>" if self.is_erased else self._describe()


class _Slots(list[_Item]):
    """The operands or successors of an op, as they were. Assigning to an item changes the op."""

    def __init__(self, items: Iterable[_Item], assign: Callable[[int, _Item], None]) -> None:
        super().__init__(items)
        self._assign = assign

    def __setitem__(self, index: Any, item: Any) -> None:
        check_type("the index", index, int)
        self._assign(range(len(self))[index], item)
        super().__setitem__(index, item)

    def _refuse(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError("only single items can be assigned; create a new op, or copy this list")

    append = extend = insert = pop = remove = clear = reverse = sort = _refuse
    __delitem__ = __iadd__ = __imul__ = _refuse


class _Attributes(MutableMapping[str, Attribute]):
    """The attributes of an op, as they are now. Assigning and deleting change the op."""

    def __init__(self, op: _native.Operation) -> None:
        self._op = op

    def __getitem__(self, name: str) -> Attribute:
        return wrap_attribute(self._op.attributes()[name])

    def __setitem__(self, name: str, value: AttributeLike) -> None:
        self._op.set_attribute(_check_name(name), import_attribute(self._op.module(), value))

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self._op.remove_attribute(name)

    def clear(self) -> None:
        # An attribute with a default never goes, so `popitem` would not end.
        for name in list(self):
            del self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._op.attributes())

    def __len__(self) -> int:
        return len(self._op.attributes())

    def __repr__(self) -> str:
        return repr(dict(self))


def _check_name(name: str) -> str:
    check_type("an attribute's name", name, str)
    if not name:
        raise ValueError("an attribute's name cannot be empty")
    return name


def _unwrap_value(value: "Value | Operation") -> _native.Value:
    """As upstream, take an op for its only result."""
    check_type("a value", value, Value, Operation)
    return (value.result if isinstance(value, Operation) else value)._handle


def _unwrap_block(block: "Block") -> _native.Block:
    check_type("a block", block, Block)
    return block._handle


def _check_location(location: Location | None) -> Location | None:
    check_type("loc", location, Location, type(None))
    return location


class WalkOrder(enum.Enum):
    """Whether `Operation.walk` visits an op before or after those in its regions."""

    PRE_ORDER = 0
    POST_ORDER = 1


class WalkResult(enum.Enum):
    """How `Operation.walk` goes on. `SKIP` leaves out an op's regions, in pre-order."""

    ADVANCE = 0
    INTERRUPT = 1
    SKIP = 2


class OpOperand(NamedTuple):
    """One use of a value: `owner.operands[operand_number]`."""

    owner: "Operation"
    operand_number: int


class Value(_Part[_native.Value]):
    """An SSA value: an `OpResult` or a `BlockArgument`."""

    @property
    def type(self) -> Type:
        """Its type."""
        return wrap_type(self._handle.type())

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
    def users(self) -> list["Operation"]:
        """The ops that use it, each once, in no particular order."""
        return list(dict.fromkeys(use.owner for use in self.uses))

    @property
    def is_token(self) -> bool:
        """Whether it is a `!mem.state` or a `!mem.io`."""
        return self._handle.is_token()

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

    def set_type(self, type: Type) -> None:
        """Change its type."""
        self._handle.set_type(*spell_types([type]))

    def replace_all_uses_with(self, other: "Value") -> None:
        """Make each op that uses it use `other`."""
        self.replace_all_uses_except(other, [])

    def replace_all_uses_except(
        self, other: "Value", exceptions: "Operation | Iterable[Operation]"
    ) -> None:
        """Do the same, but not in `exceptions`."""
        kept = [exceptions] if isinstance(exceptions, Operation) else list(exceptions)
        for op in kept:
            check_type("an exception", op, Operation)
        self._handle.replace_uses(_unwrap_value(other), [op._handle for op in kept])

    def _describe(self) -> str:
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

    @staticmethod
    def create_at_start(parent: "Region", arg_types: Iterable[Type] = ()) -> "Block":
        """Add an empty block to the start of a region."""
        check_type("parent", parent, Region)
        return Block(parent._handle.create_block(0, spell_types(arg_types)))

    def create_before(self, *arg_types: Type) -> "Block":
        """Add an empty block before this one."""
        return self._create_beside(0, arg_types)

    def create_after(self, *arg_types: Type) -> "Block":
        """Add an empty block after this one."""
        return self._create_beside(1, arg_types)

    def _create_beside(self, distance: int, types: Iterable[Type]) -> "Block":
        position = self.region.blocks.index(self) + distance
        return Block(self.region._handle.create_block(position, spell_types(types)))

    def add_argument(self, type: Type, loc: Location | None = None) -> BlockArgument:
        """Add an argument after the others."""
        (text,) = spell_types([type])
        return BlockArgument(self._handle.add_argument(text, _check_location(loc)))

    def erase_argument(self, index: int) -> None:
        """Erase an argument. Raises ValueError if it has a use."""
        self._handle.erase_argument(index)

    def __iter__(self) -> Iterator["Operation"]:
        return iter(self.operations)

    def __str__(self) -> str:
        return self._handle.get_asm()

    def _describe(self) -> str:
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

    def _describe(self) -> str:
        return f"<Region of {self.owner.name}>"


_entered: ContextVar[tuple["InsertionPoint", ...]] = ContextVar("insertion points", default=())


class InsertionPoint:
    """The place before an op, or the end of a block. Within `with`, new ops go there."""

    def __init__(self, place: "Operation | Block") -> None:
        check_type("place", place, Operation, Block)
        if isinstance(place, Operation) and not place.block:
            raise ValueError("the module's own op is in no block")
        self._place = place

    @staticmethod
    def after(operation: "Operation") -> "InsertionPoint":
        """Return the place after an op."""
        block = InsertionPoint(operation).block
        following = operation._handle.next() if isinstance(operation, Operation) else None
        return InsertionPoint(wrap_operation(following) if following else block)

    @staticmethod
    def at_block_begin(block: Block) -> "InsertionPoint":
        """Return the place before the first op of a block."""
        check_type("block", block, Block)
        return InsertionPoint(next(iter(block), block))

    @staticmethod
    def at_block_terminator(block: Block) -> "InsertionPoint":
        """Return the place before the last op of a block."""
        check_type("block", block, Block)
        if not (ops := block.operations):
            raise ValueError("the block has no terminator")
        return InsertionPoint(ops[-1])

    @property
    def block(self) -> Block:
        """The block that it is in."""
        block = self._place if isinstance(self._place, Block) else self._place.block
        assert block
        return block

    @property
    def ref_operation(self) -> "Operation | None":
        """The op that it is before."""
        return self._place if isinstance(self._place, Operation) else None

    def insert(self, operation: "Operation") -> None:
        """Move an op of the same module here."""
        check_type("operation", operation, Operation)
        self.block._handle.move_op(self._get_next(), operation._handle)

    def _get_next(self) -> _native.Operation | None:
        return self._place._handle if isinstance(self._place, Operation) else None

    def __enter__(self) -> Self:
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.set(_entered.get()[:-1])


def _find_insertion_point(given: InsertionPoint | None) -> InsertionPoint:
    if given is None and not _entered.get():
        raise ValueError("a new op needs a place: pass ip=, or use `with InsertionPoint(...)`")
    point = _entered.get()[-1] if given is None else given
    check_type("ip", point, InsertionPoint)
    return point


class Operation(_Part[_native.Operation]):
    """An op. A notebook shows it highlighted."""

    @staticmethod
    def create(
        name: str,
        results: Iterable[Type] | None = None,
        operands: "Iterable[Value | Operation] | None" = None,
        attributes: Mapping[str, AttributeLike] | None = None,
        successors: Iterable[Block] | None = None,
        regions: int = 0,
        loc: Location | None = None,
        ip: InsertionPoint | None = None,
        infer_type: bool = False,
    ) -> "Operation":
        """Insert an op at `ip`, or else at the point of the innermost `with`.

        The arguments are the parts of its generic form, and `regions` counts empty regions. With
        `infer_type`, the op finds its own result types. Without `loc`, it gets the location of the
        op that it is put before. It is not verified yet.
        """
        check_type("name", name, str)
        check_type("regions", regions, int)
        check_type("attributes", attributes, Mapping, type(None))
        if not 0 <= regions < 2**16:
            raise ValueError(f"regions is out of range: {regions}")
        point = _find_insertion_point(ip)
        block, neighbor = point.block._handle, point.ref_operation
        # The neighbor's own location has its debug scope too.
        place = None if neighbor and loc == neighbor.location else _check_location(loc)
        made = block.create_op(
            point._get_next(),
            name,
            None if infer_type and results is None else spell_types(results or ()),
            [_unwrap_value(each) for each in operands or ()],
            [
                (_check_name(key), import_attribute(block.module(), value))
                for key, value in (attributes or {}).items()
            ],
            [_unwrap_block(each) for each in successors or ()],
            regions,
            place,
        )
        return wrap_operation(made)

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
        """The values that it uses. In the `mem` dialect, the tokens come last.

        `op.operands[i] = value` changes one.
        """
        return _Slots(
            map(wrap_value, self._handle.operands()),
            lambda index, value: self._handle.set_operand(index, _unwrap_value(value)),
        )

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
        """The blocks that it may branch to. `op.successors[i] = block` changes one."""
        return _Slots(
            map(Block, self._handle.successors()),
            lambda index, block: self._handle.set_successor(index, _unwrap_block(block)),
        )

    @property
    def attributes(self) -> _Attributes:
        """Its attributes and properties, as a mapping by name that can be changed.

        A bool, int, float, str, list, dict or `Type` stands for the builtin attribute. Deleting
        one that has a default resets it.
        """
        return _Attributes(self._handle)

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

    def erase(self) -> None:
        """Erase it, with all that it holds. Raises ValueError if a result still has a use.

        The uses of each token that a `mem` op produces go to the one that it consumed.
        """
        self._handle.replace(None)

    def replace(self, values: "Operation | Sequence[Value]") -> None:
        """Make the users of its results use `values`, or the results of another op, and erase it.

        For a `mem` op, the tokens may be left out. They are then passed on as by `erase`.
        """
        given = values.results if isinstance(values, Operation) else values
        self._handle.replace([_unwrap_value(each) for each in given])

    def clone(self, ip: InsertionPoint | None = None) -> "Operation":
        """Insert a copy of it, in the same module, where `create` would."""
        point = _find_insertion_point(ip)
        return wrap_operation(point.block._handle.clone_op(point._get_next(), self._handle))

    def move_before(self, other: "Operation") -> None:
        """Move it to just before `other`."""
        check_type("other", other, Operation)
        InsertionPoint(other).insert(self)

    def move_after(self, other: "Operation") -> None:
        """Move it to just after `other`."""
        check_type("other", other, Operation)
        InsertionPoint.after(other).insert(self)

    def verify(self) -> bool:
        """Return True, or raise `MLIRError` if it, an op in it or one around it is invalid."""
        if self.parent:
            self._handle.verify()
        else:
            self._handle.module().verify("verify the module")
        return True

    def walk(
        self,
        callback: Callable[["Operation"], WalkResult | None],
        walk_order: WalkOrder = WalkOrder.POST_ORDER,
    ) -> None:
        """Call `callback` on this op and on each one inside it. None stands for `ADVANCE`.

        The callback may erase any op, which is then not visited.
        """
        check_type("walk_order", walk_order, WalkOrder)
        self._handle.name()  # This raises if it is erased.
        is_post = walk_order is WalkOrder.POST_ORDER
        pending: list[tuple[Operation, bool]] = [(self, False)]
        while pending:
            op, is_leaving = pending.pop()
            if op.is_erased:
                continue
            result = callback(op) if is_leaving == is_post else None
            if result is WalkResult.INTERRUPT:
                return
            if is_leaving or result is WalkResult.SKIP or op.is_erased:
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

    def _describe(self) -> str:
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

    def _describe(self) -> str:
        return f"<Function @{self.sym_name if 'sym_name' in self.attributes else '?'}>"


def wrap_value(handle: _native.Value) -> Value:
    return OpResult(handle) if handle.definition() else BlockArgument(handle)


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
