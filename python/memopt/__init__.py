"""Memory states and SSA collections for MLIR 22.

>>> m = Module.from_c("int f(int v) { return v + 1; }")
>>> "mem.return" in str(m.run("convert-llvm-to-mem"))
True
"""

import sys as _sys
import typing as _typing
from importlib import import_module as _import_module

try:
    from memopt._native import VERSION as __version__
except ImportError as _error:
    if "libMLIR" not in str(_error) and "libLLVM" not in str(_error):
        raise
    raise ImportError(
        f"memopt needs the shared libraries of LLVM 22 and MLIR 22 ({_error}). "
        "On Debian: apt-get install libmlir-22 libllvm22 clang-22"
    ) from _error

from memopt._analysis import Analysis, Effects, Field, MemoryObject, ModRef, Partition
from memopt._attributes import (
    ArrayAttr,
    Attribute,
    BoolAttr,
    DictAttr,
    F32Type,
    F64Type,
    FlatSymbolRefAttr,
    FloatAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    Type,
    TypeAttr,
    UnitAttr,
)
from memopt._diagnostics import (
    CompileError,
    Diagnostic,
    ErasedError,
    Error,
    Location,
    MLIRError,
    Remark,
    ToolNotFoundError,
)
from memopt._ir import (
    Block,
    BlockArgument,
    Function,
    InsertionPoint,
    Operation,
    OpOperand,
    OpResult,
    Region,
    Value,
    WalkOrder,
    WalkResult,
)
from memopt._jit import CompiledFunction, ExecutionEngine, ExecutionError
from memopt._module import Module
from memopt._native import Pointer
from memopt._passes import ExternalPass, PassManager
from memopt._paths import get_include, get_plugin
from memopt._rewrite import (
    PatternRewriter,
    RewritePatternSet,
    apply_patterns_and_fold_greedily,
    walk_and_apply_patterns,
)
from memopt._views import Diff, Graph

__all__ = [
    "Analysis",
    "ArrayAttr",
    "Attribute",
    "Block",
    "BlockArgument",
    "BoolAttr",
    "CompileError",
    "CompiledFunction",
    "Diagnostic",
    "DictAttr",
    "Diff",
    "Effects",
    "ErasedError",
    "Error",
    "ExecutionEngine",
    "ExecutionError",
    "ExternalPass",
    "F32Type",
    "F64Type",
    "Field",
    "FlatSymbolRefAttr",
    "FloatAttr",
    "Function",
    "Graph",
    "IndexType",
    "InsertionPoint",
    "IntegerAttr",
    "IntegerType",
    "Location",
    "MLIRError",
    "MemoryObject",
    "ModRef",
    "Module",
    "OpOperand",
    "OpResult",
    "Operation",
    "Partition",
    "PassManager",
    "PatternRewriter",
    "Pointer",
    "Region",
    "Remark",
    "RewritePatternSet",
    "StringAttr",
    "ToolNotFoundError",
    "Type",
    "TypeAttr",
    "UnitAttr",
    "Value",
    "WalkOrder",
    "WalkResult",
    "__version__",
    "apply_patterns_and_fold_greedily",
    "get_include",
    "get_plugin",
    "load_ipython_extension",
    "walk_and_apply_patterns",
]


def load_ipython_extension(shell: object) -> None:
    """Add the cell magic `%%memopt`. `%load_ext memopt` calls this, and so does the import."""
    from memopt._magic import register

    register(shell)


if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import the builder when it is first used."""
        if name != "coll":
            raise AttributeError(f"module 'memopt' has no attribute '{name}'")
        return _import_module("memopt.coll")


if "IPython" in _sys.modules and (_shell := _sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
