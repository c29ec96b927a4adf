"""Compares two modules of LLVM IR text: `compare.py BEFORE AFTER`.

Prints each line that only one of them has, and exits with 1 if there is any. Attribute groups
and metadata count by their contents. The names of values, the order of blocks and plain jumps
do not count, nor does the order of a function's instructions: running programs checks that.
"""

import hashlib
import re
import sys
from collections import Counter
from pathlib import Path

NODE = re.compile(r"!\d+\b")
LOCAL = re.compile(r'%(?:[-\w.$]+|"[^"]*")')
# How many references away a difference in metadata is still seen from an instruction.
DEPTH = 6


def summarize(nodes: dict[str, str]) -> dict[str, str]:
    """Gives each node a hash that does not depend on the numbers of nodes."""
    hashes: dict[str, str] = {}

    def expand(text: str) -> str:
        return NODE.sub(lambda match: hashes.get(match[0], ""), text)

    for _ in range(DEPTH):
        hashes = {
            name: hashlib.sha256(expand(text).encode()).hexdigest()[:8]
            for name, text in nodes.items()
        }
    return hashes


def read(path: str) -> Counter[tuple[str, str]]:
    """Counts the lines of each function; those outside any are under the empty name."""
    text = Path(path).read_text()
    types = set(re.findall(r"^(%.*) = type ", text, re.MULTILINE))
    groups = dict(re.findall(r"^attributes (#\d+) = (.*)", text, re.MULTILINE))
    hashes = summarize(dict(re.findall(r"^(!\d+) = (.*)", text, re.MULTILINE)))

    lines: Counter[tuple[str, str]] = Counter()
    function = ""
    for raw in text.splitlines():
        if re.match(r"$|;|[%!]\S* = (?!!\{!\d)|!\d|attributes|\S+:|  br label \S+$", raw):
            continue
        if raw.startswith("define"):
            function = re.findall(r'@(?:"[^"]*"|[^(]*)', raw)[0]
        line = re.sub(r"#\d+\b", lambda match: groups.get(match[0], match[0]), raw)
        line = NODE.sub(lambda match: "!" + hashes.get(match[0], ""), line)
        line = LOCAL.sub(lambda match: match[0] if match[0] in types else "%", line)
        if " = phi " in line:
            incoming = re.compile(r"\[ .*?, % \],?\s*")
            edges = {each.rstrip(", ") for each in incoming.findall(line)}
            line = incoming.sub("", line) + " ".join(sorted(edges))
        lines[function, line.strip()] += 1
        if raw == "}":
            function = ""
    return lines


def main() -> int:
    before, after = read(sys.argv[1]), read(sys.argv[2])
    for sign, lines in ("-", before - after), ("+", after - before):
        for (function, line), count in lines.items():
            print(f"{sign} {count} {function} {line}")
    return int(before != after)


if __name__ == "__main__":
    sys.exit(main())
