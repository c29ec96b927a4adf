"""Rewrite patterns in Python, under the names of upstream's `mlir.rewrite`.

The drivers here call the patterns, and leave folding to upstream's greedy driver, which runs
between two sweeps. So it sees only IR that has been verified, and no Python code runs within it.
"""

from collections.abc import Callable, Sequence
from typing import Self, TypeAlias

from memopt._diagnostics import MLIRError, check_type
from memopt._ir import InsertionPoint, Operation, Value
from memopt._module import Module


class PatternRewriter:
    """What a pattern gets as its second argument. It may also change the IR directly."""

    def __init__(self, op: Operation) -> None:
        self._op = op

    @property
    def ip(self) -> InsertionPoint:
        """The place before the op that is being matched."""
        return InsertionPoint(self._op)

    def replace_op(self, op: Operation, values: Operation | Sequence[Value]) -> None:
        """Do `op.replace(values)`."""
        check_type("op", op, Operation)
        op.replace(values)

    def erase_op(self, op: Operation) -> None:
        """Do `op.erase()`."""
        check_type("op", op, Operation)
        op.erase()


Pattern: TypeAlias = Callable[[Operation, PatternRewriter], object]


class RewritePatternSet:
    """Patterns, by the name of the op that they match."""

    def __init__(self) -> None:
        self._patterns: dict[str, list[tuple[int, Pattern]]] = {}

    def add(self, root: str, fn: Pattern, benefit: int = 1) -> None:
        """Have `fn(op, rewriter)` called on ops named `root`, before those of lower `benefit`.

        It has matched if it has changed the IR. What it returns does not matter.
        """
        check_type("root", root, str)
        check_type("benefit", benefit, int)
        if not callable(fn):
            raise TypeError(f"fn must be a function, not {type(fn).__name__}")
        entries = [*self._patterns.get(root, []), (benefit, fn)]
        self._patterns[root] = sorted(entries, key=lambda entry: -entry[0])

    def freeze(self) -> Self:
        """Return a copy. Upstream's drivers need one, and ours take either."""
        frozen = type(self)()
        frozen._patterns = dict(self._patterns)
        return frozen


def _get_root(target: Module | Operation, patterns: RewritePatternSet) -> Operation:
    check_type("op", target, Module, Operation)
    check_type("patterns", patterns, RewritePatternSet)
    return target.operation


def _sweep(root: Operation, patterns: RewritePatternSet) -> bool:
    """Offer each op in `root` to its patterns, until one changes the IR. Return whether any did."""
    module = root._handle.module()
    first = module.version()
    for op in root.find(*patterns._patterns) if patterns._patterns else []:
        before = module.version()
        for _, pattern in [] if op.is_erased else patterns._patterns[op.name]:
            pattern(op, PatternRewriter(op))
            if module.version() != before:
                break
    module.verify("verify what the patterns have left")
    return module.version() != first


def walk_and_apply_patterns(op: Module | Operation, patterns: RewritePatternSet) -> None:
    """Offer each op inside `op` to the patterns once, in the order of the text. Nothing is folded.

    Raises `MLIRError` if they leave the IR invalid.
    """
    _sweep(_get_root(op, patterns), patterns)


def apply_patterns_and_fold_greedily(
    op: Module | Operation, patterns: RewritePatternSet, *, max_iterations: int = 100
) -> None:
    """Fold, erase dead ops and apply the patterns in a module or a function, until nothing changes.

    Raises `MLIRError` if they leave the IR invalid, or still change it after `max_iterations`
    sweeps. The rewrites up to an exception stay.
    """
    root = _get_root(op, patterns)
    for _ in range(max_iterations):
        root._handle.fold()
        if not _sweep(root, patterns):
            return
    raise MLIRError(f"the patterns still change the IR after {max_iterations} sweeps")
