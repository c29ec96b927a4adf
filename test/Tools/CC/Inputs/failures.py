"""Has mem-cc fail where outputs exist: `failures.py FOLDER`. Each must stay, dated 1970."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

FILES = {
    "good.c": "int main(void) { return 0; }\n",
    "bad.c": "int f(void) { return undeclared; }\n",
    "empty.ll": "",
    "bad.s": "not_an_instruction\n",
    "late.c": 'void f(void) { __asm__("nonsense"); }\n',
    "missing.c": '#include "missing.h"\n',
    "unlinked.c": "int g(void);\nint main(void) { return g(); }\n",
    **{name: f"the old {name}" for name in ("x.o", "good.o", "bad.o")},
}

COMMAND_LINES = """
    -c bad.c
    -c empty.ll
    -c bad.s
    -c bad.s -fno-integrated-as
    -c bad.c -fno-temp-file
    -c late.c -g -gsplit-dwarf
    -c missing.c -MD -MF x.d
    -c missing.c -MD -MF x.d -fno-integrated-as
    bad.c
    unlinked.c
    unlinked.c -fuse-ld=lld
"""

folder = Path(sys.argv[1])


def prepare() -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o750)
        os.utime(folder / name, ns=(0, 1_000_000_000_123))


def observe() -> dict[str, object]:
    return {
        file.name: (
            file.read_bytes(),
            file.stat().st_nlink,
            file.stat().st_mode,
            file.is_symlink(),
        )
        for file in folder.iterdir()
    }


def get_backdated() -> set[str]:
    return {file.name for file in folder.iterdir() if file.stat().st_mtime_ns == 0}


def fail(line: str) -> set[str]:
    """Returns the names of the files that the command has rewritten, made or removed."""
    before = observe()
    done = subprocess.run(["mem-cc", *line.split()], cwd=folder, capture_output=True, check=False)
    assert done.returncode == 1, (line, done)
    after = observe()
    return {name for name in before | after if before.get(name) != after.get(name)}


for line in COMMAND_LINES.strip().splitlines():
    for link in None, os.link, os.symlink:
        prepare()
        if link:
            (folder / "x.o").rename(folder / "other")
            link(folder / "other", folder / "x.o")
        # Side files are left to clang.
        changed = fail(f"{line} -o x.o") - {"x.dwo"}
        assert not changed, (line, link, changed)
        assert get_backdated() == ({"x.o", "other"} if link else {"x.o"}), (line, link)

# The output of a job that succeeded stays, and so do the files that -save-temps asks for.
prepare()
assert fail("-c good.c bad.c") == {"good.o"}
assert get_backdated() == {"bad.o"}
assert fail("-c late.c -save-temps -o x.o") <= {"late.i", "late.bc", "late.s"}

# With -save-temps, clang itself would keep what a failed linker wrote.
(folder / "ld").write_text("#!/bin/sh\necho partial > program; exit 1\n")
(folder / "ld").chmod(0o755)
assert not fail("good.o -save-temps --ld-path=./ld -o program")
for output in "--output=program", "--output,program", "-oprogram", "-o,program,-order_file,x":
    assert not fail(f"good.o --ld-path=./ld -Wl,{output}"), output

# The same goes for an assembler that is killed, after another has succeeded.
prepare()
(folder / "as").write_text(
    '#!/bin/sh\ncase "$*" in *bad.o*) echo partial > bad.o; kill -9 $$;; esac; echo new > good.o\n'
)
(folder / "as").chmod(0o755)
changed = fail("-save-temps -fno-integrated-as -B. -c good.c bad.s")
assert changed & {"good.o", "bad.o"} == {"good.o"}, changed

# Paths start at the driver's working directory.
prepare()
(folder / "elsewhere").mkdir()
command = ["mem-cc", f"-working-directory={folder}", "-c", "bad.c"]
assert subprocess.run(command, cwd=folder / "elsewhere", check=False).returncode == 1
assert get_backdated() == {"bad.o"}

# If no job fails, the outputs are clang's.
prepare()
assert not fail("-### -c good.c absent.c") and not get_backdated()
assert "good.o" in fail("-gen-reproducer -fcrash-diagnostics-dir=. -c good.c")
assert (folder / "good.o").read_bytes().startswith(b"\x7fELF") and not get_backdated()

assert not fail("-c bad.c -o /dev/null")
