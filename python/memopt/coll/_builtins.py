"""Making values, and what stands in for Python's own functions and keywords on them.

To a type checker, the values are Python's own.
"""

import builtins
import functools
from collections.abc import Callable, Container, Iterable, Sized
from typing import Any, TypeVar, overload

from memopt.coll._collections import (
    Collection,
    Dict,
    Keyed,
    List,
    Traversal,
    adopt,
    choose,
    convert,
    fetch,
    infer_type,
    make_zero,
    watch_origins,
)
from memopt.coll._control import count, to_condition, traverse
from memopt.coll._errors import misuse
from memopt.coll._names import find_holders
from memopt.coll._numbers import (
    Number,
    Variable,
    apply,
    cast_number,
    check_unshared,
    convert_number,
    describe,
    get_literal_type,
    select,
    to_position,
    unify,
)
from memopt.coll._recorder import get_recorder
from memopt.coll._tree import Place, Value
from memopt.coll._types import BOOL, INT, Type, to_type

T = TypeVar("T")
N = TypeVar("N", bound=float)


@overload
def new(type: builtins.type[T], contents: object = None, /) -> T: ...
@overload
def new(type: object, contents: object = None, /) -> Any: ...
def new(type: object, contents: object = None, /) -> Any:
    """Return a new list, set or dict, which is empty or has a copy of `contents`.

    `contents` is one of Python's own, or anything that `coll.for_` takes. For a dict, that is
    another dict or pairs.
    """
    made = to_type(type)
    if made.is_number or made.kind == "tuple":
        raise misuse(f"coll.new makes lists, sets and dicts; for {made}, use coll.var")
    if isinstance(contents, Collection) and contents._type == made:
        return adopt(convert(contents, made), made)
    result = adopt(make_zero(made), made)
    if isinstance(contents, Dict) and made.kind == "dict":
        contents = contents.items()
    if isinstance(contents, Collection):
        contents = contents._traverse()
    if isinstance(contents, Traversal):
        with traverse(contents) as element:
            if made.kind != "dict":
                (result.append if made.kind == "list" else result.add)(element)
            else:
                result._set_pair(element)
    elif contents is not None:
        (result.extend if made.kind == "list" else result.update)(contents)
    return result


def full(length: int, value: T, /, type: object = None) -> list[T]:
    """Return a list of `length` copies of `value`, whose type may be given."""
    recorder = get_recorder()
    element = infer_type(value) if type is None else to_type(type)
    made, size = Type("list", parts=(element,)), select(to_condition(length > 0), length, 0)
    if not size._type.is_integer:
        raise misuse(f"a length must be an integer, not {size._type}")
    size, filler = cast_number(size, INT), convert(value, element)
    zeros = recorder.compute(made.mlir, f"coll.new({{}}) : {made.mlir}", to_position(size))
    place = recorder.declare(made, zeros)
    if repr(value) not in ("0", "0.0", "False", "[]", "{}", "set()"):
        with count(0, size, 1) as index:
            recorder.store(place.enter(to_position(index)), filler)
    result: list[T] = fetch(place)
    return result


def _make_variable(value: Any, type: Type) -> Any:
    if type.is_number:
        return Variable.declare(convert_number(value, type))
    if type.kind != "tuple":
        return adopt(convert(value, type), type)
    fields = list(map(_make_variable, adopt(convert(value, type), type), type.parts))
    return type.named_tuple(*fields) if type.named_tuple else tuple(fields)


def var(value: T, /, type: object = None) -> T:
    """Return a variable that starts as `value`, and whose type may be given.

    `+=` and its like, and `coll.assign`, change it from inside any block. For a tuple, this
    returns a tuple of variables.
    """
    result: T = _make_variable(value, infer_type(value) if type is None else to_type(type))
    return result


def _is_element(place: Place) -> bool:
    return not all(isinstance(step, int) for step in place.steps)


def _check_assignable(target: Collection) -> None:
    """Refuse what would show where Python's `=` does not."""
    recorder, place = get_recorder(), target._place
    if _is_element(place):
        if names := find_holders(target, in_callers=False):
            raise misuse(
                f"'{names[0]}' names an inner collection, so the outer one would change; "
                "assign to an index of that, or take a .copy() first"
            )
    elif place.variable in recorder.parameters:
        raise misuse("a caller would see new contents of a parameter; take a .copy() first")
    elif recorder.is_traversed(place):
        raise misuse("the loop over this collection would see its new contents; loop over a copy")


def _prepare(target: object, value: object) -> list[tuple[Variable | Collection, Value]]:
    if isinstance(target, Collection):
        _check_assignable(target)
    if isinstance(target, Variable | Collection):
        check_unshared(target, in_callers=False)
        return [(target, convert(value, target._type))]
    if not isinstance(target, tuple):
        raise misuse(
            f"only a coll.var or a collection can be assigned, not a plain {describe(target)}"
        )
    if not isinstance(value, tuple) or builtins.len(value) != builtins.len(target):
        raise misuse(f"expected a tuple of {builtins.len(target)}")
    return [pair for both in zip(target, value, strict=True) for pair in _prepare(*both)]


def assign(target: T, value: T, /) -> None:
    """Give a variable a new value, or a collection new contents.

    Tuples are assigned all at once, so `coll.assign((a, b), (b, a))` swaps, and copies nothing.
    As with Python's `=`, no other name may see the change, so a parameter is refused.
    """
    pairs = _prepare(target, value)
    for each, prepared in pairs:
        if isinstance(each, Variable):
            each._store(Number(each._type, prepared))
        else:
            each._replace("write", prepared, rest=", {}")
    for place in (each._place for each, _ in pairs if _is_element(each._place)):
        get_recorder().disturb(Place(place.variable, place.type, place.steps[:-1]))


def copy(value: T, /) -> T:
    """Return the present value of a variable, collection or tuple. Later changes do not show."""
    type = infer_type(value)
    result: T = adopt(convert(value, type), type)
    return result


@overload
def cast(value: float, type: builtins.type[N], /) -> N: ...
@overload
def cast(value: float, type: object, /) -> Any: ...
def cast(value: Any, type: object, /) -> Any:
    """Convert a number. An integer wraps; a float is rounded towards zero, and must then fit."""
    wanted, given = to_type(type), unify(value)
    if not wanted.is_number:
        raise misuse(f"coll.cast converts to numbers, not to {wanted}")
    if get_literal_type(value) == INT and wanted.is_integer:
        least = wanted.limits.start
        return convert_number((int(value) - least) % 2**wanted.width + least, wanted)
    return cast_number(convert_number(value, given), wanted)


def len(collection: Sized, /) -> int:
    """Return the number of elements."""
    size: Any = collection._get_size() if isinstance(collection, Collection) else None
    return builtins.len(collection) if size is None else size


def _equal(left: Any, right: Any) -> Any:
    if not isinstance(left, tuple):
        return left == right
    result = to_condition(True)
    for pair in zip(left, right, strict=True):
        result &= _equal(*pair)
    return result


def contains(collection: Container[Any], value: object, /) -> bool:
    """Return `value in collection`."""
    recorder = get_recorder()
    result: Any
    if isinstance(collection, Keyed):
        result = collection._has(collection._locate(value))
    elif isinstance(collection, List):
        type = collection._type.parts[0]
        wanted, found = adopt(convert(value, type), type), Variable.declare(to_condition(False))
        with (
            traverse(collection._traverse()) as element,
            recorder.enter(recorder.add_if(_equal(element, wanted)._load()).then),
        ):
            found._store(True)
            recorder.jump("break_")
        result = to_condition(found)
    else:
        raise misuse(f"coll.contains needs a collection of the program, not {describe(collection)}")
    return result  # type: ignore[no-any-return]


def enumerate(elements: list[T], /) -> Iterable[tuple[int, T]]:
    """Return the positions and elements of a list, for `coll.for_`."""
    source: object = elements
    if not isinstance(source, List):
        raise misuse(f"coll.enumerate needs a list of the program, not {describe(source)}")
    return Traversal(source, "items")


def where(condition: object, yes: T | Callable[[], T], no: T | Callable[[], T], /) -> T:
    """Return `yes if condition else no`. Pass a lambda for what must run only if it is chosen."""
    recorder = get_recorder()
    branch = recorder.add_if(to_condition(condition)._load())
    position, block = builtins.len(recorder.block.statements) - 1, recorder.block
    values = []
    for side, given in zip(branch.get_blocks(), (yes, no), strict=True):
        side.is_expression = True
        with recorder.enter(side):
            values.append(given() if callable(given) else given)
    # The type is known only now, but the variable must come before the branch.
    type = infer_type(*values)
    place = recorder.declare(type, make_zero(type))
    block.statements.append(block.statements.pop(position))
    for side, value in zip(branch.get_blocks(), values, strict=True):
        with recorder.enter(side):
            recorder.store(place, convert(value, type))
    place.variable.last_read = recorder.tick()
    result: T = fetch(place, watch_origins(*values))
    return result


def _connect(conditions: tuple[object, ...], decisive: bool) -> Any:
    def evaluate(condition: object) -> Value:
        get_recorder().block.is_expression = True
        return to_condition(condition() if callable(condition) else condition)._load()

    result = to_condition(not decisive)
    for condition in conditions:
        is_open = ~result if decisive else result
        place: Place = choose(is_open, BOOL, functools.partial(evaluate, condition), result._load)
        result = fetch(place)
    return result


def and_(*conditions: object) -> bool:
    """Return whether all are true. A lambda among them runs only if all before it are."""
    result: bool = _connect(conditions, decisive=False)
    return result


def or_(*conditions: object) -> bool:
    """Return whether any is true. A lambda among them runs only if none before it is."""
    result: bool = _connect(conditions, decisive=True)
    return result


def not_(condition: object, /) -> bool:
    """Return `not condition`."""
    result: bool = ~to_condition(condition)
    return result


def _pick(values: tuple[Any, ...], wants_largest: bool) -> Any:
    type = unify(*values)
    best, *others = (convert_number(value, type) for value in values)
    for other in others:
        best = select(other > best if wants_largest else other < best, other, best)
    return best


def min(first: N, second: N, /, *others: N) -> N:
    """Return the least of some numbers."""
    result: N = _pick((first, second, *others), wants_largest=False)
    return result


def max(first: N, second: N, /, *others: N) -> N:
    """Return the largest of some numbers."""
    result: N = _pick((first, second, *others), wants_largest=True)
    return result


def _apply_math(name: str, value: object) -> Any:
    return apply(f"math.{name}", convert_number(value, unify(value, 1.0)))


def sqrt(value: float, /) -> float:
    """Return the square root, which is NaN for a negative number."""
    result: float = _apply_math("sqrt", value)
    return result


def exp(value: float, /) -> float:
    """Return e to the power of `value`."""
    result: float = _apply_math("exp", value)
    return result


def log(value: float, /) -> float:
    """Return the natural logarithm, which is -inf for zero and NaN for a negative number."""
    result: float = _apply_math("log", value)
    return result
