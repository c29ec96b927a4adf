"""Unpacks a real program afresh: `copy_source.py BUILD FOLDER PROGRAM`."""

import shutil
import sys
from pathlib import Path

from harness.programs import PROGRAMS, run

build, folder, name = sys.argv[1:]
downloads = PROGRAMS[name].source(Path(build)).parent
shutil.rmtree(folder, ignore_errors=True)
# Debian's patches replace Lua's build with one of their own.
patches = ["--skip-patches"] if name == "lua" else []
run("dpkg-source", "--no-copy", *patches, "-x", max(downloads.glob("*.dsc")), folder)
