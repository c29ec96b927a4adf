"""Lists, sets and dicts, with Python's methods. Each object names a place, and changes that."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, NoReturn, Self

from memopt._attributes import quote
from memopt.coll._errors import get_location, misuse
from memopt.coll._numbers import (
    Number,
    Symbolic,
    cast_number,
    convert_number,
    describe,
    from_position,
    get_literal_type,
    get_number_type,
    require,
    select,
    to_position,
    unify,
)
from memopt.coll._recorder import Part, get_recorder
from memopt.coll._tree import Block, Order, Place, Value
from memopt.coll._types import BOOL, BYTES, INT, STR, Type, to_type

_ABSENT = object()

# For a copy where Python would have given an original, the places that it may be a copy of.
Origins = tuple[Part, ...] | None


def infer_type(*values: Any) -> Type:
    """Return the type that all the values have, where literals take that of the others."""
    if not values:
        raise misuse("the type of an empty collection must be given; use coll.new")
    first: Any = next((value for value in values if isinstance(value, Symbolic)), values[0])
    if isinstance(first, Number) or get_literal_type(first):
        return unify(*values)
    if isinstance(first, Collection):
        return first._type
    if isinstance(first, bytes | str):
        return STR if isinstance(first, str) else BYTES
    alike: list[Any] = [value for value in values if isinstance(value, type(first))]
    if isinstance(first, tuple):
        # A tuple that holds its own type can hold nothing else there, not even if that is empty.
        hints = getattr(type(first), "__annotations__", {})
        if type(first).__name__ in repr(hints) and (record := to_type(type(first))).label:
            return record
        fields = tuple(infer_type(*field) for field in zip(*alike, strict=False))
        return Type("tuple", 0, fields, named_tuple=hasattr(first, "_fields") and type(first))
    if not isinstance(first, list | set | dict):
        raise misuse(f"{describe(first)} is no value of coll")
    parts = [infer_type(*(element for value in alike for element in value))]
    if isinstance(first, dict):
        parts.append(infer_type(*(element for value in alike for element in value.values())))
        return Type("dict", parts=tuple(parts))
    return Type("list" if isinstance(first, list) else "set", parts=tuple(parts))


def make_zero(type: Type) -> Value:
    if type.is_number:
        return convert_number(False, type)._load()
    return get_recorder().compute(type.mlir, f"coll.new : {type.mlir}")


def convert(value: Any, type: Type) -> Value:
    """Return the present value of one of our objects, or of Python's own, as an SSA value."""
    recorder = get_recorder()
    if type.is_number:
        return convert_number(value, type)._load()
    if isinstance(value, Collection) and value._type == type:
        return recorder.load(value._use())
    if isinstance(value, bytes | str) and type == BYTES:
        text = value.encode(errors="surrogateescape") if isinstance(value, str) else value
        return recorder.compute(type.mlir, f"coll.constant {quote(text)} : {type.mlir}")
    literals: dict[str, Any] = {"list": list | range, "set": set | frozenset, "dict": dict}
    if not isinstance(value, literals.get(type.kind, tuple)):
        raise misuse(f"expected {type}, not {describe(value)}")
    place = recorder.declare(type, make_zero(type))
    if type.kind == "tuple":
        if len(value) != len(type.parts):
            raise misuse(f"expected {type}, not a tuple of {len(value)}")
        for field, part in enumerate(value):
            recorder.store(place.enter(field), convert(part, type.parts[field]))
    else:
        collection = fetch(place)
        (collection.extend if type.kind == "list" else collection.update)(value)
    return recorder.load(place)


def fetch(place: Place, origins: Origins = None) -> Any:
    """Return what stands for the contents of `place` in the user's code."""
    type = place.type
    if type.is_number:
        return Number(type, get_recorder().load(place))
    if type.kind == "tuple":
        fields = [fetch(place.enter(field), origins) for field in range(len(type.parts))]
        return type.named_tuple(*fields) if type.named_tuple else tuple(fields)
    return {"list": List, "set": Set, "dict": Dict}[type.kind](place, origins)


def find_collections(value: object) -> Iterator["Collection"]:
    if isinstance(value, Collection):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from find_collections(part)


def watch_origins(*values: object) -> tuple[Part, ...]:
    """Return the origins of a copy of one of the values."""
    origins: list[Part] = []
    for each in find_collections(values):
        for place in (each._place, *(origin.place for origin in each._origins or ())):
            origins.append(get_recorder().add_part(place, is_copy=True))
    return tuple(origins)


def adopt(value: Value, type: Type) -> Any:
    """Return what stands for a value of its own."""
    return fetch(get_recorder().declare(type, value))


def choose(
    condition: Number, type: Type, yes: Callable[[], Value], no: Callable[[], Value]
) -> Place:
    """Return a variable with what one of two functions computes. Only that one runs."""
    recorder = get_recorder()
    place = recorder.declare(type, make_zero(type))
    branch = recorder.add_if(condition._load())
    for block, compute in ((branch.then, yes), (branch.otherwise, no)):
        with recorder.enter(block):
            recorder.store(place, compute())
    return place


def _to_natural(key: Any) -> Any:
    """Return a key that `coll` orders as Python orders `key`."""
    if isinstance(key, tuple):
        return tuple(map(_to_natural, key))
    type = infer_type(key)
    if type.kind == "uint":
        return cast_number(key ^ (1 << type.width - 1), Type("int", type.width))
    if not type.has_natural_order:
        raise misuse(f"values of {type} cannot be ordered")
    return key


def record_order(element: Type, key: Callable[[Any], object] | None) -> Order | None:
    """Record the region that orders elements by `key`, if one is needed."""
    if not key and element.has_natural_order:
        return None
    recorder = get_recorder()
    block = recorder.make_block(Block, repeats=True)
    block.is_expression = True
    with recorder.enter(block):
        argument = recorder.make_value(element.mlir)
        given = adopt(argument, element)
        computed = _to_natural(key(given) if key else given)
        result = convert(computed, infer_type(computed))
    if block.assigned:
        raise misuse("a key function must not change a variable or a collection")
    return Order(block, argument, result)


def _refuse_iteration(self: object) -> NoReturn:
    raise misuse("Python cannot iterate over this; write `with coll.for_(...) as element:`")


@dataclass(frozen=True)
class Traversal:
    """What `coll.for_` takes. The key of an element of a list is its position."""

    collection: "Collection"
    yields: Literal["keys", "values", "items"]
    is_reversed: bool = False

    __iter__ = _refuse_iteration

    def __reversed__(self) -> "Traversal":
        return replace(self, is_reversed=not self.is_reversed)


class Collection(Symbolic):
    """A list, set or dict of the program."""

    __slots__ = ("_lookup", "_origins", "_part", "_place", "_updated_at")

    def __init__(self, place: Place, origins: Origins) -> None:
        self._type, self._place = place.type, place
        self._origins = origins
        self._part = get_recorder().add_part(place) if place.steps else None
        # The parent and the index that gave this, and the time of its last `+=` or `|=`.
        self._lookup: tuple[object, object] = (None, None)
        self._updated_at = 0

    def _use(self) -> Place:
        recorder = get_recorder()
        recorder.check_visible(self._place.variable)
        for part in filter(None, [self._part, *(self._origins or ())]):
            recorder.use_part(part)
        return self._place

    def _change(self, name: str, *operands: Value, last: str = "", rest: str = "") -> None:
        if self._origins is not None:
            raise misuse(
                "this collection is a copy, from .get or coll.where, so a change would not reach "
                "the original; index that instead, or take a .copy()"
            )
        get_recorder().update(name, self._use(), *operands, last=last, rest=rest)

    def _replace(self, name: str, *operands: Value, last: str = "", rest: str = "") -> None:
        """Make a change that may replace or move elements."""
        self._change(name, *operands, last=last, rest=rest)
        get_recorder().disturb(self._place)

    def _get_size(self) -> Number:
        return from_position(get_recorder().query("size", self._use(), "index"))

    def _has(self, step: Value) -> Number:
        return Number(BOOL, get_recorder().query("has", self._use(), "i1", step, last="{}"))

    def _enter(self, step: Value, index: object) -> Any:
        element = fetch(self._use().enter(step), self._origins)
        if isinstance(element, Collection):
            element._lookup = (self, index)
        return element

    def _is_written_back(self, index: object, value: object) -> bool:
        """Whether this is the store that ends `self[index] += ...` on an inner collection."""
        return (
            isinstance(value, Collection)
            and value._updated_at == get_recorder().time
            and value._lookup[0] is self
            and value._lookup[1] is index
            # On another line, the same index may mean another place.
            and value._part is not None
            and value._part.location == get_location()
        )

    def _traverse(self) -> Traversal:
        return Traversal(self, "values" if self._type.kind == "list" else "keys")

    def copy(self) -> Any:
        """Return a collection with the same contents, inner collections included."""
        return adopt(convert(self, self._type), self._type)

    def clear(self) -> None:
        self._replace("clear")

    __iter__ = _refuse_iteration
    __hash__ = Symbolic.__hash__

    def __reversed__(self) -> Traversal:
        return replace(self._traverse(), is_reversed=True)

    def __len__(self) -> NoReturn:
        raise misuse("Python's len must return a known number; use coll.len")

    def __contains__(self, value: object) -> NoReturn:
        raise misuse("Python's `in` must return a known bool; use coll.contains")

    def _compare(self, name: str, result: Type, other: object) -> Number:
        operands = convert(self, self._type), convert(other, self._type)
        text = f"coll.{name} {{}}, {{}} : {self._type.mlir}"
        return Number(result, get_recorder().compute(result.mlir, text, *operands))

    def __eq__(self, other: object) -> Any:
        return self._compare("equal", BOOL, other)

    def __ne__(self, other: object) -> Any:
        return ~(self == other)


class List(Collection):
    __slots__ = ()

    def _count_from_start(self, index: Any) -> Number:
        if get_number_type(index).kind == "float":
            raise misuse(f"a position must be an integer, not {describe(index)}")
        if not isinstance(index, Number):
            return self._get_size() + index if index < 0 else convert_number(index, INT)
        position = cast_number(index, INT)
        if index._is_natural:
            return position
        return select(position < 0, position + self._get_size(), position)

    def _locate(self, index: object) -> Value:
        return to_position(self._count_from_start(index))

    def _clamp(self, index: object) -> Number:
        position, size = self._count_from_start(index), self._get_size()
        return select(position < 0, 0, select(position > size, size, position))

    def _get_bounds(self, span: slice) -> tuple[Value, Value]:
        if span.step is not None:
            raise misuse("a slice cannot have a step; loop over coll.range or reversed(...)")
        start = self._clamp(0 if span.start is None else span.start)
        end = self._get_size() if span.stop is None else self._clamp(span.stop)
        return to_position(start), to_position(select(end < start, start, end))

    def __getitem__(self, index: object) -> Any:
        if not isinstance(index, slice):
            return self._enter(self._locate(index), index)
        bounds, type = self._get_bounds(index), self._type
        copy = get_recorder().query("slice", self._use(), type.mlir, *bounds, rest=" from {} to {}")
        return adopt(copy, type)

    def __setitem__(self, index: object, value: object) -> None:
        if isinstance(index, slice):
            source, (start, end) = convert(value, self._type), self._get_bounds(index)
            self._replace("remove_range", start, end, rest=" from {} to {}")
            self._change("insert_range", source, start, rest=", {} at {}")
        elif not self._is_written_back(index, value):
            element = convert(value, self._type.parts[0])
            self._replace("write", self._locate(index), element, last="{}", rest=", {}")

    def __delitem__(self, index: object) -> None:
        if isinstance(index, slice):
            self._replace("remove_range", *self._get_bounds(index), rest=" from {} to {}")
        else:
            self._replace("remove", self._locate(index), last="{}")

    def append(self, value: object) -> None:
        self._change("insert", convert(value, self._type.parts[0]), last="end", rest=", {}")

    def insert(self, index: object, value: object) -> None:
        element = convert(value, self._type.parts[0])
        self._replace("insert", to_position(self._clamp(index)), element, last="{}", rest=", {}")

    def extend(self, values: object) -> None:
        if isinstance(values, list | tuple | range):
            for value in values:
                self.append(value)
        else:
            self._change("insert_range", convert(values, self._type), rest=", {}")

    def pop(self, index: object = -1) -> Any:
        position = self._locate(index)
        element = get_recorder().load(self._use().enter(position))
        self._replace("remove", position, last="{}")
        return adopt(element, self._type.parts[0])

    def sort(self, *, key: Callable[[Any], object] | None = None, reverse: bool = False) -> None:
        order = record_order(self._type.parts[0], key)
        self._replace("sort stable descending" if reverse else "sort stable")
        get_recorder().set_order(order)

    def reverse(self) -> None:
        self._replace("reverse")

    def index(self, value: object) -> Number:
        wanted = convert(value, self._type.parts[0])
        found = from_position(
            get_recorder().query("find", self._use(), "index", wanted, rest=", {}")
        )
        require(found < self._get_size(), "the value is not in the list")
        return found

    def _order(self, other: object) -> Number:
        if not self._type.has_natural_order:
            raise misuse(f"values of {self._type} cannot be ordered")
        return self._compare("compare", Type("int", 32), other)

    def __lt__(self, other: object) -> Any:
        return self._order(other) < 0

    def __le__(self, other: object) -> Any:
        return self._order(other) <= 0

    def __gt__(self, other: object) -> Any:
        return self._order(other) > 0

    def __ge__(self, other: object) -> Any:
        return self._order(other) >= 0

    def __iadd__(self, values: object) -> Self:
        self.extend(values)
        self._updated_at = get_recorder().time
        return self

    def __add__(self, values: object) -> Any:
        result = self.copy()
        result.extend(values)
        return result

    def __radd__(self, values: object) -> Any:
        return adopt(convert(values, self._type), self._type) + self


class Keyed(Collection):
    __slots__ = ()

    def _locate(self, key: object) -> Value:
        return convert(key, self._type.parts[0])

    def _remove_present(self, key: object) -> None:
        step = self._locate(key)
        require(self._has(step), "key is absent")
        self._replace("remove", step, last="{}")

    def update(self, other: Any) -> None:
        if isinstance(self, Dict) and isinstance(other, dict):
            for key, value in other.items():
                self[key] = value
        elif isinstance(self, Dict) and isinstance(other, list | tuple):
            for pair in other:
                self._set_pair(pair)
        elif isinstance(self, Set) and isinstance(other, set | frozenset | list | tuple | range):
            for key in other:
                self.add(key)
        else:
            self._replace("insert_range", convert(other, self._type), rest=", {}")

    def __ior__(self, other: object) -> Self:
        self.update(other)
        self._updated_at = get_recorder().time
        return self

    def __or__(self, other: object) -> Any:
        result = self.copy()
        result.update(other)
        return result


class Set(Keyed):
    __slots__ = ()

    def add(self, key: object) -> None:
        self._change("insert", self._locate(key), last="{}")

    def discard(self, key: object) -> None:
        self._change("remove", self._locate(key), last="{}")

    def remove(self, key: object) -> None:
        self._remove_present(key)

    def _filter(self, name: str, other: object) -> Self:
        self._replace(name, convert(other, self._type), rest=", {}")
        self._updated_at = get_recorder().time
        return self

    def __iand__(self, other: object) -> Self:
        return self._filter("intersect", other)

    def __isub__(self, other: object) -> Self:
        return self._filter("subtract", other)

    def __and__(self, other: object) -> Any:
        return self.copy()._filter("intersect", other)

    def __sub__(self, other: object) -> Any:
        return self.copy()._filter("subtract", other)


class Dict(Keyed):
    __slots__ = ()

    def __getitem__(self, key: object) -> Any:
        step = self._locate(key)
        if self._type.is_defaultdict:
            self._change("insert", step, last="{}")
        return self._enter(step, key)

    def __setitem__(self, key: object, value: object) -> None:
        if not self._is_written_back(key, value):
            element = convert(value, self._type.parts[1])
            self._replace("insert", self._locate(key), element, last="{}", rest=", {}")

    def __delitem__(self, key: object) -> None:
        self._remove_present(key)

    def _set_pair(self, pair: object) -> None:
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise misuse(f"a dict is made from pairs, not from {describe(pair)}")
        self[pair[0]] = pair[1]

    def _find(self, step: Value, default: object) -> Place:
        if default is None:
            raise misuse("a default must be given, since a program has no None")
        type = self._type.parts[1]
        return choose(
            self._has(step),
            type,
            lambda: get_recorder().load(self._use().enter(step)),
            lambda: convert(default, type),
        )

    def get(self, key: object, default: object = None) -> Any:
        step = self._locate(key)
        found = self._find(step, default)
        if found.type.is_flat:
            return fetch(found)
        own = get_recorder().add_part(self._place.enter(step), is_copy=True)
        return fetch(found, (own, *(self._origins or ()), *watch_origins(default)))

    def setdefault(self, key: object, default: object) -> Any:
        recorder, step = get_recorder(), self._locate(key)
        type = self._type.parts[1]
        if isinstance(default, list | set | dict) and not default:
            convert(default, type)
            self._change("insert", step, last="{}")
        else:
            with recorder.enter(recorder.add_if(self._has(step)._load()).otherwise):
                self._change("insert", step, convert(default, type), last="{}", rest=", {}")
        return self._enter(step, key)

    def pop(self, key: object, default: object = _ABSENT) -> Any:
        step = self._locate(key)
        if default is _ABSENT:
            require(self._has(step), "key is absent")
        place = self._use().enter(step) if default is _ABSENT else self._find(step, default)
        element = get_recorder().load(place)
        self._replace("remove", step, last="{}")
        return adopt(element, place.type)

    def keys(self) -> Traversal:
        return Traversal(self, "keys")

    def values(self) -> Traversal:
        return Traversal(self, "values")

    def items(self) -> Traversal:
        return Traversal(self, "items")
