"""Sends signals to mem-cc while a job is running: `interrupt.py FOLDER`.

Every job must end, the old output must stay, dated 1970, and no other file may be left.
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

# A job that opens the named pipe waits there.
FILES = {
    "first.c": "int main(void) { return 0; }\n",
    "second.c": '#include "pipe"\n',
    "ld": "#!/bin/sh\necho partial > out; cat pipe; echo more >> out\n",
    "stubborn-ld": "#!/bin/sh\ntrap '' INT TERM; echo partial > out; cat pipe\n",
    "out": "old",
}

COMMAND_LINES = """
    -c second.c
    -c second.c -fno-integrated-cc1
    first.c second.c
    first.c --ld-path=./ld
"""

folder = Path(sys.argv[1])


def start(line: str, *launcher: str) -> subprocess.Popen[bytes]:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "tmp").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
        os.utime(folder / name, (1000, 1000))
    os.mkfifo(folder / "pipe")
    return subprocess.Popen(
        [*launcher, "mem-cc", *line.split(), "-o", "out"],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder / "tmp")},
        stdout=subprocess.PIPE,
        start_new_session=True,
    )


def check(line: str, number: signal.Signals, to_group: bool) -> None:
    case = line, number, to_group
    compiler = start(line)
    # This returns once the job is waiting.
    with (folder / "pipe").open("w"):
        (os.killpg if to_group else os.kill)(compiler.pid, number)
        # This returns once every process that shares mem-cc's standard output has ended.
        compiler.communicate(timeout=20)
    assert compiler.returncode == -number, case
    left = {file.name for file in folder.rglob("*")}
    assert left == {*FILES, "pipe", "tmp"}, (case, left)
    assert (folder / "out").read_text() == "old" and (folder / "out").stat().st_mtime == 0, case


# A job in the background would pass on that it ignores this.
signal.signal(signal.SIGINT, signal.default_int_handler)
for line in COMMAND_LINES.strip().splitlines():
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGKILL:
        for to_group in False, True:
            check(line, number, to_group)
check("first.c --ld-path=./stubborn-ld", signal.SIGKILL, to_group=False)

# A signal that the caller ignores stops nothing.
compiler = start("-c second.c", "nohup")
with (folder / "pipe").open("w"):
    compiler.send_signal(signal.SIGHUP)
assert compiler.wait(timeout=20) == 0
assert (folder / "out").read_bytes().startswith(b"\x7fELF")
