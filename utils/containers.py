"""Checks that random programs with containers print the same with mem-c++ as with clang++.

Consecutive seeds are compiled together, as a batch. A seed always gets the same flags, so
`--first-seed SEED --count 1` tries one program again on its own. The folder BUILD/containers/SEED
of a batch that differs is kept, with the commands.
"""

import shlex
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, zip_longest
from pathlib import Path

from harness.campaigns import start_campaign
from harness.container_programs import make_files

INCLUDE = Path(__file__).resolve().parents[1] / "runtime/include"
BATCH_SIZE = 25
FORCE = "-fplugin-arg-memopt-force"
IN_TURN = [["-O2"], ["-O2", "-flto"], ["-O1", "-fsanitize=address", FORCE], ["-O2", FORCE]]
REMARKS = ["-Rpass=coll-(lift|nodes)", "-fno-caret-diagnostics"]


class Failure(Exception):
    """A command ended with an error, or ran out of time."""


def batch_number(seed: int) -> int:
    return (seed - 1) // BATCH_SIZE


class Batch:
    def __init__(self, seeds: list[int], folder: Path) -> None:
        self.seeds, self.folder = seeds, folder

    def run(self, *command: str, seconds: int = 300) -> subprocess.CompletedProcess[bytes]:
        """The limit is on CPU time, so that a busy machine gives the same verdict."""
        with (self.folder / "commands.sh").open("a") as log:
            print(shlex.join(command), file=log)
        limited = ["prlimit", "--core=0", f"--cpu={seconds}", *command]
        done = subprocess.run(limited, cwd=self.folder, capture_output=True, check=False)
        if done.returncode:
            lines = done.stderr.decode(errors="replace").splitlines()
            printed = "\n".join(line for line in lines if "remark: " not in line)[:1000]
            raise Failure(f"status {done.returncode} from {shlex.join(command)}\n{printed}")
        return done

    def build(self) -> Counter[str]:
        """Makes the two executables, and counts the containers that were changed."""
        for name, text in make_files(self.seeds).items():
            (self.folder / name).write_text(text)
        rounds, turn = divmod(batch_number(self.seeds[0]), len(IN_TURN))
        common = ["-std=c++20" if (rounds + turn) % 2 else "-std=c++17", "-w"]
        self.run("g++", *common, f"-I{INCLUDE}", "-c", "other.cpp")
        # The linker takes the first copy of an inline function.
        inputs = ["other.o", "main.cpp"] if rounds // 2 % 2 else ["main.cpp", "other.o"]
        self.run("clang++", *common, f"-I{INCLUDE}", *inputs, "-o", "reference")
        ours = self.run("mem-c++", *common, *IN_TURN[turn], *REMARKS, *inputs, "-o", "ours")
        return Counter(
            pooled=ours.stderr.count(b"over pooled nodes"),
            lifted=ours.stderr.count(b"container is lifted"),
        )

    def compare(self, *arguments: str) -> str:
        """Returns how the executables differ, or an empty string."""
        try:
            expected = self.run("./reference", *arguments, seconds=10).stdout
            actual = self.run("./ours", *arguments, seconds=10).stdout
        except Failure as failure:
            return str(failure)
        if actual == expected:
            return ""
        pairs = enumerate(zip_longest(actual.split(b"\n"), expected.split(b"\n")), 1)
        return next(
            f"line {n} is {got!r} instead of {want!r}" for n, (got, want) in pairs if got != want
        )

    def find_differences(self) -> dict[str, str]:
        """Returns what went wrong with each seed, or else with all of them together."""
        if not (together := self.compare()):
            return {}
        alone = {f"seed {seed}": why for seed in self.seeds if (why := self.compare(str(seed)))}
        return alone or {self.name(): together}

    def name(self) -> str:
        first, last = self.seeds[0], self.seeds[-1]
        return f"seed {first}" if first == last else f"seeds {first} to {last}"


def check_batch(build: Path, seeds: list[int]) -> Counter[str]:
    folder = build / "containers" / str(seeds[0])
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    batch = Batch(seeds, folder)
    try:
        counts = batch.build()
    except Failure as failure:
        print(f"{batch.name()}, in {folder}: {failure}", flush=True)
        return Counter(unbuilt=len(seeds))
    differences = batch.find_differences()
    for name, why in differences.items():
        print(f"{name}, in {folder}: {why}", flush=True)
    if not differences:
        shutil.rmtree(folder)
    return counts + Counter(same=len(seeds) - len(differences), different=len(differences))


def main() -> int:
    campaign = start_campaign(__doc__)
    build, seeds = campaign.build, campaign.seeds
    batches = [list(batch) for _, batch in groupby(seeds, batch_number)]
    with ThreadPoolExecutor(campaign.jobs) as pool:
        counts = sum(pool.map(lambda batch: check_batch(build, batch), batches), Counter[str]())
    unbuilt = f", {counts['unbuilt']} not built" if counts["unbuilt"] else ""
    print(
        f"{counts['same']} programs the same, {counts['different']} different{unbuilt}; "
        f"{counts['pooled']} tables with pooled nodes, {counts['lifted']} containers lifted"
    )
    return 1 if counts["different"] or counts["unbuilt"] or not counts["same"] else 0


if __name__ == "__main__":
    sys.exit(main())
