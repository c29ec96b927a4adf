"""Runs lit, and ends with the line `N passed, N failed, N skipped`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        command = [*sys.argv[1:], "-sv", "--show-unsupported", "-o", str(report)]
        status = subprocess.run(command, check=False).returncode
        if not report.exists():
            return status or 1
        codes = [test["code"] for test in json.loads(report.read_text())["tests"]]
    passed = sum(code in ("PASS", "XFAIL") for code in codes)
    skipped = sum(code in ("UNSUPPORTED", "SKIPPED", "EXCLUDED") for code in codes)
    print(f"{passed} passed, {len(codes) - passed - skipped} failed, {skipped} skipped")
    return status


if __name__ == "__main__":
    sys.exit(main())
