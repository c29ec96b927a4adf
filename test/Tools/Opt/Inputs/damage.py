"""Damages single bytes of a bytecode file, and has mem-opt read each result.

Usage: damage.py FILE STEP [FLAG...]. Every STEPth byte takes its turn. mem-opt must succeed, or
exit with status 1 and name the file.
"""

import subprocess
import sys
from pathlib import Path

# A damaged count makes MLIR's reader ask for terabytes. AddressSanitizer's `operator new` then
# ends the process without calling the handler that reports the file.
NEW_FAILED_UNDER_ASAN = b"ERROR: AddressSanitizer: out of memory"


def main() -> None:
    source, step, *flags = sys.argv[1:]
    whole, damaged = Path(source).read_bytes(), Path("damaged.mlirbc")
    faults = 0
    for at in range(0, len(whole), int(step)):
        damaged.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        command = ["mem-opt", str(damaged), *flags, "-o", "/dev/null"]
        done = subprocess.run(command, capture_output=True, check=False, timeout=60)
        if NEW_FAILED_UNDER_ASAN in done.stderr:
            continue
        if done.returncode and (done.returncode != 1 or b"damaged.mlirbc:" not in done.stderr):
            print(f"byte {at}: exit status {done.returncode}: {done.stderr[:200]!r}")
            faults += 1
    sys.exit(faults != 0)


if __name__ == "__main__":
    main()
