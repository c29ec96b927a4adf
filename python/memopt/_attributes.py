"""Types and attributes, under the names of upstream's `mlir.ir`.

They belong to no module: a type is its text, and an attribute from another module is parsed anew
when an op gets it. So no context is needed to make one.
"""

import functools
import itertools
import math
import os
import re
import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

from memopt import _native
from memopt._diagnostics import check_type

_parses = itertools.count()


@functools.lru_cache(maxsize=1)
def _make_scratch(generation: int) -> _native.Module:
    return _native.read(b"module {}", "<scratch>", False)


def _get_scratch() -> _native.Module:
    """Return a module to parse in. A context never frees, so it is replaced now and then."""
    return _make_scratch(next(_parses) // 1000)


def quote(text: str | bytes) -> str:
    """Return an MLIR string that holds no braces, which `str.format` would take for its own."""
    plain = set(range(32, 127)) - set(b'"\\{}')
    return '"' + "".join(chr(b) if b in plain else f"\\{b:02X}" for b in os.fsencode(text)) + '"'


@dataclass(frozen=True, repr=False, eq=False)
class Type:
    """The type of a value. Types that print alike are equal, also across modules.

    `IntegerType(type)` and its like check the kind, and raise ValueError for another.
    """

    _text: str

    def __init__(self, type: "Type | str") -> None:
        check_type("type", type, Type, str)
        kind = _classify(str(type))
        if not issubclass(kind, self.__class__):
            raise ValueError(f"{type} is no {self.__class__.__name__}")
        object.__setattr__(self, "_text", str(type))

    @staticmethod
    def parse(asm: str) -> "Type":
        """Return the type that is written so, such as `!coll.seq<i32>`. Raises `MLIRError`."""
        check_type("asm", asm, str)
        return wrap_type(_get_scratch().parse_type(asm))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Type({self._text})"


class IntegerType(Type):
    """A type such as `i32`."""

    @classmethod
    def get_signless(cls, width: int) -> Self:
        """Return the type of `width` bits."""
        check_type("width", width, int)
        return cls(Type.parse(f"i{width:d}"))

    @property
    def width(self) -> int:
        """Its number of bits."""
        return int(self._text.lstrip("sui"))


class _Singleton(Type):
    _SPELLING = ""

    @classmethod
    def get(cls) -> Self:
        """Return the type."""
        return cls(cls._SPELLING)


class IndexType(_Singleton):
    """The type `index`."""

    _SPELLING = "index"


class F32Type(_Singleton):
    """The type `f32`."""

    _SPELLING = "f32"


class F64Type(_Singleton):
    """The type `f64`."""

    _SPELLING = "f64"


_SINGLETONS: dict[str, type[Type]] = {"index": IndexType, "f32": F32Type, "f64": F64Type}


def _classify(text: str) -> type[Type]:
    return IntegerType if re.fullmatch(r"[su]?i\d+", text) else _SINGLETONS.get(text, Type)


def wrap_type(text: str) -> Type:
    return _classify(text)(text)


def spell_types(types: Iterable[Type]) -> list[str]:
    listed = list(types)
    for each in listed:
        check_type("a type", each, Type)
    return [str(each) for each in listed]


class Attribute:
    """A constant that an op carries. Attributes that print alike are equal.

    `IntegerAttr(attribute)` and its like check the kind, and raise ValueError for another.
    """

    def __init__(self, attribute: "Attribute | _native.Attribute") -> None:
        if not isinstance(attribute, _native.Attribute):
            check_type("attribute", attribute, Attribute)
            if not isinstance(attribute, type(self)):
                raise ValueError(f"{attribute} is no {type(self).__name__}")
            attribute = attribute._handle
        self._handle: _native.Attribute = attribute

    @staticmethod
    def parse(asm: str) -> "Attribute":
        """Return the attribute that is written so, such as `4 : i32`. Raises `MLIRError`."""
        check_type("asm", asm, str)
        return wrap_attribute(_get_scratch().parse_attribute(asm))

    @property
    def value(self) -> Any:
        """What a builtin attribute holds: a bool, int, float, str, list, dict or `Type`.

        A symbol reference gives its name, and a unit attribute True. Any other attribute is its
        own value.
        """
        kind = self._handle.kind()
        if kind in ("UnitAttr", "BoolAttr"):
            return str(self) != "false"
        if kind == "IntegerAttr":
            return int(str(self).partition(" ")[0])
        if kind == "TypeAttr":
            return wrap_type(str(self))
        held = self._handle.value()
        if isinstance(held, list):
            return [wrap_attribute(each).value for each in held]
        if isinstance(held, dict):
            return {name: wrap_attribute(each).value for name, each in held.items()}
        return self if held is None else held

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Attribute) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        return self._handle.get_asm()

    def __repr__(self) -> str:
        return f"Attribute({self})"


AttributeLike: TypeAlias = (
    "Attribute | Type | bool | int | float | str | list[Any] | tuple[Any, ...] | Mapping[str, Any]"
)
"""An attribute, or a value that stands for one. An int is an `i64`, and a float an `f64`."""


def _spell_float(type: Type, value: float) -> str:
    code = {"f16": "e", "f32": "f", "f64": "d"}.get(str(type))
    if math.isfinite(value) or not code:
        return f"{value:.17e} : {type}"
    return f"0x{struct.pack('>' + code, value).hex()} : {type}"


def _spell(value: object) -> str:
    if isinstance(value, Attribute | Type):
        return str(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value:d} : i64"
    if isinstance(value, float):
        return _spell_float(F64Type.get(), value)
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_spell, value))}]"
    if not isinstance(value, Mapping):
        raise TypeError(f"a {type(value).__name__} stands for no attribute")
    return "{" + ", ".join(f"{quote(key)} = {_spell(each)}" for key, each in value.items()) + "}"


def import_attribute(module: _native.Module, value: AttributeLike) -> _native.Attribute:
    """Return `value` in the context of `module`."""
    if isinstance(value, Attribute) and value._handle.module() is module:
        return value._handle
    return module.parse_attribute(_spell(value))


class UnitAttr(Attribute):
    """An attribute that says something by being there."""

    @classmethod
    def get(cls) -> Self:
        """Return it."""
        return cls(Attribute.parse("unit"))


class BoolAttr(Attribute):
    """`true` or `false`."""

    @classmethod
    def get(cls, value: bool) -> Self:
        """Return the one for `value`."""
        return cls(Attribute.parse(_spell(bool(value))))


class IntegerAttr(Attribute):
    """An integer with a type."""

    @staticmethod
    def get(type: Type, value: int) -> "IntegerAttr | BoolAttr":
        """Return `value` as a constant of `type`, which it must fit. For `i1` that is a bool."""
        check_type("type", type, Type)
        check_type("value", value, int)
        made = Attribute.parse(f"{value:d} : {type}")
        return made if isinstance(made, BoolAttr) else IntegerAttr(made)


class FloatAttr(Attribute):
    """A float with a type."""

    @classmethod
    def get(cls, type: Type, value: float) -> Self:
        """Return `value`, rounded to `type`."""
        check_type("type", type, Type)
        return cls(Attribute.parse(_spell_float(type, value)))


class StringAttr(Attribute):
    """A string."""

    @classmethod
    def get(cls, value: str | bytes) -> Self:
        """Return the one for `value`."""
        return cls(Attribute.parse(quote(value)))


class FlatSymbolRefAttr(Attribute):
    """A reference to a symbol, such as `@f`."""

    @classmethod
    def get(cls, value: str) -> Self:
        """Return the reference to the symbol named `value`."""
        return cls(Attribute.parse("@" + quote(value)))


class TypeAttr(Attribute):
    """A type as an attribute."""

    @classmethod
    def get(cls, value: Type) -> Self:
        """Return the one for `value`."""
        return cls(Attribute.parse(_spell(value)))


class ArrayAttr(Attribute):
    """A list of attributes."""

    @classmethod
    def get(cls, attributes: Iterable[AttributeLike]) -> Self:
        """Return the list of `attributes`."""
        return cls(Attribute.parse(_spell(list(attributes))))


class DictAttr(Attribute):
    """Attributes by name."""

    @classmethod
    def get(cls, value: Mapping[str, AttributeLike]) -> Self:
        """Return the dictionary of `value`."""
        return cls(Attribute.parse(_spell(value)))


_KINDS = {kind.__name__: kind for kind in Attribute.__subclasses__()}


def wrap_attribute(handle: _native.Attribute) -> Attribute:
    return _KINDS.get(handle.kind(), Attribute)(handle)
