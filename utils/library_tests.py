"""Runs libstdc++'s own tests of its containers, from Debian's gcc-12-source, with mem-c++.

Each is built as users would build it, and with every rewrite forced. One that fails counts only if
it passes with clang++.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.programs import run, use_tools_of

# The containers that mem-c++ changes, and their adaptors.
CHANGED = ["unordered_map", "unordered_set", "map", "set", "vector", "deque", "list"]
CHANGED += ["priority_queue", "queue", "stack"]
WAYS = {"default": [], "forced": ["-fplugin-arg-memopt-force"]}
REMARKS = ["-Rpass=coll-(lift|nodes)", "-fno-caret-diagnostics"]


def get_suite(folder: Path) -> Path:
    """Returns the folder of the tests, beside which is their support code."""
    suite = folder / "testsuite"
    if not (folder / "support.a").exists():
        folder.mkdir(parents=True, exist_ok=True)
        run("apt-get", "download", "gcc-12-source", cwd=folder)
        run("dpkg-deb", "-x", max(folder.glob("*.deb")), folder / "package")
        archive = max(folder.glob("package/usr/src/gcc-12/gcc-12*.tar.xz"))
        wanted = [f"*/libstdc++-v3/testsuite/{name}" for name in ("23_containers", "util")]
        run("tar", "-xf", archive, "--strip-components=2", "--wildcards", *wanted, cwd=folder)
        names = [f"testsuite_{name}" for name in ("hooks", "allocator", "character")]
        sources = [suite / f"util/{name}.cc" for name in names]
        run("clang++", "-w", "-c", f"-I{suite}/util", *sources, cwd=folder)
        run("ar", "rcs", "support.a", *(f"{name}.o" for name in names), cwd=folder)
    return suite


def is_run(test: Path) -> bool:
    text = test.read_text(errors="replace")
    return bool(re.search(r"\bmain\s*\(", text)) and not re.search(
        r"dg-do (compile|link|preprocess)|dg-do run[^\n]*xfail", text
    )


def try_test(test: Path, suite: Path, compiler: list[str]) -> tuple[bool, str]:
    """Returns whether the test passes, and what the compiler printed."""
    options = re.findall(r'dg-options "([^"]*)" *}', test.read_text(errors="replace"))
    program = test.with_suffix(".test")
    command = [*compiler, "-std=gnu++17", *" ".join(options).split(), "-O2", "-w", "-pthread"]
    command += [f"-I{suite}/util", str(test), str(suite.parent / "support.a"), "-o", str(program)]
    built = subprocess.run(command, capture_output=True, text=True, check=False)
    limited = ["prlimit", "--core=0", "--cpu=20", str(program)]
    passes = (
        not built.returncode
        and not subprocess.run(limited, capture_output=True, check=False).returncode
    )
    program.unlink(missing_ok=True)
    return passes, built.stderr


def judge(test: Path, suite: Path, ways: list[str]) -> Counter[str]:
    counts = Counter(tests=1)
    for way in ways:
        passes, printed = try_test(test, suite, ["mem-c++", *WAYS[way], *REMARKS])
        if not passes and not try_test(test, suite, ["clang++"])[0]:
            return Counter({"left out, since they fail with clang++": 1})
        if not passes:
            print(f"FAILED ({way}): {test}", flush=True)
        counts["failures"] += not passes
        counts[f"{way}: containers lifted"] += printed.count("[-Rpass=coll-lift]")
        counts[f"{way}: tables changed"] += printed.count("[-Rpass=coll-nodes]")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--only", nargs="+", default=CHANGED, help="folders of 23_containers")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    use_tools_of(arguments.build.resolve())
    suite = get_suite(arguments.build.resolve() / "programs/gcc-12-source")
    folders = [suite / "23_containers" / name for name in arguments.only]
    tests = [test for folder in folders for test in sorted(folder.rglob("*.cc")) if is_run(test)]
    total: Counter[str] = Counter(failures=0)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for counts in pool.map(lambda test: judge(test, suite, arguments.ways), tests):
            total.update(counts)
    for name, count in total.items():
        print(f"{name}: {count}")
    sys.exit(bool(total["failures"]))


if __name__ == "__main__":
    main()
