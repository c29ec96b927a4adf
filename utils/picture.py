"""Remakes the pictures of docs/images. Needs Graphviz and Chromium.

Usage: picture.py BUILD
"""

import sys
import tempfile
from pathlib import Path

from harness import browser
from harness.programs import PROGRAMS, run, use_tools_of

ROOT = Path(__file__).resolve().parent.parent
FLAGS = ["-g", "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "-o", "-"]


def draw_loop() -> None:
    bitcode = run("clang", *FLAGS, ROOT / "examples/tutorial.c")
    bitcode = run("opt", "-passes=sroa,simplifycfg", stdin=bitcode)
    with tempfile.TemporaryDirectory() as folder, browser.open_page() as page:
        view = "--mem-view=function=fill loop=1 output=fill.html"
        passes = ["--convert-llvm-to-mem", "--cse", "--mem-structurize", view]
        run("mem-opt", *passes, stdin=bitcode, cwd=Path(folder))
        page.load(Path(folder) / "fill.html", width=1000, height=4000)
        height = page.evaluate("document.querySelector('figure').offsetHeight")
        page.load(Path(folder) / "fill.html", width=1000, height=height)
        page.click(".port", "%s1_")
        (ROOT / "docs/images/view.png").write_bytes(page.screenshot())


def draw_outline(build: Path) -> None:
    source = PROGRAMS["lua"].source(build)
    _, flags = PROGRAMS["lua"].prepare(source)
    bitcode = run("opt", "-passes=sroa", stdin=run("clang", *FLAGS, *flags, source / "src/lvm.c"))
    with tempfile.TemporaryDirectory() as folder, browser.open_page() as page:
        view = "--mem-view=function=luaV_execute output=lua.html"
        run("mem-opt", "--convert-llvm-to-mem", view, stdin=bitcode, cwd=Path(folder))
        page.load(Path(folder) / "lua.html", width=1300, height=620)
        (ROOT / "docs/images/outline.png").write_bytes(page.screenshot())


def main(build: Path) -> None:
    use_tools_of(build)
    draw_loop()
    draw_outline(build)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
