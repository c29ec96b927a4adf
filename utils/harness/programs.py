"""Real programs for the tests and benchmarks: their sources, front-end IR and a job to run.

The sources are Debian's source packages, downloaded into the build folder. As a command,
`programs.py BUILD` downloads them all, and exits with 1 if one cannot be had.
"""

import fcntl
import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

INPUTS = Path(__file__).resolve().parents[2] / "test/Integration/Programs/Inputs"


def run(*command: str | Path, cwd: Path | None = None, stdin: bytes = b"") -> bytes:
    """Returns a command's output, or stops with all that it printed."""
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, check=False)
    if done.returncode:
        printed = (done.stdout + done.stderr).decode(errors="replace")[-4000:]
        sys.exit(f"{printed}\nexit status {done.returncode}: {' '.join(map(str, command))}")
    return done.stdout


def use_tools_of(build: Path) -> None:
    """Puts a build's tools, and those of the LLVM that it was built on, first on the path."""
    site = (build / "test/lit.site.cfg.py").read_text()
    llvm_tools = re.findall(r'llvm_tools = r"(.*)"', site)[0]
    os.environ["PATH"] = os.pathsep.join([str(build / "bin"), llvm_tools, os.environ["PATH"]])


def in_parallel(job: Callable[[Path], Path], files: Sequence[Path]) -> list[Path]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(job, files))


def count_loads(bitcode: Path) -> int:
    return len(re.findall(rb"^  %\S+ = load ", run("llvm-dis", bitcode, "-o", "-"), re.MULTILINE))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _download(package: str, folder: Path) -> None:
    """Unpacks a source package into `folder`/src. The system's apt state stays as it is."""
    if not shutil.which("apt-get"):
        sys.exit(f"cannot download {package}: this system has no apt-get")
    apt = folder.parent / "apt"
    options = [
        f"-oDir::Etc::SourceList={apt}/sources.list",
        "-oDir::Etc::SourceParts=/dev/null",
        f"-oDir::State::Lists={apt}/lists",
        f"-oDir::Cache={apt}/cache",
    ]
    with _locked(apt):
        if not (apt / "updated").exists():
            (apt / "lists/partial").mkdir(parents=True, exist_ok=True)
            (apt / "cache").mkdir(exist_ok=True)
            line = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
            wanted = ["Created-By: Packages", "Origin: Debian"]
            sources = run("apt-get", "indextargets", "--format", line, *wanted)
            if not sources:  # The system has no package lists yet.
                unfiltered = ["--no-release-info", "--format", line, wanted[0]]
                sources = run("apt-get", "indextargets", *unfiltered)
            (apt / "sources.list").write_bytes(b"\n".join(sorted(set(sources.splitlines()))))
            run("apt-get", *options, "update")
        run("apt-get", *options, "source", "--download-only", package, cwd=folder)
        (apt / "updated").touch()
    shutil.rmtree(folder / "unpacking", ignore_errors=True)
    run("dpkg-source", "-x", max(folder.glob("*.dsc")), folder / "unpacking")
    (folder / "unpacking").rename(folder / "src")


def get_source(package: str, build: Path) -> Path:
    """Returns the folder of a source package, which is downloaded once."""
    folder = build / "programs" / package
    with _locked(folder):
        if not (folder / "src").exists():
            _download(package, folder)
    return folder / "src"


def write_ninja_project(source: Path, folder: Path, targets: int) -> None:
    """Has a script in Ninja's `source` make up a project, always the same one."""
    if not (folder / "build.ninja").exists():
        script = source / "misc/write_fake_manifests.py"
        run(sys.executable, script, "-s", "-t", str(targets), folder)


def write_json_records(folder: Path, records: int) -> Path:
    pick = random.Random(1).randrange
    rows = [{f"field{pick(40)}": pick(1000) for _ in range(20)} for _ in range(records)]
    (folder / "records.json").write_text(json.dumps(rows))
    return folder / "records.json"


@dataclass(frozen=True)
class Program:
    package: str
    compiler: str
    # Given the source folder: prepares it, and returns the files and the flags.
    prepare: Callable[[Path], tuple[list[Path], list[str]]]
    # Given the source folder and an executable: does the job, and returns what it printed.
    job: Callable[[Path, Path], bytes]

    def source(self, build: Path) -> Path:
        return get_source(self.package, build)

    def front_end_ir(self, build: Path) -> tuple[list[Path], Path]:
        """Returns the front-end IR of each file, and that of the whole program."""
        source = self.source(build)
        folder = source.parent / "ir"
        whole = source.parent / "whole.bc"
        with _locked(folder):
            if not whole.exists():
                files, flags = self.prepare(source)
                flags = [*flags, "-O2", "-Xclang", "-disable-llvm-passes", "-w", "-emit-llvm", "-c"]

                def compile_file(file: Path) -> Path:
                    output = folder / f"{file.stem}.bc"
                    raw = run(self.compiler, *flags, file, "-o", "-")
                    run("opt", "-passes=sroa", "-o", output, stdin=raw)
                    return output

                run("llvm-link", *in_parallel(compile_file, files), "-o", folder / "linked")
                (folder / "linked").rename(whole)
        return sorted(folder.glob("*.bc")), whole


def _prepare_lua(source: Path) -> tuple[list[Path], list[str]]:
    (source / "src/lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH "none"\n')
    return [f for f in sorted(source.glob("src/*.c")) if f.name != "luac.c"], ["-DLUA_USE_LINUX"]


def _prepare_bzip2(source: Path) -> tuple[list[Path], list[str]]:
    names = "blocksort bzip2 bzlib compress crctable decompress huffman randtable"
    return [source / f"{name}.c" for name in names.split()], []


def _prepare_sqlite(source: Path) -> tuple[list[Path], list[str]]:
    run("./configure", "--disable-tcl", "--disable-readline", cwd=source)
    run("make", "sqlite3.c", "shell.c", cwd=source)
    return [source / "sqlite3.c", source / "shell.c"], []


def _prepare_lz4(source: Path) -> tuple[list[Path], list[str]]:
    files = [*sorted(source.glob("lib/*.c")), *sorted(source.glob("programs/*.c"))]
    return files, [f"-I{source}/lib"]


def _prepare_googletest(source: Path) -> tuple[list[Path], list[str]]:
    root = source / "googletest"
    # Samples 9 and 10 each have a main of their own.
    samples = [
        f for f in sorted(root.glob("samples/*.cc")) if not re.match(r"sample(9|10)", f.name)
    ]
    library = [root / "src/gtest-all.cc", root / "src/gtest_main.cc"]
    return library + samples, [f"-I{root}", f"-I{root}/include"]


def _lua_job(source: Path, program: Path) -> bytes:
    return run(program, INPUTS / "mixed.lua")


def _bzip2_job(source: Path, program: Path) -> bytes:
    printed = b""
    for level in (1, 2, 3):
        printed += run(program, f"-{level}", stdin=(source / f"sample{level}.ref").read_bytes())
        packed = (source / f"sample{level}.bz2").read_bytes()
        printed += run(program, "-d", stdin=packed) + run(program, "-ds", stdin=packed)
    return printed


def _sqlite_job(source: Path, program: Path) -> bytes:
    return run(program, ":memory:", stdin=(INPUTS / "mixed.sql").read_bytes())


def _lz4_job(source: Path, program: Path) -> bytes:
    packed = run(program, "-9", stdin=(source / "lib/lz4.c").read_bytes())
    return packed + run(program, "-d", stdin=packed)


def _googletest_job(source: Path, program: Path) -> bytes:
    # Sorted, since the order of the suites is that of the files' constructors.
    return b"\n".join(sorted(run(program, "--gtest_print_time=0").splitlines()))


PROGRAMS = {
    "lua": Program("lua5.4", "clang", _prepare_lua, _lua_job),
    "bzip2": Program("bzip2", "clang", _prepare_bzip2, _bzip2_job),
    "sqlite": Program("sqlite3", "clang", _prepare_sqlite, _sqlite_job),
    "lz4": Program("lz4", "clang", _prepare_lz4, _lz4_job),
    "googletest": Program("googletest", "clang++", _prepare_googletest, _googletest_job),
}

if __name__ == "__main__":
    for each in PROGRAMS.values():
        each.source(Path(sys.argv[1]).resolve())
