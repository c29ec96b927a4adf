"""Usage: workloads.py FOLDER WORKLOADS"""

import sys
from pathlib import Path

from harness.programs import run

folder, workloads = map(Path, sys.argv[1:])
folder.mkdir(parents=True, exist_ok=True)
for source in sorted(workloads.glob("*.cpp")):
    ours, standard = folder / "ours", folder / "standard"
    run("mem-c++", "-std=c++20", "-O2", "-DUSE_MEMOPT", "-fcoll-require-lift", source, "-o", ours)
    run("clang++", "-std=c++20", source, "-o", standard)
    for size in "1", "30", "2000":
        if run(ours, size) != run(standard, size):
            sys.exit(f"{source.name} differs at size {size}")
    print(source.name, "agrees")
