"""The Module class."""

from collections.abc import Sequence

from memopt import _clang, _native


class Module:
    """An MLIR module. It never changes: `run` returns a new one."""

    def __init__(self, handle: _native.Module) -> None:
        self._handle = handle

    @staticmethod
    def parse(asm: str | bytes) -> "Module":
        """Read MLIR or LLVM IR, as text or binary."""
        contents = asm.encode() if isinstance(asm, str) else asm
        return Module(_native.read(contents, "<string>", False))

    @staticmethod
    def from_c(source: str, *, flags: Sequence[str] = ()) -> "Module":
        """Compile C to the LLVM dialect."""
        return Module(_native.read(_clang.front_end(source, "c", flags), "<stdin>", True))

    def run(self, pipeline: str) -> "Module":
        """Return the result of some passes, which are written as for `--pass-pipeline`."""
        return Module(self._handle.run(pipeline))

    def __str__(self) -> str:
        return self._handle.get_asm()
