"""What stands in for `sorted`, `heapq` and `bisect`, and the ranges of an ordered set or dict."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from memopt.coll._collections import Keyed, List, adopt, convert, record_order
from memopt.coll._errors import misuse
from memopt.coll._numbers import convert_number, describe, from_position, require, to_position
from memopt.coll._recorder import get_recorder
from memopt.coll._types import INT

T = TypeVar("T")


def _require_list(value: object, name: str) -> List:
    if not isinstance(value, List):
        raise misuse(f"coll.{name} needs a list of the program, not {describe(value)}")
    return value


def sorted(
    values: list[T], /, *, key: Callable[[T], object] | None = None, reverse: bool = False
) -> list[T]:
    """Return a sorted copy of a list. Elements with equal keys keep their order."""
    result: Any = _require_list(values, "sorted").copy()
    result.sort(key=key, reverse=reverse)
    copy: list[T] = result
    return copy


def heappush(heap: list[T], value: T, /) -> None:
    """Add a value to a heap, which is an empty or sorted list, or one that this has made."""
    queue = _require_list(heap, "heappush")
    type = queue._type.parts[0]
    element, order = convert(value, type), record_order(type, None)
    queue._replace("heap.push", element, rest=", {}")
    get_recorder().set_order(order)


def heappop(heap: list[T], /) -> T:
    """Remove the least value from a heap, and return it. Until then it is `heap[0]`."""
    queue, recorder = _require_list(heap, "heappop"), get_recorder()
    type = queue._type.parts[0]
    least = recorder.load(queue._use().enter(to_position(convert_number(0, INT))))
    order = record_order(type, None)
    queue._replace("heap.pop")
    recorder.set_order(order)
    result: T = adopt(least, type)
    return result


def bisect_left(values: list[T], value: T, /) -> int:
    """Return the number of elements of a sorted list that are less than `value`."""
    source, recorder = _require_list(values, "bisect_left"), get_recorder()
    type = source._type.parts[0]
    wanted, order = convert(value, type), record_order(type, None)
    position = recorder.query("lower_bound", source._use(), "index", wanted, rest=", {}")
    recorder.set_order(order)
    result: Any = from_position(position)
    count: int = result
    return count


def _require_ordered(value: object, name: str) -> Keyed:
    if not isinstance(value, Keyed) or value._type.implementation != "ordered":
        raise misuse(f"coll.{name} needs an 'ordered' set or dict, not {describe(value)}")
    return value


def between(collection: T, low: object = None, high: object = None, /) -> T:
    """Return the part of an ordered set or dict whose keys are from `low` to just below `high`.

    Either may be None. A loop over the result copies nothing.
    """
    source = _require_ordered(collection, "between")
    bounds = {word: key for word, key in (("from", low), ("to", high)) if key is not None}
    keys, rest = map(source._locate, bounds.values()), "".join(f" {word} {{}}" for word in bounds)
    part = get_recorder().query("slice", source._use(), source._type.mlir, *keys, rest=rest)
    result: T = adopt(part, source._type)
    return result


def _get_outermost(collection: object, name: str) -> Any:
    source, recorder = _require_ordered(collection, name), get_recorder()
    require(source._get_size() != 0, "the collection is empty")
    type, cursor = source._type.parts[0], recorder.query(f"cursor.{name}", source._use(), "i64")
    return adopt(recorder.query("cursor.key", source._use(), type.mlir, cursor, last="at {}"), type)


def first(collection: Iterable[T], /) -> T:
    """Return the least key of an ordered set or dict."""
    result: T = _get_outermost(collection, "first")
    return result


def last(collection: Iterable[T], /) -> T:
    """Return the greatest key of an ordered set or dict."""
    result: T = _get_outermost(collection, "last")
    return result
