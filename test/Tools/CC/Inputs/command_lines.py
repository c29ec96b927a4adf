"""Runs clang and mem-cc on the same command lines: `command_lines.py FOLDER`.

Both must exit alike, print the same, and leave files of the same names. Dependency files and
preprocessed text must be equal too.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

FILES = {
    "a.c": '#include "a.h"\nint main(void) { int unused; return ZERO; }\n',
    "a.h": "#define ZERO 0\n",
    'a b".c': "int f(void) { return 1; }\n",
    "bad.c": "int f(void) { return undeclared; }\n",
    "unlinked.c": "int g(void);\nint main(void) { return g(); }\n",
    "late.c": 'void g(void) __attribute__((error("no")));\nvoid f(void) { g(); }\n',
    "assembly.c": 'void f(void) { __asm__("nonsense"); }\n',
    "a.s": "nop\n",
    "a.bc": "",
    "bad.bc": "stale",
    "b.S": "#define N nop\nN\n",
    "a.cpp": "#include <new>\nint main() { delete new int; }\n",
    "flags": "-O2 -c\n@more",
    "more": "'a.c'",
    "job": "-cc1 -E a.c",
    "cycle": "@cycle",
    "a.cfg": "-O2 -Wall",
}

COMMAND_LINES = """
    --version
    -dumpmachine
    -print-prog-name=ld
    -O2
    -O2 -Wall -c a.c
    -O2 -Wall -Werror -c a.c
    -O2 -Werror a.c 'a b".c' -o program
    -O2 -Werror -S a.c
    -O2 -Werror -E a.c
    -O2 -Werror -c -emit-llvm a.c
    -O2 -Werror -fsyntax-only a.c
    -O2 -Werror -M a.c
    -O2 -Werror -MD -MP -c a.c
    -O2 -Werror -MMD -MF deps.d -MT target -c a.c -o out.o
    -O2 -Werror -c a.s b.S
    -O2 -Werror -c a.c a.s
    -O2 -Werror -x c-header a.h -o a.pch
    -O2 -Werror -save-temps a.c
    -O2 -save-temps -c bad.c
    -O2 -Werror -fembed-bitcode -c a.c
    -O2 -Werror -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -c a.c
    -O2 -Werror -g -gsplit-dwarf -c a.c
    -O2 -Werror -flto -c a.c
    -O2 -Werror -flto a.c
    -O2 -Werror --coverage -fsanitize=address,undefined -c a.c
    -O2 -Werror --target=aarch64-linux-gnu -c a.c
    -O2 -Werror --target=x86_64-windows-msvc -g -c a.c
    -O2 -Werror --target=wasm32 -c a.c
    -O2 -Werror -c -- a.c
    -O2 -c a.c -lm
    -O2 a.c bad.c
    -O2 unlinked.c -fuse-ld=lld -save-temps
    -O2 -c late.c
    -O2 -c assembly.c
    -O2 -c missing.c
    -O2 -c a.c -o missing/a.o
    -O2 --no-such-flag a.c
    -O2 a.c -o
    @flags
    @missing
    @job
    @cycle
    --config ./a.cfg -c a.c
    -O2 -Werror -c a.c -MJ a.json
    -O2 -Werror -fno-integrated-as -c a.c b.S
    -O2 -Werror -flto=thin -shared a.c
    -O2 -Werror -c a.c -D '' -Xclang -fmem-instrument
    --driver-mode=cl /O2 /WX /c a.c
    -cc1 -O2 -E a.c
"""


def observe(folder: Path, command: list[str]) -> object:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "tmp").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    environment = {**os.environ, "TMPDIR": str(folder / "tmp")}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    files = {
        str(file): file.read_text() if file.suffix in (".d", ".i") else None
        for file in folder.rglob("*")
    }
    return done.returncode, done.stdout, done.stderr, files


def main() -> None:
    folder = Path(sys.argv[1])
    cases = [("clang", "mem-cc", line) for line in COMMAND_LINES.strip().splitlines()]
    cases += [("clang++", "mem-c++", line) for line in ("-O2 -Werror a.cpp", "-O2 -c a.c")]
    for theirs, ours, line in cases:
        expected, actual = (observe(folder, [each, *shlex.split(line)]) for each in (theirs, ours))
        if actual != expected:
            sys.exit(f"{ours} {line.strip()}\nexpected {expected}\nbut got  {actual}")
    print(f"{len(cases)} command lines")


if __name__ == "__main__":
    main()
