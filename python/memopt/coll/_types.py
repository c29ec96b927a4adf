"""The types of a program, from Python's annotations to MLIR's spelling."""

import collections
import dataclasses
import typing
from collections.abc import Iterator
from typing import Annotated, Any, Literal, TypeAlias

from memopt._diagnostics import MLIRError
from memopt._module import Module
from memopt.coll._errors import misuse

Kind = Literal["bool", "int", "uint", "float", "list", "set", "dict", "tuple"]


@dataclasses.dataclass(frozen=True)
class Type:
    kind: Kind
    width: int = 0
    parts: tuple["Type", ...] = ()
    implementation: str = ""
    # These only change how the builder treats a value.
    is_defaultdict: bool = dataclasses.field(default=False, compare=False)
    named_tuple: Any = dataclasses.field(default=None, compare=False)

    @property
    def is_integer(self) -> bool:
        return self.kind in ("int", "uint")

    @property
    def is_number(self) -> bool:
        return self.width > 0

    @property
    def is_key(self) -> bool:
        if self.kind == "list":
            return self.parts[0].is_number
        return self.is_number or (self.kind == "tuple" and all(p.is_key for p in self.parts))

    @property
    def is_flat(self) -> bool:
        return self.is_number or (self.kind == "tuple" and all(p.is_flat for p in self.parts))

    @property
    def has_natural_order(self) -> bool:
        """Whether `coll` orders it as Python does. It takes integers as signed, but not bytes."""
        if self.kind == "list" and self.parts[0].is_integer and self.parts[0].width == 8:
            return self.parts[0].kind == "uint"
        is_sortable = self.kind not in ("uint", "set", "dict")
        return is_sortable and all(part.has_natural_order for part in self.parts)

    @property
    def limits(self) -> range:
        half = 1 << (self.width - 1)
        return range(-half, half) if self.kind == "int" else range(2 * half)

    @property
    def mlir(self) -> str:
        if self.is_number:
            return f"{'f' if self.kind == 'float' else 'i'}{self.width}"
        parts = [part.mlir for part in self.parts] + ["none"] * (self.kind == "set")
        parts += [self.implementation] * bool(self.implementation)
        name = {"list": "seq", "tuple": "tuple"}.get(self.kind, "assoc")
        return f"!coll.{name}<{', '.join(parts)}>"

    def get_signs(self) -> Iterator[bool]:
        """Say for each integer type in this one, from left to right, whether it is signed."""
        if self.is_integer:
            yield self.kind == "int"
        for part in self.parts:
            yield from part.get_signs()

    def __repr__(self) -> str:
        if self in (BOOL, INT, FLOAT):
            return self.kind
        if self.is_number:
            return f"{self.kind[0]}{self.width}"
        text = f"{self.kind}[{', '.join(map(repr, self.parts))}]"
        return f"Annotated[{text}, '{self.implementation}']" if self.implementation else text


BOOL, INT, FLOAT = Type("bool", 1), Type("int", 64), Type("float", 64)
UINT = Type("uint", 64)
BYTES = Type("list", parts=(Type("uint", 8),))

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


def to_type(annotation: object, enclosing: tuple[object, ...] = ()) -> Type:
    """Return the type that an annotation stands for."""
    for plain, known in ((bool, BOOL), (int, INT), (float, FLOAT), (bytes, BYTES)):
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
        if annotation in enclosing:
            raise misuse(f"{annotation.__name__} contains itself; link by positions or keys")
        hints = typing.get_type_hints(annotation, include_extras=True)
        fields = (to_type(hints.get(f), (*enclosing, annotation)) for f in annotation._fields)
        return Type("tuple", parts=tuple(fields), named_tuple=annotation)
    parts = tuple(to_type(argument, enclosing) for argument in arguments if argument is not ...)
    if origin is tuple and ... not in arguments:
        return Type("tuple", parts=parts)
    kind, count = _CONTAINERS.get(origin, ("bool", -1))
    if len(parts) != count:
        raise misuse(
            f"{annotation!r} is no type of coll; use bool, int, float, bytes, a type such as "
            "coll.u32, or list[T], set[K], dict[K, V] or tuple[T, U] of those"
        )
    if kind != "list" and not parts[0].is_key:
        raise misuse(
            f"a key must be a number, a list of numbers or a tuple of keys, not {parts[0]}"
        )
    return Type(kind, parts=parts, is_defaultdict=origin is collections.defaultdict)
