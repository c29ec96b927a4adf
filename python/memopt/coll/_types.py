"""The types of a program, from Python's annotations to MLIR's spelling."""

import collections
import dataclasses
import functools
import typing
from collections.abc import Iterator
from typing import Annotated, Any, Literal, TypeAlias

from memopt._diagnostics import MLIRError
from memopt._module import Module
from memopt.coll._errors import misuse

Kind = Literal["bool", "int", "uint", "float", "list", "set", "dict", "tuple"]


@dataclasses.dataclass(frozen=True, eq=False)
class Type:
    """A tuple with a `label` is among its own parts, inside a collection."""

    kind: Kind
    width: int = 0
    parts: tuple["Type", ...] = ()
    implementation: str = ""
    label: str = ""
    # These only change how the builder treats a value.
    is_defaultdict: bool = False
    named_tuple: Any = None
    # What a string is when it is returned to Python.
    python_name: Literal["list", "bytes", "str"] = "list"

    @functools.cached_property
    def _identity(self) -> tuple[str, tuple[bool, ...]]:
        return self.mlir, tuple(part.kind == "int" for part in self.walk() if part.is_integer)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def is_integer(self) -> bool:
        return self.kind in ("int", "uint")

    @property
    def is_number(self) -> bool:
        return self.width > 0

    @property
    def is_string(self) -> bool:
        return self.kind == "list" and self.parts[0].is_integer and self.parts[0].width == 8

    @property
    def is_key(self) -> bool:
        if self.kind == "list":
            return self.parts[0].is_number
        is_plain_tuple = self.kind == "tuple" and not self.label
        return self.is_number or (is_plain_tuple and all(p.is_key for p in self.parts))

    @property
    def is_flat(self) -> bool:
        return self.is_number or (self.kind == "tuple" and all(p.is_flat for p in self.parts))

    @property
    def has_natural_order(self) -> bool:
        """Whether `coll` orders it as Python does. It takes integers as signed, but not bytes."""
        if self.is_string:
            return self.parts[0].kind == "uint"
        is_sortable = self.kind not in ("uint", "set", "dict") and not self.label
        return is_sortable and all(part.has_natural_order for part in self.parts)

    @property
    def limits(self) -> range:
        half = 1 << (self.width - 1)
        return range(-half, half) if self.kind == "int" else range(2 * half)

    @property
    def mlir(self) -> str:
        return self._spell(())

    def _spell(self, enclosing: tuple[str, ...]) -> str:
        if self.label in enclosing:
            return f'!coll.self<"{self.label}">'
        if self.is_number:
            return f"{'f' if self.kind == 'float' else 'i'}{self.width}"
        labels = (self.label,) * bool(self.label)
        parts = [f'"{label}"' for label in labels]
        parts += [part._spell(enclosing + labels) for part in self.parts]
        parts += ["none"] * (self.kind == "set")
        parts += [self.implementation] * bool(self.implementation)
        name = {"list": "seq", "tuple": "tuple"}.get(self.kind, "assoc")
        return f"!coll.{name}<{', '.join(parts)}>"

    def walk(self, enclosing: tuple[str, ...] = ()) -> Iterator["Type"]:
        """Yield this type and those in it, from left to right."""
        yield self
        if self.label not in enclosing:
            for part in self.parts:
                yield from part.walk(enclosing + (self.label,) * bool(self.label))

    def __repr__(self) -> str:
        if self.label:
            return self.label
        if self.python_name != "list":
            return self.python_name
        if self in (BOOL, INT, FLOAT):
            return self.kind
        if self.is_number:
            return f"{self.kind[0]}{self.width}"
        text = f"{self.kind}[{', '.join(map(repr, self.parts))}]"
        return f"Annotated[{text}, '{self.implementation}']" if self.implementation else text


BOOL, INT, FLOAT = Type("bool", 1), Type("int", 64), Type("float", 64)
UINT = Type("uint", 64)
BYTES = Type("list", parts=(Type("uint", 8),), python_name="bytes")
STR = dataclasses.replace(BYTES, python_name="str")

i8: TypeAlias = Annotated[int, Type("int", 8)]
i16: TypeAlias = Annotated[int, Type("int", 16)]
i32: TypeAlias = Annotated[int, Type("int", 32)]
i64: TypeAlias = Annotated[int, INT]
u8: TypeAlias = Annotated[int, Type("uint", 8)]
u16: TypeAlias = Annotated[int, Type("uint", 16)]
u32: TypeAlias = Annotated[int, Type("uint", 32)]
u64: TypeAlias = Annotated[int, UINT]
f32: TypeAlias = Annotated[float, Type("float", 32)]
f64: TypeAlias = Annotated[float, FLOAT]

_CONTAINERS: dict[object, tuple[Kind, int]] = {
    list: ("list", 1),
    set: ("set", 1),
    dict: ("dict", 2),
    collections.defaultdict: ("dict", 2),
}


def _implement(type: Type, name: str) -> Type:
    if type.kind not in ("list", "set", "dict") or not name.isidentifier():
        raise misuse(f"'{name}' is no implementation of {type}")
    if name == "ordered" and not type.parts[0].has_natural_order:
        raise misuse(
            "'ordered' sorts integers as signed, and bytes as unsigned, "
            f"so its keys cannot be {type.parts[0]}"
        )
    type = dataclasses.replace(type, implementation=name)
    try:
        Module.parse(f"func.func private @f({type.mlir})")
    except MLIRError as error:
        raise misuse(error.error_diagnostics[0].message) from None
    return type


def _to_record(annotation: Any, enclosing: tuple[Type, ...]) -> Type:
    """Return the type of a `NamedTuple` class, whose own type may still be in the making."""
    for each in enclosing:
        if each.named_tuple is annotation:
            if each is not enclosing[-1]:
                raise misuse(
                    f"{annotation.__name__} contains itself through another NamedTuple; "
                    "write the inner one as tuple[...]"
                )
            object.__setattr__(each, "label", annotation.__name__)
            return each
    record = Type("tuple", named_tuple=annotation)
    names = {annotation.__name__: annotation}
    hints = typing.get_type_hints(annotation, localns=names, include_extras=True)
    fields = tuple(to_type(hints.get(f), (*enclosing, record)) for f in annotation._fields)
    if _holds_inline(fields, record):
        raise misuse(f"{annotation.__name__} can contain itself only inside a list or a dict")
    object.__setattr__(record, "parts", fields)
    return record


def _holds_inline(fields: tuple[Type, ...], record: Type) -> bool:
    return any(
        f is record or (f.kind == "tuple" and _holds_inline(f.parts, record)) for f in fields
    )


def to_type(annotation: object, enclosing: tuple[Type, ...] = ()) -> Type:
    """Return the type that an annotation stands for."""
    for plain, known in ((bool, BOOL), (int, INT), (float, FLOAT), (bytes, BYTES), (str, STR)):
        if annotation is plain:
            return known
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        result = to_type(arguments[0], enclosing)
        for note in arguments[1:]:
            if isinstance(note, Type):
                result = note
            elif isinstance(note, str):
                result = _implement(result, note)
        return result
    if isinstance(annotation, type) and hasattr(annotation, "_fields"):
        return _to_record(annotation, enclosing)
    parts = tuple(to_type(argument, enclosing) for argument in arguments if argument is not ...)
    if origin is tuple and ... not in arguments:
        return Type("tuple", parts=parts)
    kind, count = _CONTAINERS.get(origin, ("bool", -1))
    if len(parts) != count:
        raise misuse(
            f"{annotation!r} is no type of coll; use bool, int, float, bytes, str, a type such "
            "as coll.u32, or list[T], set[K], dict[K, V] or tuple[T, U] of those"
        )
    if kind != "list" and not parts[0].is_key:
        raise misuse(
            f"a key must be a number, a list of numbers or a tuple of keys, not {parts[0]}"
        )
    return Type(kind, parts=parts, is_defaultdict=origin is collections.defaultdict)
