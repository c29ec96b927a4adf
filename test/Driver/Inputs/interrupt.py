"""Interrupts mem-cc in the second of two files: `interrupt.py FOLDER`. Nothing may be left."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

# A job in the background would pass on that it ignores this.
signal.signal(signal.SIGINT, signal.default_int_handler)
folder = Path(sys.argv[1])
for number in signal.SIGINT, signal.SIGTERM:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "tmp").mkdir(parents=True)
    (folder / "first.c").write_text("int main(void) { return 0; }\n")
    (folder / "second.c").write_text('#include "pipe.h"\n')
    os.mkfifo(folder / "pipe.h")
    compiler = subprocess.Popen(
        ["mem-cc", "-O2", "first.c", "second.c"],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder / "tmp")},
        start_new_session=True,
    )
    # This returns once the compiler is waiting for the header.
    with (folder / "pipe.h").open("w"):
        assert list((folder / "tmp").iterdir()), "the first object should exist by now"
        os.killpg(compiler.pid, number)
        assert compiler.wait(timeout=20) != 0
    left = [file.name for file in (folder / "tmp").iterdir()]
    print(number.name, "left", left)
