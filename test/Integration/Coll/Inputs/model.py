"""The meaning of coll, in plain Python: every update builds a new value.

A seq, tuple or array is a tuple, an assoc is a dict that never changes, and an integer is
unsigned. A path is a list of positions, keys and field numbers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

END = object()


@dataclass(frozen=True)
class Type:
    """`kind` is a scalar's name, or seq, assoc, ordered, tuple, array or ref."""

    kind: str
    parts: tuple["Type", ...] = ()
    size: int = 0

    @property
    def is_assoc(self) -> bool:
        return self.kind in ("assoc", "ordered")

    @property
    def is_collection(self) -> bool:
        return self.is_assoc or self.kind == "seq"

    @property
    def element(self) -> "Type":
        return self.parts[-1]

    @property
    def key(self) -> "Type":
        return self.parts[0] if self.is_assoc else INDEX

    @property
    def width(self) -> int:
        return 64 if self == INDEX else int(self.kind[1:])


I1, I64, INDEX, F64, NONE = map(Type, ("i1", "i64", "index", "f64", "none"))


def zero(of: Type) -> Any:
    if of.is_collection:
        return {} if of.is_assoc else ()
    if of.kind == "tuple":
        return tuple(map(zero, of.parts))
    return (zero(of.element),) * of.size if of.kind == "array" else 0


def get(value: Any, path: Sequence[Any]) -> Any:
    for step in path:
        value = value[step]
    return value


def change(value: Any, path: Sequence[Any], edit: Callable[[Any], Any]) -> Any:
    """Returns a copy of `value` in which `edit` has replaced the part at `path`."""
    if not path:
        return edit(value)
    step = path[0]
    part = change(value[step], path[1:], edit)
    if isinstance(value, dict):
        return {**value, step: part}
    return (*value[:step], part, *value[step + 1 :])


def has(container: Any, step: Any) -> bool:
    return step in container if isinstance(container, dict) else step < len(container)


def insert(collection: Any, step: Any, element: Any, replace: bool) -> Any:
    if isinstance(collection, dict):
        return {**collection, step: element} if replace else {step: element, **collection}
    at = len(collection) if step is END else step
    assert at <= len(collection)
    return (*collection[:at], element, *collection[at:])


def remove(collection: Any, step: Any) -> Any:
    if isinstance(collection, dict):
        return {key: value for key, value in collection.items() if key != step}
    assert step < len(collection)
    return collection[:step] + collection[step + 1 :]


def entries(container: Any, reverse: bool) -> list[tuple[Any, Any]]:
    """Generated keys are never negative, so Python's order is that of `ordered`."""
    found = sorted(container.items()) if isinstance(container, dict) else [*enumerate(container)]
    return found[::-1] if reverse else found
