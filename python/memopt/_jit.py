"""Compiled modules, their functions, and their faults."""

import importlib
import linecache
import os
import re
from collections.abc import Iterable, Iterator
from types import SimpleNamespace
from typing import Any, NoReturn

from memopt import _native
from memopt._diagnostics import Diagnostic, Error, Location, check_type


class ExecutionError(Error):
    """Compiled code stopped without a result. `location` says where, if that is known.

    It is also an `IndexError`, `KeyError`, `ZeroDivisionError`, `RecursionError` or `MemoryError`
    where Python would raise that.
    """


class PositionFault(ExecutionError, IndexError):
    """A position was out of range."""


class KeyFault(ExecutionError, KeyError):
    """A key was absent."""


class DivisionFault(ExecutionError, ZeroDivisionError):
    """A divisor was zero."""


class RecursionFault(ExecutionError, RecursionError):
    """The stack was full."""


class MemoryFault(ExecutionError, MemoryError):
    """A collection could not be allocated."""


# By the values of `jit::Fault::Kind`.
_FAULTS = dict(enumerate([PositionFault, KeyFault, DivisionFault, RecursionFault, MemoryFault]))


def raise_fault(what: str, kind: int, message: str, place: str) -> NoReturn:
    """Raise the exception for a `jit::Fault`. The extension calls this."""
    found = re.fullmatch(r"(.*):([1-9]\d*):(\d+)", place, re.S)
    location = Location(found[1], int(found[2]), int(found[3])) if found else None
    error = _FAULTS.get(kind, ExecutionError)(
        f"{what} stopped", [Diagnostic("error", message, location)]
    )
    if location and (line := linecache.getline(location.filename, location.start_line)):
        error.add_note(f"    {line.strip()}")
    try:
        raise error
    finally:
        # The traceback holds this frame, and a cycle would keep the arguments alive.
        del error


def make_array(
    address: int,
    sizes: list[int],
    strides: list[int],
    dtype: str,
    is_read_only: bool,
    owner: object,
) -> object:
    """Return a NumPy view of a memref, which keeps `owner` alive. The extension calls this."""
    numpy = importlib.import_module("numpy")
    if 0 in sizes:
        return numpy.empty(sizes, dtype)
    interface = {
        "version": 3,
        "data": (address, is_read_only),
        "shape": tuple(sizes),
        "strides": tuple(strides),
        "typestr": numpy.dtype(dtype).str,
    }
    return numpy.asarray(SimpleNamespace(__array_interface__=interface, owner=owner))


class CompiledFunction:
    """A function of an `ExecutionEngine`. It keeps the engine's code loaded."""

    def __init__(self, handle: _native.CompiledFunction, arrays: bool) -> None:
        self._handle = handle
        self._arrays = arrays
        self.__name__ = handle.name

    def __call__(self, *arguments: object) -> Any:
        """Convert the arguments, run the function without the GIL, and convert its results."""
        return self._handle.call(arguments, self._arrays)

    def __repr__(self) -> str:
        return f"<CompiledFunction {self._handle.signature}>"


class ExecutionEngine:
    """The machine code of a module, from `Module.jit`.

    `engine.f` and `engine["f"]` are its function `f`, and iteration gives the names of all that can
    be called. It has no attributes of its own, so no name is taken.
    """

    def __init__(self, handle: _native.Engine, arrays: bool) -> None:
        self.__handle = handle
        self.__arrays = arrays

    def __getitem__(self, name: str) -> CompiledFunction:
        """Return a function by its symbol, or by a C++ name such as `ns::f` or `f(int)`."""
        check_type("a function's name", name, str)
        found = self.__handle.find(name)
        if not found:
            names = list(self)
            listed = ", ".join(names[:10] + ["..."] * (len(names) > 10)) or "none"
            raise KeyError(f"the module defines no function '{name}'; it has: {listed}")
        if len(found) > 1:
            choices = "; ".join(f"['{each.symbol}'] for {each.signature}" for each in found)
            raise KeyError(f"'{name}' is overloaded; use {choices}")
        if found[0].obstacle:
            raise KeyError(f"'{name}' cannot be called: {found[0].obstacle}")
        return CompiledFunction(found[0], self.__arrays)

    def __getattr__(self, name: str) -> CompiledFunction:
        # `copy` asks for attributes of an object that has none yet.
        if name.startswith("_ExecutionEngine__"):
            raise AttributeError(name)
        try:
            function = self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None
        vars(self)[name] = function
        return function

    def __iter__(self) -> Iterator[str]:
        functions = self.__handle.get_functions()
        return iter(dict.fromkeys(each.name for each in functions if not each.obstacle))

    def __dir__(self) -> list[str]:
        return [name for name in self if name.isidentifier()]

    def __repr__(self) -> str:
        return f"<ExecutionEngine with {len(list(self))} functions>"


def compile_module(
    module: _native.Module,
    opt_level: int,
    shared_libs: Iterable[str | os.PathLike[str]],
    arrays: bool,
) -> ExecutionEngine:
    """Do the work of `Module.jit`."""
    if opt_level not in range(4):
        raise ValueError(f"opt_level must be 0, 1, 2 or 3, not {opt_level!r}")
    if isinstance(shared_libs, str | os.PathLike):
        raise TypeError("shared_libs must be a list of paths, not one path")
    paths = [os.fspath(path) for path in shared_libs]
    return ExecutionEngine(_native.compile(module, opt_level, paths), arrays)
