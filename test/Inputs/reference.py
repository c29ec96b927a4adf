"""Parses the example of each op on a page of the reference. Usage: reference.py PAGE"""

import re
import sys
from pathlib import Path

from harness.programs import run

page = Path(sys.argv[1]).read_text()
sections = re.findall(r"^### `(coll\.[\w.]+)`(.*?)(?=^###? |\Z)", page, re.M | re.S)
for name, text in sections:
    assert "Syntax:" in text, f"{name} shows no syntax"
    (example,) = re.findall(r"```mlir\n(.*?)```", text, re.S)
    printed = run("mem-opt", "--mlir-print-op-generic", stdin=example.encode())
    assert f'"{name}"'.encode() in printed, f"the example of {name} does not use it"
print(len(sections), "ops show their syntax and an example")
