"""Reads the table of implementations."""

import re
from dataclasses import dataclass
from pathlib import Path

TABLE = Path(__file__).parents[4] / "include/memopt/Dialect/Coll/IR/Implementations.def"


@dataclass(frozen=True)
class Implementation:
    name: str
    shapes: str
    keys: str


def read_table() -> list[Implementation]:
    rows = re.findall(r"^COLL_IMPLEMENTATION\((\w+), \w+, (\w+), (\w+),", TABLE.read_text(), re.M)
    return [Implementation(*row) for row in rows]
