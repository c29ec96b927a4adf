"""Checks the includes of the C++ sources against the layers of docs/architecture.md.

A file may include the private headers of its own folder, and the public headers of its own layer
or of one that comes earlier. Usage: check_layers.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Folders of lib/ and of include/memopt/. Those on one line must not include each other.
LAYERS = [
    ["Support"],
    ["Interfaces"],
    ["Utils"],
    ["Dialect/Mem/IR", "Dialect/Coll/IR"],
    ["Analysis/ControlFlow"],
    ["Analysis/CallGraph"],
    ["Analysis/Library"],
    ["Analysis/PointsTo"],
    ["Analysis/ModRef"],
    ["Analysis/Alias"],
    ["Analysis/Dependence"],
    ["Analysis/Cost"],
    ["Transforms"],
    ["Dialect/Mem/Utils", "Dialect/Coll/Analysis"],
    ["Dialect/Mem/Transforms", "Dialect/Coll/Transforms"],
    ["RuntimeLibrary"],
    ["Containers"],
    ["Frontend"],
    [
        f"Conversion/{name}"
        for name in ("ToMem", "FromMem", "Structurize", "LLVMToColl", "CollToLLVM")
    ],
    ["Target/LLVMIR", "Target/Graphviz"],
    ["IO", "Instrumentation"],
    ["Pipelines"],
    ["ExecutionEngine"],
    ["CAPI"],
    ["Tools/Opt", "Tools/CC"],
    ["Tools/Fuzz", "Tools/Reduce"],
]
RANKS = {folder: rank for rank, line in enumerate(LAYERS) for folder in line}
# These use the libraries from outside.
CLIENTS = ("tools", "python", "unittests")
# The Python package stands on the C interfaces. Only its JIT uses C++ headers.
BINDINGS = re.compile(r"(?!mlir/|memopt/)|memopt/ExecutionEngine/Engine.h|mlir/CAPI/IR.h")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def find_layer(root: Path, file: Path) -> str | None:
    """A public header outside every layer's folder belongs where its .cpp file is."""
    if file.is_relative_to(root / "include/memopt-c"):
        return "CAPI"
    name = file.relative_to(root).as_posix().removeprefix("lib/").removeprefix("include/memopt/")
    layer = next((each for each in RANKS if name.startswith((each + "/", each + "."))), None)
    if layer or file.is_relative_to(root / "lib"):
        return layer
    bodies = sorted((root / "lib").rglob(file.stem + ".cpp"))
    return find_layer(root, bodies[0]) if len(bodies) == 1 else None


def check_file(root: Path, file: Path, private: set[str]) -> Iterator[str]:
    is_client = file.relative_to(root).parts[0] in CLIENTS
    own = None if is_client else find_layer(root, file)
    if not is_client and not own:
        yield f"{file.relative_to(root)}: error: the file is in no layer"
        return
    text = file.read_text(encoding="utf-8")
    for match in INCLUDE.finditer(text):
        name = match[1]
        line = text.count("\n", 0, match.start(1)) + 1
        error = f"{file.relative_to(root)}:{line}: error:"
        public = root / "include" / name
        if file.is_relative_to(root / "python") and not BINDINGS.match(name):
            yield f"{error} the bindings must use the C interface, not '{name}'"
        elif public.is_file():
            other = find_layer(root, public)
            if own and other and other != own and RANKS[other] >= RANKS[own]:
                yield f"{error} {own} may not use {other}"
        elif "/" in name if (file.parent / name).is_file() else name in private:
            yield f"{error} '{name}' is a private header of another folder"


def main() -> int:
    root = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parent.parent).resolve()
    # Each way in which an include path could spell a header of lib/.
    private = {
        "/".join(header.parts[start:])
        for header in (each.relative_to(root) for each in (root / "lib").rglob("*.h"))
        for start in range(len(header.parts))
    }
    errors = [
        error
        for folder in ("lib", "include", *CLIENTS)
        for file in sorted((root / folder).rglob("*"))
        if file.suffix in (".cpp", ".h")
        for error in check_file(root, file, private)
    ]
    for error in errors:
        print(error)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
