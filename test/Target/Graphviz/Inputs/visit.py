"""Opens pages in Chromium and prints what they show.

Reads steps from the lines of a test: `BROWSER: load FILE`, with a path below the given folder;
`BROWSER: click SELECTOR | TEXT`; and `BROWSER: print SELECTOR`, or `sort` to do so in sorted order.
Usage: visit.py TEST FOLDER
"""

import re
import sys
from pathlib import Path

from harness import browser


def main(test: Path, folder: Path) -> None:
    with browser.open_page() as page:
        for verb, rest in re.findall(r"BROWSER: (\w+) (.*)", test.read_text(errors="replace")):
            if verb == "load":
                page.load(folder / rest)
            elif verb == "click":
                selector, text = rest.split(" | ")
                page.click(selector, text)
            else:
                texts = sorted(page.texts(rest)) if verb == "sort" else page.texts(rest)
                sys.stdout.buffer.write(f"[{' | '.join(texts)}]\n".encode())
    if page.faults:
        sys.exit("\n".join(page.faults))


main(Path(sys.argv[1]), Path(sys.argv[2]))
