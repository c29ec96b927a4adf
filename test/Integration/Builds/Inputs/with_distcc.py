"""Runs a build with two distcc servers on loopback, and says how many files each compiled.

The servers have an installed copy of the compilers, as the machines of a farm would. No compile
may fall back to the client. Usage: with_distcc.py BUILD COMMAND...
"""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness.programs import run

HOST = "127.0.0.1"


@contextlib.contextmanager
def serve(folder, log):
    """Starts a server, and yields its entry for DISTCC_HOSTS."""
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        port = probe.getsockname()[1]
    command = ["distccd", "--daemon", "--no-detach", "--log-stderr", "--log-level=info", "--jobs=1"]
    command += [f"--listen={HOST}", f"--allow={HOST}", f"--port={port}"]
    environment = {"PATH": os.defpath, "DISTCC_CMDLIST": str(folder / "compilers")}
    with log.open("w") as stream:
        server = subprocess.Popen(
            [shutil.which(command[0]), *command[1:]],
            env=environment,
            cwd=folder,
            stderr=stream,
            start_new_session=True,
        )
    try:
        while "listening on" not in log.read_text():
            if server.poll() is not None:
                sys.exit(f"distccd did not start:\n{log.read_text()}")
            time.sleep(0.05)
        yield f"{HOST}:{port}/1"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def main(build, *command):
    # Started by root, distccd becomes another user, who must be able to read the compilers. That
    # rules out lit's private TMPDIR.
    with tempfile.TemporaryDirectory(dir="/tmp") as name, contextlib.ExitStack() as servers:
        os.umask(0o022)
        folder = Path(name)
        folder.chmod(0o755)
        run("cmake", "--install", build, "--component", "Tools", "--prefix", folder)
        (folder / "compilers").write_text(f"{folder}/bin/mem-cc\n{folder}/bin/mem-c++\n")
        logs = [folder / "first.log", folder / "second.log"]
        os.environ.update(
            DISTCC_HOSTS=" ".join(servers.enter_context(serve(folder, log)) for log in logs),
            DISTCC_DIR=name,
            DISTCC_FALLBACK="0",
        )
        status = subprocess.run(command, check=False).returncode
        for log in logs:
            print(f"{log.stem} server: {log.read_text().count('COMPILE_OK')} files")
            if status:
                print(log.read_text(), file=sys.stderr)
        return status


sys.exit(main(*sys.argv[1:]))
