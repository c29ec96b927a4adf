"""Times programs on `memref` after --mem-optimize and --mem-parallelize, and the optimizer itself.

Usage: run.py BUILD [kernels] [threads] [compile]
Each program is compared with itself after upstream's passes on memory. Both then go through the
same lowering and clang -O3, and must print the same.
"""

import re
import sys
import tempfile
from pathlib import Path

from harness.memref_kernels import KERNELS, to_mlir
from harness.memref_programs import LOWERING, generate, pipe
from harness.programs import run, use_tools_of
from harness.timing import Timer, print_heading, print_row, time_on_threads

HERE = Path(__file__).resolve().parent
CLEAN = ["--canonicalize", "--cse"]
UPSTREAM = [
    *CLEAN,
    "--buffer-hoisting",
    "--buffer-loop-hoisting",
    "--promote-buffers-to-stack",
    "--affine-loop-invariant-code-motion",
    "--affine-scalrep",
    "--loop-invariant-code-motion",
    "--mem2reg",
    *CLEAN,
]
OURS = [*CLEAN, "--mem-optimize"]
BUFFERIZE = [
    "--inline",
    "--one-shot-bufferize=bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map",
]
FREE = ["--buffer-deallocation-pipeline", "--convert-bufferization-to-memref", *CLEAN]
TO_OPENMP = ["--lower-affine", "--convert-scf-to-openmp", "--canonicalize"]


def build(text: str, passes: list[str], program: Path) -> Path:
    source = program.with_suffix(".ll")
    source.write_text(pipe(text, "mem-opt", *passes, *LOWERING, "--emit-llvm"))
    flags = ["-O3", "-w", "-fopenmp", "-Wl,--as-needed,--wrap=malloc"]
    run("clang", *flags, source, HERE / "support.c", "-o", program)
    return program


def compare_kernels(timer: Timer, work: Path) -> None:
    print_heading(
        "Program", "Upstream, s", "Ours, s", "Speed-up", "KiB allocated: upstream", "Ours"
    )
    programs = {name: (to_mlir(kernel), UPSTREAM, OURS) for name, kernel in KERNELS.items()}
    # Upstream's passes on allocations must come before the frees are placed.
    network = pipe((HERE / "network.mlir").read_text(), "mem-opt", *BUFFERIZE)
    programs["network"] = (network, [*UPSTREAM, *FREE], [*FREE, *OURS])
    for name, (text, *pipelines) in programs.items():
        built = [
            build(text, passes, work / f"program{index}") for index, passes in enumerate(pipelines)
        ]
        theirs, ours = (cost.seconds for cost in timer.compare([[each] for each in built]))
        sizes = [int(run("env", "PRINT_BYTES=1", each).split()[-1]) // 1024 for each in built]
        print_row(
            f"`{name}`",
            f"{theirs:.3f}",
            f"{ours:.3f}",
            f"{theirs / ours:.2f}",
            *(f"{each:,}" for each in sizes),
        )


def compare_threads(timer: Timer, work: Path) -> None:
    print_heading("Program", "Sequential, s", "Two threads, s", "Speed-up")
    for name in ("gemm", "2mm", "jacobi-2d"):
        text = to_mlir(KERNELS[name])
        one = build(text, OURS, work / "sequential")
        two = build(text, ["--mem-parallelize", *OURS, *TO_OPENMP], work / "parallel")
        if run(one) != run(two):
            sys.exit(f"{name} prints something else in parallel")
        rounds = [(time_on_threads(one, 1), time_on_threads(two, 2)) for _ in range(timer.rounds)]
        slow, fast = map(min, zip(*rounds, strict=True))
        print_row(f"`{name}`", f"{slow:.3f}", f"{fast:.3f}", f"{slow / fast:.2f}")


def count_ops(text: str) -> int:
    return len(re.findall(r'"\w+\.[\w.]+"\(', pipe(text, "mem-opt", "--mlir-print-op-generic")))


def make_long_function(steps: int) -> str:
    """One function with a chain of loops over a few buffers, as inlining leaves a model."""
    kind = "memref<64xf32>"
    lines = [f"func.func @long(%in: {kind}, %out: {kind}, %x: f32) {{"]
    for step in range(steps):
        last = f"%t{step - 1}" if step else "%in"
        lines.append(f"""%t{step} = memref.alloc() : {kind}
            linalg.fill ins(%x : f32) outs(%t{step} : {kind})
            affine.for %i = 0 to 64 {{
              affine.for %j = 0 to 64 {{
                %a = affine.load {last}[%j] : {kind}
                %b = affine.load %t{step}[%i] : {kind}
                %c = arith.mulf %a, %x : f32
                %d = arith.addf %b, %c : f32
                affine.store %d, %t{step}[%i] : {kind}
              }}
            }}""")
        lines += [f"memref.dealloc {last} : {kind}"] if step else []
    return "\n".join([*lines, f"memref.copy %t{steps - 1}, %out : {kind} to {kind}", "return }"])


def compare_compile_time(timer: Timer, work: Path) -> None:
    print_heading("Module", "Ops", "`--canonicalize --cse`, s", "`--mem-optimize`, s", "Ratio")
    for scale in (1, 2):
        modules = {
            "Random programs": "".join(map(generate, range(760 * scale))),
            "One function": make_long_function(7700 * scale),
        }
        for name, text in modules.items():
            (work / "module.mlir").write_text(text)
            start: list[str | Path] = [
                run("which", "mem-opt").decode().strip(),
                work / "module.mlir",
                "-o",
                "/dev/null",
            ]
            theirs, ours = (
                min(timer.run_once([*start, *passes]).seconds for _ in range(3))
                for passes in (CLEAN, ["--mem-optimize"])
            )
            print_row(
                name, f"{count_ops(text):,}", f"{theirs:.2f}", f"{ours:.2f}", f"{ours / theirs:.2f}"
            )


def main() -> None:
    use_tools_of(Path(sys.argv[1]).resolve())
    parts = {
        "kernels": compare_kernels,
        "threads": compare_threads,
        "compile": compare_compile_time,
    }
    with tempfile.TemporaryDirectory() as folder:
        timer = Timer(Path(folder), rounds=15)
        for name in sys.argv[2:] or parts:
            parts[name](timer, Path(folder))


if __name__ == "__main__":
    main()
