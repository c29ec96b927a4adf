"""Where in the user's code the builder has been called, and errors at that place."""

import contextlib
import os
import sys
from collections.abc import Iterator
from types import FrameType

from memopt._diagnostics import Diagnostic, Error, Location

_OURS = (os.path.dirname(__file__) + os.sep, contextlib.contextmanager.__code__.co_filename)


class BuildError(Error, TypeError):
    """The builder was misused. `location` is the line that did it."""


def get_user_frame() -> FrameType:
    frame = sys._getframe(1)
    while frame.f_code.co_filename.startswith(_OURS) and frame.f_back:
        frame = frame.f_back
    return frame


def get_user_frames() -> Iterator[FrameType]:
    """Yield them from the innermost, up to the `@coll.function` that is being recorded."""
    frame: FrameType | None = get_user_frame()
    while frame:
        if not frame.f_code.co_filename.startswith(_OURS):
            yield frame
        elif frame.f_code.co_name == "record_body":
            return
        frame = frame.f_back


def get_location() -> Location:
    frame = get_user_frame()
    return Location(frame.f_code.co_filename, frame.f_lineno or 0, 0)


def misuse(message: str, location: Location | None = None) -> BuildError:
    """Return an error at `location`, or else at the user's current line."""
    diagnostic = Diagnostic("error", message, location or get_location())
    return BuildError("cannot build the program", [diagnostic])
