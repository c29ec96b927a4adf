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
from memopt.coll._names import get_names, walk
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


def _get_lines(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _is_read_later(name: str, statement: ast.With, function: ast.AST) -> bool:
    """Whether a use of `name` may see what `statement` has bound it to."""
    nodes = list(ast.walk(function))
    blocks = [node for node in nodes if isinstance(node, ast.With)]
    uses = list(_find_uses(ast.iter_child_nodes(function), name))
    start, end = statement.lineno, _get_lines(statement)[-1]

    def is_read(order: Iterable[tuple[ast.Name, bool]]) -> bool:
        hidden = range(0)
        for use, reads in order:
            if use.lineno in hidden:
                continue
            if reads:
                return True
            # A binding in another block may not run, so it hides ours only there.
            around = [block for block in blocks if use.lineno in _get_lines(block)]
            if not around or (around[-1] is not statement and start in _get_lines(around[-1])):
                return False
            hidden = _get_lines(around[-1])
        return False

    later = [each for each in uses if each[0].lineno > end]
    loops = [_get_lines(node) for node in nodes if isinstance(node, ast.For | ast.While)]
    return is_read(later) or any(
        is_read(each for each in later + uses if each[0].lineno in lines)
        for lines in loops
        if start in lines
    )


def _is_read_by_helper(name: str, statement: ast.With, function: ast.AST) -> bool:
    """Whether a function that is defined before `statement`, to be called at any time, reads it."""
    helpers = (
        node
        for node in ast.walk(function)
        if isinstance(node, ast.FunctionDef) and function is not node
    )
    return any(_find_uses((each for each in helpers if each.lineno < statement.lineno), name))


class SourceCheck:
    """Watches one `with` statement, from when `frame` enters it."""

    def __init__(self, frame: FrameType) -> None:
        self.frame, self.before = frame, get_names(frame)
        self.contents = {name: list(walk(self.before[name], frame, set())) for name in self.before}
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
        for name, value in get_names(self.frame).items():
            if self.before.get(name, value) is not value:
                self.check_binding(name, value, *self.found, is_loop)
        for name, held in self.contents.items():
            value = self.before[name]
            if list(map(id, held)) != list(map(id, walk(value, self.frame, set()))):
                uses = _find_uses(self.get_repeated(self.found[0]), name)
                raise self.report(
                    f"'{name}' is Python's own {type(value).__name__}, so the block changes it "
                    "just once, while it is built; use coll.new or coll.var",
                    next((use.lineno for use, _ in uses), self.found[0].lineno),
                )

    def check_binding(
        self, name: str, value: object, statement: ast.With, function: ast.AST, is_loop: bool
    ) -> None:
        inside = list(_find_uses(self.get_repeated(statement), name))
        stores = [use.lineno for use, reads in inside if not reads]
        is_carried = is_loop and bool(inside) and inside[0][1]
        code = self.frame.f_code
        is_read: object
        if not stores:
            # A function that the block calls has bound it, unless it is a `def` or the like.
            is_read = isinstance(value, (Symbolic, tuple, *_CONTAINERS)) or get_literal_type(value)
        else:
            is_read = (
                is_carried
                or name not in code.co_varnames + code.co_cellvars
                or _is_read_later(name, statement, function)
                or (get_literal_type(value) and _is_read_by_helper(name, statement, function))
            )
        if is_read:
            raise self.report(
                f"'{name}' is bound anew in a block, and read "
                f"{'in its next round' if is_carried else 'after it'}; make it a coll.var before "
                "the block, and change that with += or coll.assign",
                stores[0] if stores else statement.lineno,
            )

    @staticmethod
    def get_repeated(statement: ast.With) -> Iterator[ast.AST]:
        """Yield the parts of a loop that run in each round."""
        for item in statement.items:
            yield from (n for n in ast.walk(item.context_expr) if isinstance(n, ast.Lambda))
            yield from filter(None, [item.optional_vars])
        yield from statement.body
