"""Counts the instructions and the calls of malloc of real programs, when mem-cc -O2 builds them and
when clang does. The programs stay in BUILD/bench/instructions, to be profiled.

Usage: run.py BUILD [lua|bzip2|lz4|sqlite|ninja|jsoncpp|tinyxml2|pulldown-cmark...] [per-file|lto]
"""

import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.counts import Counts, count
from harness.programs import (
    INPUTS,
    PROGRAMS,
    get_source,
    in_parallel,
    run,
    use_tools_of,
    write_json_records,
    write_ninja_project,
)
from harness.timing import print_heading, print_row

MODES = {"per-file": [], "lto": ["-flto"]}
C, CXX = ("clang", "mem-cc"), ("clang++", "mem-c++")
# Lua would otherwise seed its hashes and its sort from the clock. SQLite's mutexes would add
# instructions that no compiler changes, and so hide a loss.
DEFINES = ["-Dluai_makeseed(L)=0", "-Dl_randomizePivot()=0", "-DSQLITE_THREADSAFE=0"]
# Where Debian's librust-*-dev packages put their crates.
CRATES = Path("/usr/share/cargo/registry")

count_all = partial(count, mallocs=True)


@dataclass(frozen=True)
class Subject:
    """A program that is ready to be built."""

    compilers: tuple[str, str]
    files: list[Path]
    flags: list[str]
    # Given an executable: runs the jobs, and returns the counts of each by its name.
    run_jobs: Callable[[Path], dict[str, Counts]]
    libraries: tuple[str, ...] = ("-lm",)


def run_c_jobs(name: str, source: Path, program: Path) -> dict[str, Counts]:
    if name == "lua":
        return {"Lua": count_all(program, INPUTS / "mixed.lua")}
    if name == "sqlite":
        return {"SQLite": count_all(program, ":memory:", stdin=(INPUTS / "mixed.sql").read_bytes())}
    samples = sorted(source.glob("sample?.ref" if name == "bzip2" else "*/*.c"))
    text = b"".join(file.read_bytes() for file in samples)
    packed = count_all(program, "-9", stdin=text)
    jobs = {f"{name} -9": packed, f"{name} -d": count_all(program, "-d", stdin=packed.output)}
    if name == "lz4":
        jobs["lz4 -1"] = count_all(program, "-1", stdin=text)
    return jobs


def prepare_c(name: str, build: Path, folder: Path) -> Subject:
    source = PROGRAMS[name].source(build)
    files, flags = PROGRAMS[name].prepare(source)
    return Subject(C, files, [*flags, *DEFINES], partial(run_c_jobs, name, source))


def prepare_ninja(build: Path, folder: Path) -> Subject:
    """The job plans a build, and prints its steps."""
    source = get_source("ninja-build", build)
    unused = re.compile(r"test|bench|win32|msvc|browse|\.in\.")
    files = [file for file in sorted(source.glob("src/*.cc")) if not unused.search(file.name)]
    write_ninja_project(source, folder / "job", targets=100)

    def run_jobs(program: Path) -> dict[str, Counts]:
        return {"Ninja": count_all(program, "-n", "-j1", cwd=folder / "job")}

    return Subject(CXX, files, ["-DNDEBUG"], run_jobs)


def prepare_jsoncpp(build: Path, folder: Path) -> Subject:
    """The job parses records, writes them to a file, and parses that."""
    source = get_source("libjsoncpp", build)
    files = [*sorted(source.glob("src/lib_json/*.cpp")), source / "src/jsontestrunner/main.cpp"]
    records = write_json_records(folder, records=1000)

    def run_jobs(program: Path) -> dict[str, Counts]:
        counts = count_all(program, records)
        result = records.with_suffix(".actual-rewrite")
        counts = replace(counts, output=result.read_bytes())
        result.unlink()
        return {"JsonCpp": counts}

    return Subject(CXX, files, ["-DNDEBUG", f"-I{source}/include"], run_jobs)


def prepare_tinyxml2(build: Path, folder: Path) -> Subject:
    """The job is the library's own test, most of which parses and prints a play."""
    source = get_source("tinyxml2", build)
    shutil.copytree(source / "resources", folder / "resources", dirs_exist_ok=True)

    def run_jobs(program: Path) -> dict[str, Counts]:
        counts = count_all(program, cwd=folder)
        return {
            "TinyXML-2": replace(counts, output=re.sub(rb".*milli-seconds", b"", counts.output))
        }

    return Subject(CXX, [source / "tinyxml2.cpp", source / "xmltest.cpp"], ["-DNDEBUG"], run_jobs)


def prepare_pulldown_cmark(build: Path, folder: Path) -> Subject | None:
    """The files are rustc's IR of each crate, before any of LLVM's passes. The job turns the
    Markdown that comes with the crate into HTML."""
    source = max(CRATES.glob("pulldown-cmark-[0-9]*"), default=None)
    if not source or not shutil.which("rustc") or not shutil.which("cargo"):
        print("pulldown-cmark is skipped: it needs rustc, cargo and its crate", file=sys.stderr)
        return None
    host = re.findall(r"host: (\S+)", run("rustc", "-vV").decode())[0]
    options = ["--emit=llvm-bc", "-Copt-level=2", "-Ccodegen-units=1", "-Cprefer-dynamic"]
    options += ["-Cno-prepopulate-passes", "-Cpasses=name-anon-globals", "--cap-lints=allow"]
    settings = ["source.crates-io.replace-with='debian'", f"source.debian.directory='{CRATES}'"]
    # With a target, the flags do not apply to build scripts.
    command = ["cargo", "install", "--offline", "--force", f"--target={host}", "pulldown-cmark"]
    command += [f"--config={each}" for each in settings]
    command += [f"--root={folder}/installed", f"--target-dir={folder}/target"]
    shutil.rmtree(folder / "target", ignore_errors=True)
    run("env", f"RUSTFLAGS={' '.join(options)}", *command)
    files = sorted(folder.glob(f"target/{host}/release/deps/*.bc"))
    libraries = Path(run("rustc", "--print=target-libdir").decode().strip())
    standard = (*map(str, libraries.glob("libstd-*.so")), f"-Wl,-rpath,{libraries}")
    text = b"".join(file.read_bytes() for file in sorted(source.glob("*.md"))) * 100

    def run_jobs(program: Path) -> dict[str, Counts]:
        return {"pulldown-cmark": count_all(program, stdin=text)}

    return Subject(C, files, [], run_jobs, standard)


SUBJECTS: dict[str, Callable[[Path, Path], Subject | None]] = {
    **{name: partial(prepare_c, name) for name in ("lua", "bzip2", "lz4", "sqlite")},
    "ninja": prepare_ninja,
    "jsoncpp": prepare_jsoncpp,
    "tinyxml2": prepare_tinyxml2,
    "pulldown-cmark": prepare_pulldown_cmark,
}


def compile_program(subject: Subject, command: list[str], program: Path) -> Path:
    program.parent.mkdir(exist_ok=True)

    def compile_file(file: Path) -> Path:
        output = program.with_name(f"{file.stem}.o")
        run(*command, *subject.flags, "-w", "-c", file, "-o", output)
        return output

    objects = in_parallel(compile_file, subject.files)
    run(*command, *objects, "-fuse-ld=lld", *subject.libraries, "-o", program)
    return program


def compare(name: str, subject: Subject, mode: str, folder: Path) -> None:
    flags = ["-O2", *MODES[mode]]
    # Paths of one length give both programs the same addresses on the stack.
    theirs, ours = (
        subject.run_jobs(compile_program(subject, [each, *flags], folder / f"{mode}-{side}" / name))
        for each, side in zip(subject.compilers, ("llvm", "ours"), strict=True)
    )
    for job, before in theirs.items():
        after = ours[job]
        if before.output != after.output:
            sys.exit(f"{job} behaves differently when {subject.compilers[1]} builds it")
        print_row(
            f"{job}, `{' '.join(flags)}`",
            *(f"{each.instructions / 1e6:.1f}" for each in (before, after)),
            f"{after.instructions / before.instructions - 1:+.2%}",
            *(f"{each.mallocs:,}" for each in (before, after)),
        )


def main() -> None:
    build, words = Path(sys.argv[1]).resolve(), sys.argv[2:]
    if unknown := set(words) - {*SUBJECTS, *MODES}:
        sys.exit(f"no program or mode is called '{min(unknown)}'\n\n{__doc__}")
    use_tools_of(build)
    print_heading("Millions of instructions", "clang", "Ours", "Change", "clang's mallocs", "Ours")
    for name in [word for word in words if word in SUBJECTS] or SUBJECTS:
        folder = build / "bench/instructions" / name
        folder.mkdir(parents=True, exist_ok=True)
        if subject := SUBJECTS[name](build, folder):
            for mode in [word for word in words if word in MODES] or MODES:
                compare(name, subject, mode, folder)


if __name__ == "__main__":
    main()
