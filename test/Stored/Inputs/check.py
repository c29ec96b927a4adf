"""Checks the samples of each version, which are in the folders beside this file.

Usage: check.py BUILD SCRATCH
"""

import re
import subprocess
import sys
from pathlib import Path

from harness.memref_programs import LOWERING
from harness.programs import run

HERE = Path(__file__).parent
HOST = HERE.parents[1] / "Integration/Coll/Inputs/host.cpp"


def check_sample(text: Path, host: Path) -> None:
    """Its bytecode must hold the same module, which must print what it always has."""
    forms = [text, *sorted(text.parent.glob(f"{text.stem}.*mlirbc"))]
    assert len(forms) > 1, f"{text} has no bytecode"
    printed = {run("mem-opt", form) for form in forms}
    printed.add(run("mem-opt", stdin=run("mem-opt", text, "--mlir-print-op-generic")))
    printed.add(run("mem-opt", stdin=run("mem-opt", text)))
    assert len(printed) == 1, f"the forms of {text} differ"

    lowering = ["--mem-destructurize", "--convert-mem-to-llvm"]
    if text.stem.startswith("coll"):
        lowering = ["--coll-lower", "--convert-scf-to-cf", "--convert-to-llvm"]
        lowering.append("--reconcile-unrealized-casts")
    if text.stem == "memref":
        lowering = ["--convert-from-mem", *LOWERING]
    bitcode, program = host.with_name("sample.bc"), host.with_name("sample")
    run("mem-opt", forms[1], *lowering, "--emit-llvm", "-o", bitcode)
    run("clang++", "-w", bitcode, host, "-o", program)
    output = run(program)
    assert output == text.with_suffix(".out").read_bytes(), f"{text} printed {output!r}"


def check_coverage(build: Path) -> None:
    """Whatever TableGen knows must be in a sample, so a new op needs a new one."""
    samples = "".join(
        run("mem-opt", text, "--mlir-print-op-generic").decode() for text in HERE.glob("*/*.mlir")
    )
    for dialect in ("Mem", "Coll"):
        headers = build / "include/memopt/Dialect" / dialect / "IR"
        ops = re.findall(r'getOperationName\(\) \{\s*return [^"]*("[^"]+")', read(headers, "Ops"))
        mnemonic = r'getMnemonic\(\) \{\s*return \{"(\w+)"'
        name = dialect.lower()
        types = [f"!{name}.{each}" for each in re.findall(mnemonic, read(headers, "Types"))]
        attributes = [f"#{name}.{each}" for each in re.findall(mnemonic, read(headers, "Attrs"))]
        assert ops and types, f"nothing found in {headers}"
        for each in ops + types + attributes:
            assert re.search(rf"{re.escape(each)}(?!\w)", samples), f"no sample has {each}"


def read(headers: Path, kind: str) -> str:
    return "".join(path.read_text() for path in headers.glob(f"*{kind}.h.inc"))


def check_newer_is_refused(dialect: str, scratch: Path) -> None:
    """Version 1 is a section of kind 7 that has one byte. Small numbers are stored as 2n + 1."""
    stored = (HERE / f"1/{dialect}.mlirbc").read_bytes()
    newer = scratch / "newer.mlirbc"
    newer.write_bytes(stored.replace(bytes([7, 3, 3]), bytes([7, 3, 2 * 99 + 1]), 1))
    done = subprocess.run(["mem-opt", newer], capture_output=True, text=True, check=False)
    expected = f"the file has version 99 of the '{dialect}' dialect, but this release reads up to"
    assert done.returncode == 1 and expected in done.stderr, done.stderr
    assert str(newer) in done.stderr, done.stderr


def main() -> None:
    build, scratch = map(Path, sys.argv[1:])
    scratch.mkdir(parents=True, exist_ok=True)
    host = scratch / "host.o"
    run("clang++", "-c", HOST, "-o", host)
    for text in sorted(HERE.glob("*/*.mlir")):
        check_sample(text, host)
    check_coverage(build)
    for dialect in ("mem", "coll"):
        check_newer_is_refused(dialect, scratch)


if __name__ == "__main__":
    main()
