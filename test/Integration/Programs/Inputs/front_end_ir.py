"""Prints the front-end IR of a real program: front_end_ir.py BUILD NAME."""

import sys
from pathlib import Path

from harness.programs import PROGRAMS

_, whole = PROGRAMS[sys.argv[2]].front_end_ir(Path(sys.argv[1]))
sys.stdout.buffer.write(whole.read_bytes())
