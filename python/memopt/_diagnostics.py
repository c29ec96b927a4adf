"""Locations, diagnostics and exceptions. They are plain data, and refer to no module."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple


class Location(NamedTuple):
    """A place in a file. Lines and columns count from 1, and column 0 means unknown."""

    filename: str
    start_line: int
    start_col: int

    @staticmethod
    def file(filename: str, line: int, col: int) -> "Location":
        """Return that place. Upstream has this name for it."""
        return Location(filename, line, col)

    def __str__(self) -> str:
        return f"{self.filename}:{self.start_line}:{self.start_col}"


@dataclass(frozen=True)
class Diagnostic:
    """One message of MLIR or clang."""

    severity: Literal["error", "warning", "remark", "note"]
    message: str
    location: Location | None = None
    notes: tuple["Diagnostic", ...] = ()

    def __str__(self) -> str:
        place = f"{self.location}: " if self.location else ""
        return "\n".join([f"{place}{self.severity}: {self.message}", *map(str, self.notes)])


@dataclass(frozen=True)
class Remark:
    """What a pass did, or why it did not. `category` is the name of the pass."""

    kind: Literal["passed", "missed", "analysis"]
    category: str
    name: str
    function: str | None
    message: str
    location: Location | None

    def __str__(self) -> str:
        place = self.location or self.function
        return f"{place}: " * bool(place) + f"{self.message} [{self.category}]"


class Error(Exception):
    """The base of this package's exceptions.

    `message` says what could not be done, and `error_diagnostics` why.
    """

    def __init__(self, message: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        self.message = message
        self.error_diagnostics = [each for each in diagnostics if each.severity == "error"]
        super().__init__(message, self.error_diagnostics)

    @property
    def location(self) -> Location | None:
        """The place of the first error that has one."""
        return next((each.location for each in self.error_diagnostics if each.location), None)

    def __str__(self) -> str:
        return "\n".join([self.message, *map(str, self.error_diagnostics)])


class MLIRError(Error):
    """A module could not be read, transformed, analyzed or written."""


class ErasedError(Error, RuntimeError):
    """An op, region, block or value was used after it had been erased."""


class CompileError(Error):
    """clang rejected the source."""


class ToolNotFoundError(Error):
    """A program that the call needs is not installed. The message says what to install."""


def make_location(place: list[Any] | None) -> Location | None:
    return Location(*place) if place else None


def make_diagnostic(parts: list[Any]) -> Diagnostic:
    severity, message, place, notes = parts
    return Diagnostic(severity, message, make_location(place), tuple(map(make_diagnostic, notes)))


def make_error(message: str, diagnostics: list[Any]) -> MLIRError:
    """The native code raises what this returns."""
    return MLIRError(message, map(make_diagnostic, diagnostics))


def make_erased_error() -> ErasedError:
    """The native code raises what this returns."""
    return ErasedError("this part of the IR has been erased, or passes have since run on it")


def check_type(name: str, value: object, *types: type) -> None:
    if not isinstance(value, types):
        wanted = " or ".join(each.__name__ for each in types)
        raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}")
