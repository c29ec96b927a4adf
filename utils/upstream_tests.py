"""Runs the CPU tests in upstream's mlir/test/Integration with --mem-optimize.

Each is bufferized and lowered by one fixed pipeline, and not by its own RUN lines, many of which
need passes that only upstream's build has. It must then print the same with --mem-optimize before
or after bufferization, and both forms must come back from --convert-to-mem --convert-from-mem as
they were. A test that does not run without our passes is skipped.
"""

import argparse
import os
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.memref_programs import Failure, get_library, pipe
from harness.programs import use_tools_of

OTHER_TARGETS = re.compile(r"GPU|Arm|AMX|X86")
BUFFERIZE = [
    "--convert-elementwise-to-linalg",
    "--one-shot-bufferize=bufferize-function-boundaries",
]
LOWER = [
    "--async-to-async-runtime",
    "--async-runtime-ref-counting",
    "--convert-async-to-llvm",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--expand-realloc",
    "--lower-vector-mask",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--arith-expand",
    "--convert-scf-to-cf",
    "--convert-complex-to-standard",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
SPARSIFY = ["--linalg-generalize-named-ops", "--sparsification-and-bufferization"]
LIBRARIES = ["mlir_c_runner_utils", "mlir_runner_utils", "mlir_async_runtime"]


def check(file: Path, libraries: str) -> list[str]:
    """Returns the words that the test counts under."""
    source = file.read_text()
    is_sparse = "sparse_tensor." in source
    entry = re.search(r" -e[ =](\w+)", source)
    result = re.search(r"entry-point-result=(\w+)", source)
    runner = ["mlir-runner", "-e", entry[1] if entry else "main", f"--shared-libs={libraries}"]
    runner.append(f"--entry-point-result={result[1] if result else 'void'}")

    def opt(text: str, *passes: str) -> str:
        return pipe(text, "mem-opt", "--mlir-disable-threading", *passes)

    def bufferize(text: str) -> str:
        return opt(text, *(SPARSIFY if is_sparse else BUFFERIZE))

    def execute(text: str) -> str:
        lowered = opt(
            text, *(["--sparsifier=enable-runtime-library=false"] if is_sparse else LOWER)
        )
        return re.sub(r"0x[0-9a-f]+", "ADDRESS", pipe(lowered, *runner))

    try:
        schedule = r"^  module attributes \{transform.with_named_sequence\} \{$.*?^  \}$"
        plain = opt(re.sub(schedule, "", opt(source), flags=re.MULTILINE | re.DOTALL))
        bufferized = bufferize(plain)
        expected = execute(bufferized)
    except Failure:
        return ["skipped"]

    words = ["ran"]
    try:
        for stage, text in ("before", plain), ("after", bufferized):
            if opt(text, "--convert-to-mem", "--convert-from-mem") != opt(text):
                raise Failure(f"the round trip {stage} bufferization changes the ops")
            optimized = opt(text, "--mem-optimize")
            if optimized == opt(text):
                continue
            words.append(f"changed {stage} bufferization")
            if execute(bufferize(optimized) if stage == "before" else optimized) == expected:
                continue
            if execute(bufferized) != expected:
                return ["skipped"]  # It prints a time, or memory that it has not set.
            raise Failure(f"the output differs with --mem-optimize {stage} bufferization")
    except Failure as failure:
        print(f"{file}: {failure}", flush=True)
        words.append("failed")
    return words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("tests", type=Path, nargs="+", help="mlir/test/Integration, or parts of it")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    use_tools_of(options.build.resolve())
    libraries = ",".join(str(get_library(name)) for name in LIBRARIES)
    files = [
        file
        for path in options.tests
        for file in (sorted(path.rglob("*.mlir")) if path.is_dir() else [path])
        if not OTHER_TARGETS.search(str(file.relative_to(path)))
    ]
    if not files:
        sys.exit("no tests found")
    with ThreadPoolExecutor(options.jobs) as pool:
        counts = Counter(
            word for words in pool.map(lambda file: check(file, libraries), files) for word in words
        )
    print(
        f"{len(files)} tests: "
        + ", ".join(f"{count} {word}" for word, count in sorted(counts.items()))
    )
    sys.exit("failed" in counts)


if __name__ == "__main__":
    main()
