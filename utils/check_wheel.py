"""Installs the last commit with pip, as a user would, and uses it with the checkout gone.

Usage: check_wheel.py BUILD

pip compiles the project once, for a `git+file` URL. It keeps the wheel that it made on the way,
which a second environment installs as a file. The first also runs the example of a pass and the
notebooks, with the packages for those from BUILD/venv. To save time it does not optimize, unless
SKBUILD_CMAKE_DEFINE is set.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.programs import run, use_tools_of

ROOT = Path(__file__).resolve().parent.parent
QUICK_BUILD = "CMAKE_CXX_FLAGS_RELEASE=-O0"
SESSION = """
import memopt
m = memopt.Module.from_c("int f(int v) { return v + 1; }")
assert "mem.return" in str(m.run("convert-llvm-to-mem"))
assert m.run("mem-optimize").jit().f(41) == 42
assert "<style" in m._repr_html_()
print(memopt.get_plugin())
"""


def make_environment(folder: Path) -> Path:
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def use(tools: Path, work: Path) -> Path:
    """Returns the folder of the package."""
    plugin = Path(run(tools / "python", "-I", "-c", SESSION).decode().strip())
    assert plugin.is_relative_to(tools.parent)
    run(sys.executable, ROOT / "test/Install/Inputs/use_tools.py", tools, plugin, work)
    package = next(tools.parent.glob("lib/*/site-packages/memopt"))
    assert (package / "py.typed").exists() and (package / "_native.pyi").exists()
    return package


def run_examples(tools: Path, build: Path, work: Path) -> None:
    """Runs copies of the pass in Python and of the notebooks."""
    example = Path(shutil.copy(ROOT / "examples/dead_stores.py", work))
    lines = len(example.read_text().splitlines())
    output = run(tools / "python", "-I", example, cwd=work).decode()
    if lines >= 40 or "f: 2 stores before, 1 after" not in output:
        sys.exit(f"{example.name} has {lines} lines, and prints: {output}")
    print(f"{example.name} ({lines} lines): {'; '.join(output.splitlines())}")

    # A folder that is named in such a file comes after the environment's own packages.
    (own,), (others,) = (
        each.glob("lib/*/site-packages") for each in (tools.parent, build / "venv")
    )
    (own / "notebooks.pth").write_text(f"{others}\n")
    for part in ("python/notebooks", "test/Python"):
        shutil.copytree(ROOT / part, work / part)
    tests = ["-m", "pytest", "-q", "test/Python/test_notebooks.py"]
    run(tools / "python", "-I", *tests, cwd=work)
    print("notebooks:", *sorted(each.stem for each in work.glob("python/notebooks/*.ipynb")))


def check_without_llvm(tools: Path, package: Path) -> None:
    """Makes the package ask for a libMLIR that no machine has."""
    for file in [next(package.glob("_native.*.so")), package / "_tools/needs.txt"]:
        file.write_bytes(file.read_bytes().replace(b"libMLIR.so.22", b"libMLIR.so.00"))
    for name, *words in [["python", "-Ic", "import memopt"], ["mem-opt"], ["mem-cc"]]:
        done = subprocess.run([tools / name, *words], input=b"", capture_output=True, check=False)
        if done.returncode != 1 or b"apt-get install libmlir-22" not in done.stderr:
            sys.exit(f"{name} does not say what to install: {done.stderr!r}")


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    use_tools_of(build)
    os.environ["PATH"] = os.environ["PATH"].removeprefix(f"{build / 'bin'}{os.pathsep}")
    os.environ.pop("PYTHONPATH", None)
    os.environ.pop("PIP_NO_CACHE_DIR", None)
    os.environ.setdefault("SKBUILD_CMAKE_DEFINE", QUICK_BUILD)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        os.environ["PIP_CACHE_DIR"] = str(work / "cache")
        checkout = work / "checkout"
        run("git", "clone", "-q", ROOT, checkout)
        commit = run("git", "rev-parse", "HEAD", cwd=checkout).decode().strip()
        url = f"git+{checkout.as_uri()}@{commit}"

        from_url, from_wheel = make_environment(work / "url"), make_environment(work / "whéel env")
        run(from_url / "pip", "install", url)
        (cached,) = work.glob("cache/wheels/**/memopt-*.whl")
        wheel = cached.rename(work / cached.name)
        shutil.rmtree(checkout)
        shutil.rmtree(work / "cache")
        use(from_url, work / "first")
        run_examples(from_url, build, work / "first")

        shutil.rmtree(work / "url")
        run(from_wheel / "python", "-m", "pip", "install", "--no-index", wheel)
        check_without_llvm(from_wheel, use(from_wheel, work / "second"))
        print(f"{wheel.name} ({wheel.stat().st_size >> 20} MB) and a git+file URL both work")


if __name__ == "__main__":
    main()
