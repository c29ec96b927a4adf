"""Remakes docs/images/view.png, the README's picture. Needs Graphviz and Chromium.

Usage: picture.py BUILD
"""

import sys
import tempfile
from pathlib import Path

from harness import browser
from harness.programs import run, use_tools_of

ROOT = Path(__file__).resolve().parent.parent


def main(build: Path) -> None:
    use_tools_of(build)
    flags = ["-g", "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "-o", "-"]
    bitcode = run("clang", *flags, ROOT / "examples/tutorial.c")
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


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
