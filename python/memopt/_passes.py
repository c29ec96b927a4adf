"""Passes in Python, and pipelines that mix them with MLIR's.

A pipeline runs piece by piece: MLIR's pass manager for each text, and a plain call for each pass in
Python. So no Python code runs within MLIR, and its exceptions need no translation.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from memopt import _native
from memopt._analysis import Analysis
from memopt._diagnostics import MLIRError, check_type
from memopt._ir import Operation


class ExternalPass:
    """One run of a pass in Python. The pass gets it as its second argument."""

    def __init__(self, module: _native.Module) -> None:
        self._module = module
        self._analyses: dict[bool, Analysis] = {}
        self._has_failed = False

    def analyze(self, *, whole_program: bool = False) -> Analysis:
        """Return the memory analyses of the module, as `Module.analyze` does."""
        option = bool(whole_program)
        if option not in self._analyses:
            self._analyses[option] = Analysis(self._module, option)
        return self._analyses[option]

    def signal_pass_failure(self) -> None:
        """Make the pipeline raise `MLIRError` once the pass has returned."""
        self._has_failed = True


Pass: TypeAlias = Callable[[Operation, ExternalPass], object]


@dataclass(frozen=True)
class _PythonPass:
    function: Pass
    name: str
    op_name: str

    def run(self, module: _native.Module) -> None:
        root, state = Operation(module.operation()), ExternalPass(module)
        for op in [root] if self.op_name in ("", root.name) else root.find(self.op_name):
            if not op.is_erased:
                self.function(op, state)
            if state._has_failed:
                raise MLIRError(f"the pass '{self.name}' failed")
        module.verify(f"verify what the pass '{self.name}' has left")


class PassManager:
    """A pipeline of MLIR's passes and of passes in Python, which changes a module in place."""

    def __init__(self, anchor_op: str = "builtin.module") -> None:
        if anchor_op not in ("any", "builtin.module"):
            raise ValueError(f"a pipeline runs on a module; nest passes as in '{anchor_op}(cse)'")
        self._steps: list[str | _PythonPass] = []

    @staticmethod
    def parse(pipeline: str) -> "PassManager":
        """Return a pipeline that starts with these passes. Errors in them show when it runs."""
        check_type("pipeline", pipeline, str)
        manager = PassManager()
        manager.add(pipeline)
        return manager

    def add(self, run: str | Pass, name: str | None = None, *, op_name: str = "") -> None:
        """Add passes that are written as for `Module.run`, or a function `run(op, pass_)`.

        The function gets the module's op or, with `op_name`, each op of that name. It may change
        the IR, and must leave it valid. `name` is for errors.
        """
        check_type("op_name", op_name, str)
        if isinstance(run, str):
            self._steps.append(run)
        elif callable(run):
            label = name or getattr(run, "__name__", type(run).__name__)
            self._steps.append(_PythonPass(run, str(label), op_name))
        else:
            raise TypeError(f"a pass must be str or a function, not {type(run).__name__}")

    def run(self, operation: Operation) -> None:
        """Run it on `module.operation`. After any exception, the module has its old contents.

        Once MLIR's passes have run, or the contents were put back, all handles on the module's
        parts count as erased, except for `operation` itself.
        """
        check_type("operation", operation, Operation)
        if operation.parent:
            raise ValueError(f"a pipeline runs on a module's own op, not on '{operation.name}'")
        module = operation._handle.module()
        module.verify("run passes")
        before = module.save()
        module.remarks().clear()
        module.diagnostics().clear()
        try:
            self._run_steps(module)
        except BaseException:
            before.restore()
            raise

    def _run_steps(self, module: _native.Module) -> None:
        for step in list(self._steps):
            if isinstance(step, str):
                module.run(step)
            else:
                step.run(module)

    def __str__(self) -> str:
        return ", ".join(step if isinstance(step, str) else step.name for step in self._steps)

    def __repr__(self) -> str:
        return f"<PassManager {self}>"


def run_on_copy(module: _native.Module, passes: Iterable[str | Pass]) -> _native.Module:
    """Do the work of `Module.run`."""
    manager = PassManager()
    for each in passes:
        manager.add(each)
    copy = module.clone()
    manager._run_steps(copy)
    return copy
