"""Runs the lit tests on each build, and ends with the line `N passed, N failed, N skipped`.

Usage: run_tests.py BUILD...
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path


def run_lit(build: str) -> list[str]:
    """Returns lit's verdict on each test."""
    print(f"Testing {build}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        command = [
            f"{build}/bin/memopt-lit",
            "test",
            "-sv",
            "--show-unsupported",
            "-o",
            str(report),
        ]
        subprocess.run(command, check=False)
        if not report.exists():
            sys.exit(f"lit could not test {build}")
        return [test["code"] for test in json.loads(report.read_text())["tests"]]


def main() -> int:
    codes = [code for build in sys.argv[1:] for code in run_lit(build)]
    passed = sum(code in ("PASS", "XFAIL") for code in codes)
    skipped = sum(code in ("UNSUPPORTED", "SKIPPED", "EXCLUDED") for code in codes)
    failed = len(codes) - passed - skipped
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
