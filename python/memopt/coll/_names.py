"""What the user's names hold, directly or inside Python's own collections and objects."""

from collections import deque
from collections.abc import Iterator
from types import FrameType, SimpleNamespace

from memopt.coll._errors import get_user_frames

# The elements of a longer collection are not looked into, since that would be done at each block.
_MOST_ELEMENTS = 100


def get_names(frame: FrameType) -> dict[str, object]:
    """Return the local names of `frame`, and the globals that it may use."""
    shared = frame.f_globals
    return {name: shared[name] for name in frame.f_code.co_names if name in shared} | {
        **frame.f_locals
    }


def _get_parts(value: object, frame: FrameType) -> list[object]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple | set | deque):
        return list(value)
    is_users = type(value).__module__ == frame.f_globals.get("__name__")
    if is_users or isinstance(value, SimpleNamespace):
        return list(getattr(value, "__dict__", {}).values())
    return []


def walk(value: object, frame: FrameType, seen: set[int]) -> Iterator[object]:
    """Yield `value` and all that it holds. What can change is entered only once."""
    pending = [value]
    while pending:
        value = pending.pop()
        yield value
        if id(value) in seen or not (parts := _get_parts(value, frame)):
            continue
        if not isinstance(value, tuple):
            seen.add(id(value))
        if len(parts) > _MOST_ELEMENTS:
            yield from parts
        else:
            pending += parts


def find_holders(target: object, *, in_callers: bool) -> list[str]:
    """Return a name for each place that holds `target`, in the user's function or its callers."""
    holders: list[str] = []
    seen: set[int] = set()
    shared: set[str] = set()
    for frame in get_user_frames():
        names = get_names(frame)
        for name in sorted(names.keys() - shared):
            holders += [name for each in walk(names[name], frame, seen) if each is target]
        if not in_callers:
            break
        shared |= {*frame.f_code.co_freevars, *(names.keys() - frame.f_locals.keys())}
    return holders
