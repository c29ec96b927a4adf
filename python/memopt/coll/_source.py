"""Finding in the user's source what would go wrong silently, since a `with` block runs just once.

Where Python cannot find the source, nothing is checked.
"""

import ast
import functools
import linecache
from collections.abc import Iterable, Iterator
from types import FrameType

from memopt._diagnostics import Location
from memopt.coll._errors import misuse
from memopt.coll._numbers import Symbolic, get_literal_type

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_CONTAINERS = (list, set, dict)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@functools.lru_cache(maxsize=4)
def _index(source: str) -> dict[int, tuple[ast.With, ast.AST]]:
    """Map the lines of the head of each `with` to that statement and its function."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return {}
    found = {}
    pending: list[tuple[ast.AST, ast.AST]] = [(tree, tree)]
    while pending:
        node, function = pending.pop()
        if isinstance(node, ast.With):
            last = node.items[-1].context_expr.end_lineno or node.lineno
            found.update(dict.fromkeys(range(node.lineno, last + 1), (node, function)))
        inner = node if isinstance(node, _FUNCTIONS) else function
        pending += [(child, inner) for child in ast.iter_child_nodes(node)]
    return found


def _find_jumps(nodes: Iterable[ast.AST], is_in_loop: bool) -> Iterator[ast.stmt]:
    for node in nodes:
        if isinstance(node, ast.Return) or (
            isinstance(node, ast.Break | ast.Continue) and not is_in_loop
        ):
            yield node
        elif not isinstance(node, (*_FUNCTIONS, ast.expr)):
            is_loop = isinstance(node, ast.For | ast.While)
            yield from _find_jumps(ast.iter_child_nodes(node), is_in_loop or is_loop)


def _find_uses(nodes: Iterable[ast.AST], name: str) -> Iterator[tuple[ast.Name, bool]]:
    """Yield each use of a local name, in the order of evaluation, and whether it reads."""
    for node in nodes:
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Name) and node.id == name:
            yield node, isinstance(node.ctx, ast.Load)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            if node.target.id == name:
                yield node.target, True
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr) and node.value:
            children.insert(0, node.value)
        elif isinstance(node, ast.For):
            children.insert(0, node.iter)
        elif isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS)) and any(
            (isinstance(inner, ast.arg) and inner.arg == name)
            or (isinstance(inner, ast.Name) and inner.id == name and type(inner.ctx) is ast.Store)
            for inner in ast.walk(node)
        ):
            continue
        yield from _find_uses(dict.fromkeys(children), name)


def _identify(value: object) -> list[int]:
    """Return what tells whether one of Python's own collections has changed."""
    if isinstance(value, dict):
        return [*map(id, value), *map(id, value.values())]
    return list(map(id, value)) if isinstance(value, list | set) else []


class SourceCheck:
    """Watches one `with` statement, from when `frame` enters it."""

    def __init__(self, frame: FrameType) -> None:
        self.frame, self.before = frame, dict(frame.f_locals)
        self.contents = {
            name: _identify(value)
            for name, value in self.before.items()
            if isinstance(value, _CONTAINERS)
        }
        source = "".join(linecache.getlines(frame.f_code.co_filename, frame.f_globals))
        self.found = _index(source).get(frame.f_lineno)
        # The file may have changed since it was loaded.
        if self.found and getattr(self.found[1], "name", "") != frame.f_code.co_name:
            self.found = None
        for jump in _find_jumps(self.found[0].body if self.found else [], is_in_loop=False):
            word = type(jump).__name__.lower()
            raise self.report(
                f"Python's `{word}` would end the building of this block, whatever happens when "
                f"the program runs; use coll.{word}_()",
                jump.lineno,
            )

    def report(self, message: str, line: int) -> Exception:
        return misuse(message, Location(self.frame.f_code.co_filename, line, 0))

    def finish(self, is_loop: bool) -> None:
        """Refuse a change of Python's own, if it should carry a value out of the block."""
        if not self.found:
            return
        statement, function = self.found
        for name, value in self.frame.f_locals.items():
            is_data = isinstance(value, (Symbolic, tuple, *_CONTAINERS)) or get_literal_type(value)
            is_rebound = is_data and self.before.get(name, value) is not value
            is_changed = name in self.contents and self.contents[name] != _identify(value)
            if not is_rebound and not is_changed:
                continue
            inside = list(_find_uses(self.get_repeated(statement), name))
            after = (
                reads
                for use, reads in _find_uses(ast.iter_child_nodes(function), name)
                if use.lineno > (statement.end_lineno or 0)
            )
            is_read_after = next(after, False)
            stores = [use for use, reads in inside if not reads]
            if is_rebound and stores and (is_read_after or (is_loop and inside[0][1])):
                raise self.report(
                    f"'{name}' is bound anew in a block, and read "
                    f"{'in its next round' if is_loop and inside[0][1] else 'after it'}; make it a "
                    "coll.var before the block, and change that with += or coll.assign",
                    stores[0].lineno,
                )
            if is_changed and inside and is_read_after:
                raise self.report(
                    f"'{name}' is Python's own {type(value).__name__}, so the block changes it "
                    "just once, while it is built; make it with coll.new",
                    inside[0][0].lineno,
                )

    @staticmethod
    def get_repeated(statement: ast.With) -> Iterator[ast.AST]:
        """Yield the parts of a loop that run in each round."""
        for item in statement.items:
            yield from (n for n in ast.walk(item.context_expr) if isinstance(n, ast.Lambda))
            yield from filter(None, [item.optional_vars])
        yield from statement.body
