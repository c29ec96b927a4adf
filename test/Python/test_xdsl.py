# RUN: %pytest %s
"""Trading modules with xDSL, as docs/python.md shows."""

import pytest
from conftest import SHOP
from xdsl.context import Context
from xdsl.dialects import arith, builtin, func
from xdsl.parser import Parser

from memopt import Module


def to_xdsl(m: Module) -> builtin.ModuleOp:
    context = Context(allow_unregistered=True)
    for dialect in (builtin.Builtin, arith.Arith, func.Func):
        context.load_dialect(dialect)
    return Parser(context, m.to_portable_text()).parse_module()


@pytest.mark.parametrize("pipeline", ["", "convert-llvm-to-mem", "mem-optimize"])
def test_there_and_back(pipeline: str) -> None:
    m = Module.from_c(SHOP).run(pipeline)
    back = Module.parse(str(to_xdsl(m)))
    assert back.operation.count_ops() == m.operation.count_ops()
    ours, theirs = (
        Module.parse(text).run("convert-mem-to-llvm").to_llvm_ir() for text in (str(m), str(back))
    )
    assert ours == theirs


def test_an_edit_in_xdsl() -> None:
    theirs = to_xdsl(
        Module.parse("""
        func.func @f() -> index {
          %n = arith.constant 3 : index
          %s = coll.new(%n) : !coll.seq<i32>
          %size = coll.size %s : !coll.seq<i32>
          return %size : index
        }""")
    )
    (constant,) = (op for op in theirs.walk() if isinstance(op, arith.ConstantOp))
    constant.properties["value"] = builtin.IntegerAttr(42, builtin.IndexType())
    assert "ret i64 42" in Module.parse(str(theirs)).run("coll-lower").to_llvm_ir(optimize=True)
