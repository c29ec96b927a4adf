"""Checks that a program with containers prints the same however it is built.

Usage: check.py FOLDER ROOT SOURCE [-FLAG...]
"""

import sys
from pathlib import Path

from harness.programs import run

folder, root, source, *flags = sys.argv[1:]
Path(folder).mkdir(parents=True, exist_ok=True)
is_c = source.endswith(".c")
ours, gcc = ("mem-cc", "gcc") if is_c else ("mem-c++", "g++")
common = ["-std=c99" if is_c else "-std=c++20", "-Wall", "-Wextra", "-Werror", source]
plain = [*common, *(flag for flag in flags if flag != "-fcoll-require-lift")]

builds = {
    "lifted": [ours, "-O2", "-g", "-fsanitize=address", *common, *flags],
    "gcc": [gcc, "-fsanitize=address,undefined", "-I", f"{root}/runtime/include", *plain],
}
if not is_c:
    builds["standard"] = ["clang++", "-DUSE_STD", *plain]

outputs = {}
for name, command in builds.items():
    run(*command, "-o", f"{folder}/{name}")
    outputs[name] = run(f"{folder}/{name}").decode()
if len(set(outputs.values())) != 1 or not outputs["lifted"]:
    sys.exit("".join(f"{name}:\n{text}" for name, text in outputs.items()))
print(outputs["lifted"], end="")
