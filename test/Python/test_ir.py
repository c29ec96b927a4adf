# RUN: %pytest %s
"""Walking a module."""

import gc

import pytest

import memopt
from memopt import Location, Module, Operation, WalkOrder, WalkResult

TEXT = """\
func.func private @declared(i32)
func.func @f(%x: i32, %c: i1) -> i32 attributes {
    flag, list = [-1, 2.5, "s", @declared, {big = 340282366920938463463374607431768211455 : ui128}],
    other = dense<1> : vector<2xi8>} {
  %sum = arith.addi %x, %x : i32
  cf.cond_br %c, ^then, ^end(%x : i32)
^then:
  %y = scf.execute_region -> i32 {
    scf.yield %sum : i32 loc(unknown)
  }
  cf.br ^end(%y : i32)
^end(%r: i32):
  return %r : i32
}
"""


@pytest.fixture
def f() -> memopt.Function:
    return Module.parse(TEXT).functions["f"]


def test_structure() -> None:
    m = Module.parse(TEXT)
    declared, f = m.body
    assert m.functions == {"f": f}
    assert (declared.arguments, f.sym_name, f.parent) == ([], "f", m.operation)
    assert m.operation.parent is None
    entry, then, end = f.regions[0]
    assert entry.successors == entry.operations[-1].successors == [then, end]
    assert set(end.predecessors) == {entry, then}
    assert (end.owner, end.region, end.operations[0].block) == (f, f.body, end)
    assert repr(end) == "<Block ^bb2>"
    assert "return %2" in str(end)


def test_values(f: memopt.Function) -> None:
    x, c = f.arguments
    (add,) = f.find("arith.addi")
    assert add.operands == [x, x]
    assert isinstance(add.operands[0], memopt.BlockArgument)
    assert (c.arg_number, str(c.type), c.owner) == (1, "i1", f.body.blocks[0])
    assert (add.result.owner, add.result.result_number) == (add, 0)
    assert add.result.type == x.type != c.type
    uses = sorted((use.owner.name, use.operand_number) for use in x.uses)
    assert uses == [("arith.addi", 0), ("arith.addi", 1), ("cf.cond_br", 1)]
    assert (add.result.get_name(), str(add)) == ("%0", "%0 = arith.addi %arg0, %arg0 : i32")
    with pytest.raises(ValueError, match="0 results"):
        _ = f.result


def test_locations(f: memopt.Function, shop: Module) -> None:
    assert f.find("arith.addi")[0].location == Location("<string>", 5, 10)
    assert f.find("scf.yield")[0].location is None
    assert shop.functions["sums"].find("llvm.store")[0].location == Location("shop.c", 23, 10)
    assert [each.variable for each in shop.functions["sums"].arguments] == ["a", "n"]


def test_attributes(f: memopt.Function) -> None:
    attributes = f.attributes
    assert attributes["sym_name"].value == "f"
    assert attributes["flag"].value is True
    assert attributes["list"].value == [-1, 2.5, "s", "declared", {"big": 2**128 - 1}]
    assert attributes["other"].value == attributes["other"]
    assert str(attributes["other"]) == "dense<1> : vector<2xi8>"


def test_debug_info_prints_by_its_aliases(shop: Module) -> None:
    op = shop.functions["sums"].find("llvm.intr.dbg.value")[0]
    assert str(op.attributes["varInfo"]).startswith("#di_local_variable")
    assert str(op) in str(shop)


def test_walk(f: memopt.Function) -> None:
    def visit(order: WalkOrder, at_region: WalkResult) -> str:
        seen = []

        def callback(op: Operation) -> WalkResult:
            seen.append(op.name.split(".")[1])
            return at_region if op.name == "scf.execute_region" else WalkResult.ADVANCE

        f.walk(callback, order)
        return " ".join(seen)

    pre, post = WalkOrder.PRE_ORDER, WalkOrder.POST_ORDER
    assert visit(post, WalkResult.ADVANCE) == "addi cond_br yield execute_region br return func"
    assert visit(pre, WalkResult.ADVANCE) == "func addi cond_br execute_region yield br return"
    assert visit(pre, WalkResult.SKIP) == "func addi cond_br execute_region br return"
    assert visit(pre, WalkResult.INTERRUPT) == "func addi cond_br execute_region"
    assert [op.name for op in f.find("cf.br", "scf.yield")] == ["scf.yield", "cf.br"]
    assert len(f.find()) == sum(f.count_ops().values()) == 6


def test_parts_outlive_their_module() -> None:
    m = Module.parse(TEXT)
    value = m.functions["f"].find("arith.addi")[0].result
    attribute = m.run("").functions["f"].attributes["other"]
    m.run("canonicalize")
    del m
    gc.collect()
    others = [Module.parse(TEXT.replace("addi", "muli")) for _ in range(5)]
    assert value.owner.name == "arith.addi"
    assert value.uses[0].owner.parent.parent.sym_name == "f"
    assert attribute == others[0].functions["f"].attributes["other"]
