"""Starts the tools inside the wheel.

It is no part of the `memopt` package, because a build starts mem-cc once for each file, and
importing the package loads all of MLIR.
"""

import os
import signal
import sys

TOOLS = os.path.join(os.path.dirname(__file__), "memopt", "_tools")


def is_present(path: str) -> bool:
    """Whether a part of LLVM is where it was when the wheel was built, or the loader finds it."""
    if os.path.exists(path):
        return True
    import ctypes

    try:
        ctypes.CDLL(os.path.basename(path))
    except OSError:
        return False
    return True


def launch(name: str) -> None:
    with open(os.path.join(TOOLS, "needs.txt"), encoding="utf-8") as file:
        *libraries, clang = file.read().splitlines()
    runs_clang = name in ("mem-cc", "mem-c++", "mem-fuzz")
    for path in [*libraries, clang] if runs_clang else libraries:
        if not is_present(path):
            sys.exit(
                f"{name}: error: LLVM 22 is needed, and '{path}' is missing. "
                "On Debian: apt-get install libmlir-22 clang-22 lld-22"
            )
    # Python ignores these, and the tool would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    tool = os.path.join(TOOLS, "bin", name)
    os.execv(tool, [tool, *sys.argv[1:]])


def mem_opt() -> None:
    launch("mem-opt")


def mem_cc() -> None:
    launch("mem-cc")


def mem_cxx() -> None:
    launch("mem-c++")


def mem_fuzz() -> None:
    launch("mem-fuzz")


def mem_reduce() -> None:
    launch("mem-reduce")


def mem_lsp_server() -> None:
    launch("mem-lsp-server")
