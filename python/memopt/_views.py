"""Graphs, and the before-and-after view."""

import difflib
import itertools
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from memopt import _highlight, _native
from memopt._diagnostics import Error, ToolNotFoundError, check_type
from memopt._files import write_whole
from memopt._ir import Operation, count_shown, get_lines, list_functions


class Graph:
    """A picture from `Module.graph` or `Module.points_to_graph`.

    A notebook shows it inline, where a click on a token follows its chain. That needs Graphviz.
    """

    def __init__(
        self,
        module: _native.Module,
        is_points_to: bool,
        function: str | None,
        loop: int | None,
        partition: int | None,
        whole_program: bool,
        max_nodes: int,
    ) -> None:
        check_type("function", function, str, type(None))
        for name, number in {"loop": loop, "partition": partition, "max_nodes": max_nodes}.items():
            check_type(name, number, int, type(None))
            if not 0 <= (number or 0) < 2**32:
                raise ValueError(f"{name} is out of range: {number}")
        # The layout comes later, when the module may have changed.
        self._module = module.clone()
        self._options = (is_points_to, function or "", loop, partition, whole_program, max_nodes)
        self._dot = module.draw("dot", *self._options)

    @property
    def dot(self) -> str:
        """The graph in Graphviz's language. `max_nodes` does not limit it."""
        return self._dot

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write a `.dot` file, or an `.html` page that refers to no other file."""
        file = Path(path)
        if file.suffix not in (".dot", ".html"):
            raise ValueError(f"'{file.name}' must end in .dot or .html")
        write_whole(file, (self.dot if file.suffix == ".dot" else self._lay_out("html")).encode())

    def _lay_out(self, form: str) -> str:
        if not shutil.which("dot"):
            raise ToolNotFoundError("pictures need Graphviz. On Debian: apt-get install graphviz")
        return self._module.draw(form, *self._options)

    def _repr_html_(self) -> str:
        try:
            return self._lay_out("fragment")
        except Error as error:
            # IPython would print a traceback.
            text = str(error).replace("max-nodes", "max_nodes").replace("format=dot", ".dot")
            lines = text.split("\n")[: _highlight.MAX_ROWS]
            return _highlight.frame(_highlight.note("\n".join(map(_highlight.shorten, lines))))

    def __repr__(self) -> str:
        return f"<Graph of {self._options[1] or 'a module'}>"


# What changes in a line when ops come and go elsewhere.
_RENUMBERED = re.compile(r"(?<=[%^])[\w.$#-]+| *// (?:pred|\d+ preds|no pred).*")
_CONTEXT = 3

_Row = tuple[str | None, str | None, bool]


def _align(before: list[str], after: list[str]) -> Iterator[_Row]:
    """Yield a line of each side, or None, and whether they differ."""
    old, new = (
        [_RENUMBERED.sub("", "".join(_highlight.split_attributes(line)[::2])) for line in side]
        for side in (before, after)
    )
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        for left, right in itertools.zip_longest(before[start:end], after[new_start:new_end]):
            yield left, right, tag != "equal"


def _count_changes(sides: list[Operation | None]) -> list[tuple[str, int, int]]:
    before, after = (side.count_ops() if side else {} for side in sides)
    rows = [(op, before.get(op, 0), after.get(op, 0)) for op in before | after]
    return sorted((row for row in rows if row[1] != row[2]), key=lambda r: -abs(r[1] - r[2]))


class Diff:
    """Two versions of a module or function side by side, from `Module.diff`.

    Lines count as equal if they differ only in attribute dictionaries and in the names of values
    and blocks. `str` gives the lines that differ, after `-` and `+`. If either side is large, both
    views give the numbers of ops instead.
    """

    def __init__(self, before: Operation, after: Operation, function: str | None) -> None:
        check_type("function", function, str, type(None))
        sides: list[Operation | None] = [before, after]
        if function is not None:
            sides = [list_functions(each).get(function) for each in (before, after)]
            if not any(sides):
                raise ValueError(f"neither module defines a function '{function}'")
        self._counts = _count_changes(sides)
        is_large = any(side and count_shown(side) > _highlight.MAX_OPS for side in sides)
        lines = (get_lines(side) if side else [] for side in sides)
        self._rows = None if is_large else list(_align(*lines))

    @property
    def counts(self) -> list[dict[str, str | int]]:
        """A row with `op`, `before` and `after` for each op whose number differs, by how much."""
        return [{"op": op, "before": old, "after": new} for op, old, new in self._counts]

    def __str__(self) -> str:
        if self._rows is None:
            return "\n".join(f"{op}: {old} -> {new}" for op, old, new in self._counts)
        lines = []
        for differ, run in itertools.groupby(self._rows, key=lambda row: row[2]):
            rows = list(run) if differ else []
            lines += [f"-{left}" for left, _, _ in rows if left]
            lines += [f"+{right}" for _, right, _ in rows if right]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Diff: changed kinds of op={len(self._counts)}>"

    def _repr_html_(self) -> str:
        if self._rows is not None:
            html = _show_rows(self._rows)
            if len(html) <= 2 * _highlight.MAX_HTML:
                return _highlight.frame(html)
        html = _highlight.note('This is too large to show line by line. Try function="NAME".')
        return _highlight.frame(html + _highlight.table(["Op", "Before", "After"], self._counts))


def _show_rows(rows: list[_Row]) -> str:
    changed = [index for index, row in enumerate(rows) if row[2]]
    if not changed:
        return _highlight.note("No op has come or gone.")
    near = {index + step for index in changed for step in range(-_CONTEXT, _CONTEXT + 1)}
    # The head of each function and global stays, to say where one is.
    near |= {
        index for index, row in enumerate(rows) if not (row[0] or " ").startswith(tuple(" ^}"))
    }
    html = '<div class="head">Before</div><div class="head">After</div>'
    for is_near, run in itertools.groupby(range(len(rows)), key=near.__contains__):
        indices = list(run)
        if not is_near and len(indices) > _CONTEXT:
            html += f'<div class="gap">⋯ {len(indices)} lines alike</div>'
            continue
        for *lines, differ in (rows[index] for index in indices):
            for line, kind in zip(lines, ("removed", "added"), strict=True):
                mark = f' class="{kind}"' if differ and line else ""
                html += f"<pre{mark}>{_highlight.highlight(line or '')}</pre>"
    return f'<div class="sides">{html}</div>'
