# RUN: %pytest %s
"""Passes and patterns in Python."""

import runpy
from pathlib import Path

import pytest

from memopt import (
    ErasedError,
    ExternalPass,
    IntegerAttr,
    MLIRError,
    Module,
    Operation,
    PassManager,
    PatternRewriter,
    RewritePatternSet,
    apply_patterns_and_fold_greedily,
    walk_and_apply_patterns,
)

TEXT = """\
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  %dead = arith.subi %x, %same : i32
  %twice = arith.addi %x, %same : i32
  return %twice : i32
}
func.func @g(%m: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 { affine.store %x, %m[%i] : memref<8xf32> }
  return
}
"""


def names(m: Module) -> list[str]:
    return [op.name for op in m.functions["f"].find()]


def double_by_shift(op: Operation, rewriter: PatternRewriter) -> None:
    x, y = op.operands
    if x == y:
        with rewriter.ip:
            attributes = {"value": IntegerAttr.get(x.type, 1)}
            one = Operation.create("arith.constant", [x.type], attributes=attributes)
            rewriter.replace_op(op, Operation.create("arith.shli", [x.type], [x, one.result]))


def make_set(*patterns: object) -> RewritePatternSet:
    made = RewritePatternSet()
    for benefit, pattern in enumerate(patterns):
        made.add("arith.addi", pattern, benefit)
    return made.freeze()


def test_the_example(capsys: pytest.CaptureFixture[str]) -> None:
    example = Path(__file__).parents[2] / "examples/dead_stores.py"
    runpy.run_path(str(example), run_name="__main__")
    assert capsys.readouterr().out == "f: 2 stores before, 1 after\ng: 2 stores before, 2 after\n"


def test_passes_between_ours() -> None:
    m, kept = Module.from_c("int f(int *p) { *p = 1; return *p; }"), []

    def look(op: Operation, pass_: ExternalPass) -> None:
        kept.extend(op.find("mem.load"))
        op.attributes["memopt.loads"] = len(op.find("mem.load"))

    after = m.run("convert-to-mem", look, "mem-simplify", lambda op, _: None, "convert-from-mem")
    assert after.operation.attributes["memopt.loads"].value == 1
    assert "memopt.loads" not in m.operation.attributes
    assert any(remark.kind == "passed" for remark in after.remarks)
    with pytest.raises(ErasedError):
        str(kept[0])


def test_in_place() -> None:
    m, seen = Module.parse(TEXT), []
    root, f, analysis = m.operation, m.functions["f"], m.analyze()
    manager = PassManager.parse("builtin.module(canonicalize)")
    manager.add(lambda op, _: seen.append(op.sym_name), op_name="func.func")
    manager.run(root)
    assert (seen, names(m)) == (["f", "g"], ["arith.addi", "func.return"])
    assert f.is_erased and root == m.operation and not root.is_erased
    assert analysis.effects(m.functions["g"]).writes
    with pytest.raises(ValueError, match="module's own op"):
        manager.run(m.functions["f"])


def interrupt(op: Operation, pass_: ExternalPass) -> None:
    op.find("func.func")[0].erase()
    raise KeyboardInterrupt


def break_it(op: Operation, pass_: ExternalPass) -> None:
    op.find("func.return")[0].erase()


@pytest.mark.parametrize(
    ("step", "error", "message"),
    [
        (interrupt, KeyboardInterrupt, None),
        (break_it, MLIRError, "(?s)the pass 'break_it' has left.*terminator"),
        (lambda op, pass_: pass_.signal_pass_failure(), MLIRError, "'<lambda>' failed"),
        ("nonsense", MLIRError, "does not refer to a registered pass"),
        # Upstream's pass divides by this option.
        ("func.func(affine-loop-unroll-jam{unroll-jam-factor=0})", MLIRError, "crashed"),
    ],
)
def test_a_failed_pipeline_loses_nothing(step: object, error: type, message: str | None) -> None:
    m = Module.parse(TEXT)
    root, before = m.operation, str(m)
    manager = PassManager.parse("canonicalize")
    manager.add(step)
    for run in (lambda: manager.run(root), lambda: m.run("canonicalize", step)):
        with pytest.raises(error, match=message):
            run()
        assert str(root) == before and m.jit().f(4) == 8


def test_greedy_driver() -> None:
    m = Module.parse(TEXT)
    f, (zero, same, dead, twice, ret) = m.functions["f"], m.functions["f"].find()
    folded = same.result
    apply_patterns_and_fold_greedily(m, make_set(double_by_shift))
    assert names(m) == ["arith.constant", "arith.shli", "func.return"]
    assert all(part.is_erased for part in (zero, same, folded, dead, twice))
    assert ret.parent == f and m.jit().f(21) == 42


def test_the_driver_erases_blocks_and_regions() -> None:
    m = Module.parse("""func.func @f(%x: i32, %c: i1) {
          %y = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %x : i32 }
          return
        ^never(%z: i32):
          cf.br ^never(%z : i32)
        }""")
    f = m.functions["f"]
    never, inner = f.body.blocks[1], f.find("scf.yield")[0]
    parts = [never, never.arguments[0], never.operations[0], inner, inner.block, inner.block.region]
    apply_patterns_and_fold_greedily(f, RewritePatternSet())
    assert names(m) == ["func.return"] and all(part.is_erased for part in parts)


def test_walk_and_benefit() -> None:
    m, calls = Module.parse(TEXT), []

    def first(op: Operation, rewriter: PatternRewriter) -> None:
        calls.append("first")
        op.operands[1] = op.operands[0] if len(calls) == 1 else op.operands[1]

    walk_and_apply_patterns(m, make_set(lambda *_: calls.append("second"), first))
    assert calls == ["first", "first", "second"] and "arith.subi" in names(m)


def test_faults_of_patterns() -> None:
    def count(op: Operation, rewriter: PatternRewriter) -> None:
        op.attributes["n"] = op.attributes["n"].value + 1 if "n" in op.attributes else 0

    def use_after_erase(op: Operation, rewriter: PatternRewriter) -> None:
        rewriter.replace_op(op, [op.operands[0]])
        str(op)

    def misplace(op: Operation, rewriter: PatternRewriter) -> None:
        op.move_after(op.block.operations[-1])

    faults = {
        count: (MLIRError, "after 100 sweeps"),
        use_after_erase: (ErasedError, "erased"),
        misplace: (MLIRError, "what the patterns have left"),
        (lambda op, _: 1 // 0): (ZeroDivisionError, None),
    }
    for pattern, (error, message) in faults.items():
        m = Module.parse(TEXT)
        with pytest.raises(error, match=message):
            apply_patterns_and_fold_greedily(m, make_set(pattern))
        assert "func.return" in names(m) and str(m)
    with pytest.raises(ValueError, match="not isolated"):
        apply_patterns_and_fold_greedily(m.operation.find("affine.for")[0], make_set())
