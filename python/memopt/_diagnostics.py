"""Locations, diagnostics and exceptions. They are plain data, and refer to no module."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Location:
    """A place in a file. Lines and columns count from 1, and column 0 means unknown."""

    filename: str
    start_line: int
    start_col: int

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


class CompileError(Error):
    """clang rejected the source."""


class ToolNotFoundError(Error):
    """A program that the call needs is not installed. The message says what to install."""
