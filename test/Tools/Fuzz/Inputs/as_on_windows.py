"""Copies a text file, with a byte-order mark and CRLF."""

import sys
from pathlib import Path

source, copy = map(Path, sys.argv[1:])
copy.write_text(source.read_text(), encoding="utf-8-sig", newline="\r\n")
