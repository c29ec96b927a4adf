"""Checks that Csmith's random programs print the same checksum after our pipelines.

Each program runs after --mem-optimize per file and whole, and after one further pipeline, which
its seed picks. The folder BUILD/csmith/SEED of a program that differs is kept, with the commands.
"""

import contextlib
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.campaigns import start_campaign
from harness.pipelines import FRONT_END, INSTRUMENT, OPTIMIZE, THROUGH_SCF

# The seed picks one. Volatile accesses stand in the way of most rewrites.
PROFILES = [
    "",
    "--no-volatiles --max-funcs 4",
    "--no-volatiles --max-funcs 6 --max-expr-complexity 4 --max-block-size 5",
    "--no-volatiles --no-unions --no-bitfields --max-pointer-depth 3 --max-funcs 4",
    "--max-funcs 5 --max-struct-fields 4 --max-array-dim 2 --max-expr-complexity 6",
]
WHOLE = f"{OPTIMIZE}=whole-program=true"
# The input, our passes, and the passes of LLVM that follow. Only those use the facts that we add.
ALWAYS = {"per-file": ("sroa", [OPTIMIZE], ""), "whole": ("raw", [WHOLE], "")}
IN_TURN = {
    "whole-then-O2": ("sroa", [WHOLE], "-O2"),
    "structured": ("sroa", THROUGH_SCF, ""),
    "per-file-then-O2": ("inlined", [OPTIMIZE], "-O2"),
    "instrumented": ("sroa", [f"{INSTRUMENT}=whole-program=true"], ""),
}
INPUTS = {"sroa": "sroa", "inlined": "cgscc(inline),function(sroa,instsimplify,loop(loop-rotate))"}
RUN = ["lli", "--jit-kind=mcjit", "-O0"]


class Failure(Exception):
    """A command ended with an error, or ran out of time."""


class Case:
    def __init__(self, seed: int, folder: Path) -> None:
        self.seed, self.folder = seed, folder
        self.expected = b""

    def run(self, *command: str, seconds: int = 120) -> bytes:
        """The limit is on CPU time, so that a busy machine gives the same verdict."""
        with (self.folder / "commands.sh").open("a") as log:
            print(shlex.join(command), file=log)
        limited = ["prlimit", "--core=0", f"--cpu={seconds}", *command]
        done = subprocess.run(limited, cwd=self.folder, capture_output=True, check=False)
        if done.returncode:
            printed = done.stderr.decode(errors="replace")[:1000]
            raise Failure(f"status {done.returncode} from {shlex.join(command)}\n{printed}")
        return done.stdout

    def prepare(self, form: str) -> str:
        if not (self.folder / f"{form}.bc").exists():
            self.run("opt", f"-passes={INPUTS[form]}", "raw.bc", "-o", f"{form}.bc")
        return f"{form}.bc"

    def output_of(self, name: str, form: str, passes: list[str], level: str) -> bytes:
        module = f"{name}.bc"
        flags = ["--mlir-disable-threading", "--verify-each", "--emit-llvm", "-o", module]
        self.run("mem-opt", self.prepare(form), *passes, *flags)
        if level:
            self.run("opt", level, module, "-o", module)
        with contextlib.suppress(Failure):
            if self.run(*RUN, module, seconds=30) == self.expected:
                return self.expected
        # FastISel miscompiles some casts that forwarding between types can make.
        return self.run(*RUN, "--fast-isel=0", module, seconds=30)

    def check(self) -> str:
        """Returns "same", "endless", "undefined", or raises a Failure."""
        profile = PROFILES[self.seed % len(PROFILES)].split()
        self.run("csmith", "--seed", str(self.seed), *profile, "--output", "program.c")
        if self.seed % 2:
            # Without `static`, other files could name the globals, and only `whole` knows better.
            source = self.folder / "program.c"
            source.write_text(re.sub(r"^static ", "", source.read_text(), flags=re.MULTILINE))
        flags = [*FRONT_END, "-w", "-I/usr/include/csmith", "-emit-llvm", "-c"]
        self.run("clang", *flags, "program.c", "-o", "raw.bc")
        try:
            self.expected = self.run(*RUN, "raw.bc", seconds=1)
        except Failure:
            return "endless"
        further = list(IN_TURN.items())[self.seed // 2 % len(IN_TURN)]
        for name, (form, passes, level) in [*ALWAYS.items(), further]:
            if (actual := self.output_of(name, form, passes, level)) == self.expected:
                continue
            if self.output_of("llvm-alone", form, [], level) != self.expected:
                return "undefined"
            raise Failure(f"{name} prints {actual!r} instead of {self.expected!r}")
        return "same"


def check_seed(build: Path, seed: int) -> str:
    folder = build / "csmith" / str(seed)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        verdict = Case(seed, folder).check()
    except Failure as failure:
        print(f"seed {seed}, in {folder}: {failure}", flush=True)
        return "different"
    shutil.rmtree(folder)
    return verdict


def main() -> int:
    campaign = start_campaign(__doc__)
    build, seeds = campaign.build, campaign.seeds
    with ThreadPoolExecutor(campaign.jobs) as pool:
        verdicts = Counter(pool.map(lambda seed: check_seed(build, seed), seeds))
    print(
        f"Csmith: {verdicts['same']} the same, {verdicts['different']} different; left out "
        f"{verdicts['endless']} that do not end in a second, and {verdicts['undefined']} that "
        "LLVM alone changes"
    )
    return 1 if verdicts["different"] or not verdicts["same"] else 0


if __name__ == "__main__":
    sys.exit(main())
