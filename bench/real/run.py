"""Builds programs from Debian by their own CMake files, with clang++ and with mem-c++, at -O2 with
-flto. Runs their tests, times a job of each, and counts what became of their containers.

Usage: run.py BUILD [NAME...]
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.programs import get_source, run, use_tools_of, write_json_records, write_ninja_project
from harness.timing import Command, Timer, print_heading, print_row

REMARKS = "-Rpass=coll-[ln] -Rpass-missed=coll-[ln] -fno-caret-diagnostics"


@dataclass(frozen=True)
class Package:
    name: str
    options: list[str]
    # The program that does the job, and those that the tests need.
    program: str
    test_targets: list[str]
    # Given the source folder and one for its files: returns the arguments of the job.
    prepare_job: Callable[[Path, Path], Command]


def load_manifests(source: Path, folder: Path) -> Command:
    """Plans the build of a project of Chromium's size."""
    write_ninja_project(source, folder, targets=600)
    return ["-C", folder, "-n", "--quiet"]


def train_tokenizer(source: Path, folder: Path) -> Command:
    inputs = ",".join(str(source / f"data/{n}.txt") for n in ("botchan", "wagahaiwa_nekodearu"))
    options = ["--model_type=bpe", "--vocab_size=12000", "--num_threads=1", "--minloglevel=2"]
    return [f"--input={inputs}", f"--model_prefix={folder}/model", *options]


def rewrite_json(source: Path, folder: Path) -> Command:
    return [write_json_records(folder, records=20000)]


def rewrite_yaml(source: Path, folder: Path) -> Command:
    pick = random.Random(1).randrange
    lines = [f"{'  ' if i % 12 else '- '}field{i % 12}: {pick(1000)}\n" for i in range(120000)]
    (folder / "records.yaml").write_text("".join(lines))
    return [folder / "records.yaml"]


PACKAGES = [
    Package("ninja-build", [], "ninja", ["ninja_test"], load_manifests),
    Package(
        "sentencepiece",
        ["-DSPM_BUILD_TEST=ON", "-DSPM_ENABLE_TCMALLOC=OFF"],
        "src/spm_train",
        ["spm_test"],
        train_tokenizer,
    ),
    Package(
        "libjsoncpp",
        ["-DBUILD_SHARED_LIBS=OFF", "-DBUILD_OBJECT_LIBS=OFF"],
        "bin/jsontestrunner_exe",
        ["jsoncpp_test"],
        rewrite_json,
    ),
    Package("yaml-cpp", [], "util/parse", ["yaml-cpp-tests"], rewrite_yaml),
]


def build_with(compiler: str, package: Package, source: Path, folder: Path) -> str:
    """Returns what the build of the job's program printed. Ours must also pass the tests."""
    is_ours = compiler == "mem-c++"
    flags = f"-O2 -DNDEBUG -flto {REMARKS if is_ours else ''}"
    options = [f"-DCMAKE_CXX_COMPILER={compiler}", f"-DCMAKE_CXX_FLAGS={flags}"]
    options += ["-DCMAKE_BUILD_TYPE=None", *package.options]
    run("cmake", "--fresh", "-GNinja", "-S", source, "-B", folder, *options)
    make: list[str | Path] = ["cmake", "--build", folder, "--target"]
    printed = run(*make, Path(package.program).name, "--clean-first")
    if is_ours:
        run(*make, *package.test_targets)
        run("ctest", "--test-dir", folder, "--output-on-failure", "--no-tests=error")
    return printed.decode(errors="replace")


def count_containers(printed: str) -> tuple[Counter[str], Counter[str]]:
    """Returns how many declarations came to each end, and why tables stayed the library's."""
    ends: dict[str, str] = {}
    reasons: dict[str, str] = {}
    for place, text in re.findall(r"([^/\s]+:\d+:\d+): (?:remark: )?'\w+': (.*)", printed):
        if "is lifted to" in text or "flat index" in text or "hash index" in text:
            ends[place] = "lifted" if "lifted" in text else "nodes" if "flat" in text else "tree"
        elif "stays the library's: " in text:
            reason = re.sub(r" \(\S+:\d+:\d+\)| \[-R.*|;.*", "", text.split(": ", 1)[1])
            reasons[place] = re.sub(r"through '.*", "through a symbol", reason)
        ends.setdefault(place, "unchanged")
    return Counter(ends.values()), Counter(reasons.values())


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    use_tools_of(build)
    timer = Timer(build / "bench/real", rounds=7)
    kinds = {"lifted": "Lifted", "nodes": "Pooled", "tree": "Indexed", "unchanged": "Unchanged"}
    print_heading("Program", *kinds.values(), "clang++", "mem-c++", "Speed-up")
    all_reasons: Counter[str] = Counter()
    for package in PACKAGES:
        if package.name not in (sys.argv[2:] or [package.name]):
            continue
        source, folder = get_source(package.name, build), build / "bench/real" / package.name
        (folder / "job").mkdir(parents=True, exist_ok=True)
        job = package.prepare_job(source, folder / "job")
        build_with("clang++", package, source, folder / "clang")
        printed = build_with("mem-c++", package, source, folder / "ours")
        (folder / "remarks.txt").write_text(printed)
        ends, reasons = count_containers(printed)
        all_reasons += reasons
        clang, ours = timer.compare(
            [[folder / n / package.program, *job] for n in ("clang", "ours")]
        )
        gain = f"{clang.seconds / ours.seconds:.2f}"
        print_row(package.name, *(ends[kind] for kind in kinds), clang, ours, gain)
    print_heading("Why a table stays the library's", "Declarations")
    for reason, count in all_reasons.most_common(8):
        print_row(reason, count)


if __name__ == "__main__":
    main()
