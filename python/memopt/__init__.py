"""Memory states and SSA collections for MLIR 22.

>>> m = Module.from_c("int f(int v) { return v + 1; }")
>>> "mem.return" in str(m.run("convert-llvm-to-mem"))
True
"""

try:
    from memopt._native import VERSION as __version__
except ImportError as _error:
    if "libMLIR" not in str(_error) and "libLLVM" not in str(_error):
        raise
    raise ImportError(
        f"memopt needs the shared libraries of LLVM 22 and MLIR 22 ({_error}). "
        "On Debian: apt-get install libmlir-22 libllvm22 clang-22"
    ) from _error

from memopt._diagnostics import (
    CompileError,
    Diagnostic,
    Error,
    Location,
    MLIRError,
    ToolNotFoundError,
)
from memopt._module import Module

__all__ = [
    "CompileError",
    "Diagnostic",
    "Error",
    "Location",
    "MLIRError",
    "Module",
    "ToolNotFoundError",
    "__version__",
]
