"""IR as HTML.

It is for reading, so it leaves out debug ops, aliases and resources, and folds attributes. Its
styles go with each output, since a notebook may show any of them alone.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from pathlib import Path

# Past either, an op gets a summary.
MAX_OPS = 1000
MAX_HTML = 300_000
# A line or a tooltip is cut to this length.
MAX_LINE = 400
# A table is cut to this many rows.
MAX_ROWS = 15

_STRING = r'"(?:[^"\\]|\\.)*"'
_BRACES = re.compile(_STRING + r"|[{}]")
_TOKEN = re.compile(
    rf"(?P<string>{_STRING})|(?P<comment>//.*)"
    # A token's partition follows it, or is in its name.
    r"|(?P<io>%io(?:_(?:bb)?\d+)*\b|%[\w#]+(?=: !mem\.io)|(?<=\bio\()%[\w#]+)"
    r"|%[\w#]+(?=(?:: !mem\.state)?<(?P<typed>\d+)>)|%s(?P<named>\d+)(?:_(?:bb)?\d+)*\b"
    r"|(?P<value>%[\w.$#-]+)"
    r"|(?P<block>\^[\w.$-]+)|(?P<symbol>@[\w.$-]+)"
    r"|(?P<type>[!#][\w.]+|\b(?:[su]?i\d+|b?f\d+|index)\b)"
    r"|(?P<ours>\b(?:mem|coll)\.[\w.]+)|(?P<op>\b[a-z_]+\.[a-z_][\w.]*|^\s*(?:return|module)\b)"
    r"|(?P<number>(?<![\w.])-?\d[\w.]*(?:[+-]\d+)?)"
)
HIDDEN = ("llvm.intr.dbg.", "llvm.module_flags")
# The number of classes s0, s1... in the style sheet, which have the colours of the graphs.
_COLOURS = 8


def split_attributes(line: str) -> list[str]:
    """Cut `line` into text and `{attributes}`, which take turns."""
    parts, start, opened, depth = [], 0, 0, 0
    for match in _BRACES.finditer(line):
        if match[0] == "{":
            opened = opened if depth else match.start()
            depth += 1
        elif match[0] == "}" and depth:
            depth -= 1
            if not depth:
                parts += [line[start:opened], line[opened : match.end()]]
                start = match.end()
    return [*parts, line[start:]]


def shorten(text: str) -> str:
    return text if len(text) <= MAX_LINE else text[:MAX_LINE] + "…"


def _colour(text: str) -> str:
    html, start = "", 0
    for match in _TOKEN.finditer(text):
        kind = "token io" if match["io"] else match.lastgroup
        if partition := match["typed"] or match["named"]:
            kind = f"token s{int(partition[-9:]) % _COLOURS}"
        html += f'{escape(text[start : match.start()])}<i class="{kind}">{escape(match[0])}</i>'
        start = match.end()
    return html + escape(text[start:])


def highlight(line: str) -> str:
    parts = split_attributes(line)
    html = ""
    for index, part in enumerate(parts[: 2 * MAX_ROWS + 1]):
        if index % 2:
            html += f'<i class="folded" title="{escape(shorten(part))}">{{…}}</i>'
        else:
            html += _colour(shorten(part))
    return html + "…" * (len(parts) > 2 * MAX_ROWS + 1)


@cache
def _get_style() -> str:
    return Path(__file__).with_name("_style.css").read_text(encoding="utf-8")


def frame(html: str) -> str:
    style = _get_style()
    # These two classes keep MathJax away from a `$` in a name.
    return f'<div class="memopt tex2jax_ignore mathjax_ignore"><style>{style}</style>{html}</div>'


def note(text: str) -> str:
    return f'<div class="note">{escape(text)}</div>'


def table(heads: Sequence[str], rows: Iterable[tuple[str, *tuple[int, ...]]]) -> str:
    """Return a table of names and counts."""
    lines = ["".join(f"<th>{escape(head)}</th>" for head in heads)]
    for name, *counts in rows:
        lines.append(f"<td>{escape(name[:80])}</td>" + "".join(f"<td>{n:,}</td>" for n in counts))
    if len(lines) > MAX_ROWS + 1:
        lines[MAX_ROWS + 1 :] = [f"<td>{len(lines) - MAX_ROWS - 1:,} more</td>"]
    return '<table class="counts">' + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"
