"""Branches and loops. To a type checker, their values are Python's own."""

import builtins
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from types import TracebackType
from typing import Any, Generic, NoReturn, TypeVar, overload

from memopt.coll._collections import Collection, Traversal, adopt, convert, fetch
from memopt.coll._errors import get_location, get_user_frame, misuse
from memopt.coll._numbers import (
    Number,
    cast_number,
    convert_number,
    describe,
    from_position,
    get_literal_type,
    require,
    select,
    unify,
)
from memopt.coll._recorder import get_recorder
from memopt.coll._source import SourceCheck
from memopt.coll._tree import Block, Body, Count, Each, Place, While
from memopt.coll._types import BOOL, INT, UINT

T = TypeVar("T")


class With(Generic[T]):
    """A block, for the user's `with` statement."""

    def __init__(self, steps: AbstractContextManager[T], *, is_loop: bool) -> None:
        self._steps, self._is_loop = steps, is_loop
        self._check: SourceCheck | None = None

    def __enter__(self) -> T:
        if self._check:
            raise misuse("a block can be entered only once")
        self._check = SourceCheck(get_user_frame())
        get_recorder().lines_of_blocks.add((self._check.frame, self._check.frame.f_lineno))
        return self._steps.__enter__()

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._steps.__exit__(None, None, None)
        if self._check and not error:
            self._check.finish(self._is_loop)

    def __iter__(self) -> NoReturn:
        raise misuse("this is a block; write `with ... as name:`, not `for name in ...:`")

    def __bool__(self) -> NoReturn:
        raise misuse("this is a block; write `with ...:`, not `if ...:` or `while ...:`")


def to_condition(value: object) -> Number:
    """Return the truth of a value, as Python would judge it."""
    if isinstance(value, Collection):
        value = value._get_size()
    if isinstance(value, Number):
        return cast_number(value, BOOL)
    if not get_literal_type(value):
        raise misuse(f"a condition must be a number or a collection, not {describe(value)}")
    return convert_number(bool(value), BOOL)


def _require_function(condition: object, name: str) -> None:
    if not callable(condition):
        raise misuse(
            f"coll.{name} must compute its condition itself; write coll.{name}(lambda: ...)"
        )


def if_(condition: object, /) -> AbstractContextManager[None]:
    """Return a block that runs if `condition` is true, not zero, or not empty."""

    @contextmanager
    def steps() -> Iterator[None]:
        recorder = get_recorder()
        branch = recorder.add_if(to_condition(condition)._load())
        recorder.block.chain = [branch]
        with recorder.enter(branch.then):
            yield

    return With(steps(), is_loop=False)


@contextmanager
def _continue_chain(name: str, condition: Callable[[], object] | None) -> Iterator[None]:
    recorder = get_recorder()
    block = recorder.block
    if not block.chain or block.statements[-1] is not block.chain[0]:
        raise misuse(f"coll.{name} must directly follow a block of coll.if_ or coll.elif_")
    with ExitStack() as stack:
        for branch in block.chain:
            stack.enter_context(recorder.enter(branch.otherwise))
        if condition:
            recorder.block.is_expression = True
            holds = to_condition(condition())._load()
            recorder.block.is_expression = False
            block.chain.append(recorder.add_if(holds))
            stack.enter_context(recorder.enter(block.chain[-1].then))
        else:
            block.chain = []
        yield


def elif_(condition: Callable[[], object], /) -> AbstractContextManager[None]:
    """Return a block that runs if those before it did not, and `condition()` is true."""
    _require_function(condition, "elif_")
    return With(_continue_chain("elif_", condition), is_loop=False)


def else_() -> AbstractContextManager[None]:
    """Return a block that runs if those of the `if_` and each `elif_` before it did not."""
    return With(_continue_chain("else_", None), is_loop=False)


def while_(condition: Callable[[], object] | bool, /) -> AbstractContextManager[None]:
    """Return a block that repeats while `condition()` is true, or for ever with `True`."""
    if condition is not True:
        _require_function(condition, "while_")

    @contextmanager
    def steps() -> Iterator[None]:
        recorder = get_recorder()
        test = recorder.make_block(Block, repeats=True)
        test.is_expression = True
        with recorder.enter(test):
            holds = to_condition(condition() if callable(condition) else True)._load()
        body = recorder.make_block(Body, repeats=True)
        body.start = test.start
        recorder.add(While(get_location(), body, test, holds))
        with recorder.enter(body):
            yield

    return With(steps(), is_loop=True)


@contextmanager
def _count(start: Number, end: Number) -> Iterator[Number]:
    recorder = get_recorder()
    bounds = start._load(), end._load()
    body = recorder.make_block(Body, repeats=True)
    with recorder.enter(body):
        counter = recorder.make_value("i64")
    recorder.add(Count(get_location(), body, *bounds, counter))
    with recorder.enter(body):
        yield Number(INT, counter, start._is_natural)


@contextmanager
def count(start: object, stop: object, step: Any) -> Iterator[Any]:
    type = unify(start, stop, 0)
    if not type.is_integer or not unify(step, 0).is_integer:
        raise misuse("a range needs integers")
    first, end = convert_number(start, type), convert_number(stop, type)
    if not isinstance(step, Number) and step == 1 and type != UINT:
        with _count(cast_number(first, INT), cast_number(end, INT)) as counter:
            index = cast_number(counter, type)
            index._is_natural = first._is_natural
            yield index
        return

    stride = cast_number(step, INT) if isinstance(step, Number) else convert_number(step, INT)
    require(stride != 0, "the step of a range is zero")
    low, high = select(stride > 0, first, end), select(stride > 0, end, first)
    distance = cast_number(high, UINT) - cast_number(low, UINT)
    rounds = select(low < high, (distance - 1) // cast_number(abs(stride), UINT) + 1, 0)
    rounds = select(rounds < INT.limits[-1], rounds, INT.limits[-1])
    with _count(convert_number(0, INT), cast_number(rounds, INT)) as counter:
        index = cast_number(cast_number(first, INT) + counter * stride, type)
        index._is_natural |= first._is_natural and stride._is_natural
        yield index


@overload
def range(stop: int, /) -> AbstractContextManager[int]: ...
@overload
def range(start: int, stop: int, step: int = 1, /) -> AbstractContextManager[int]: ...
def range(start: int, stop: int | None = None, step: int = 1, /) -> AbstractContextManager[int]:
    """Return a block that repeats for each number of Python's `range`, and gives that number."""
    return With(count(0, start, step) if stop is None else count(start, stop, step), is_loop=True)


@contextmanager
def traverse(traversal: Traversal) -> Iterator[Any]:
    recorder, collection = get_recorder(), traversal.collection
    place, is_list = collection._use(), collection._type.kind == "list"
    body = recorder.make_block(Body, repeats=True)
    with recorder.enter(body):
        step = recorder.make_value("index" if is_list else place.type.parts[0].mlir)
    loop = Each(get_location(), body, place, step, traversal.is_reversed)
    recorder.add(loop)
    with recorder.enter(body):
        # Each round uses the collection.
        collection._use()
        place.variable.last_read = recorder.tick()
        parts = []
        if traversal.yields != "values":
            parts.append(from_position(step) if is_list else adopt(step, place.type.parts[0]))
        if traversal.yields != "keys":
            parts.append(fetch(place.enter(loop), collection._origins))
        yield tuple(parts) if traversal.yields == "items" else parts[0]


def for_(iterable: Iterable[T], /) -> AbstractContextManager[T]:
    """Return a block that repeats for each element, and gives that element.

    It takes a list, set or dict of the program; `keys()`, `values()` or `items()`; `reversed` or
    `coll.enumerate` of one; or Python's `range`. The order of a set or dict is unspecified.
    """
    source: object = iterable
    if isinstance(source, builtins.range):
        return With(count(source.start, source.stop, source.step), is_loop=True)
    if isinstance(source, Collection):
        source = source._traverse()
    if not isinstance(source, Traversal):
        raise misuse(f"coll.for_ needs a collection of the program, not {describe(source)}")
    return With(traverse(source), is_loop=True)


def break_() -> None:
    """Leave the innermost loop."""
    get_recorder().jump("break_")


def continue_() -> None:
    """Go on with the next round of the innermost loop."""
    get_recorder().jump("continue_")


def set_result(value: object) -> None:
    recorder = get_recorder()
    if recorder.result and value is None:
        raise misuse(f"the function must return {recorder.result.type}")
    if recorder.result:
        type = recorder.result.type
        recorder.store(Place(recorder.result, type), convert(value, type))
    elif value is not None:
        raise misuse(f"the function returns {describe(value)}, but has no annotation for that")


def return_(value: object = None, /) -> None:
    """Leave the function, from inside any block. Outside of blocks, Python's `return` does that."""
    set_result(value)
    get_recorder().jump("return_")


def assert_(condition: object, message: str = "assertion failed", /) -> None:
    """Stop the program with an `ExecutionError` unless `condition` is true."""
    require(to_condition(condition), str(message))
