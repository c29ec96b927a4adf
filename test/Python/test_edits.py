# RUN: %pytest %s
"""Changing a module, and the handles and analyses that a change outdates."""

import copy
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pytest

import memopt
from memopt import (
    Attribute,
    Block,
    ErasedError,
    FloatAttr,
    InsertionPoint,
    IntegerAttr,
    IntegerType,
    Location,
    MLIRError,
    Module,
    Operation,
    Type,
)

I32 = IntegerType.get_signless(32)
TEXT = """\
func.func @f(%x: i32, %c: i1) -> i32 {
  %sum = arith.addi %x, %x overflow<nsw> : i32
  %y = scf.if %c -> i32 {
    %square = arith.muli %sum, %sum : i32
    scf.yield %square : i32
  } else {
    scf.yield %sum : i32
  }
  cf.br ^end(%y : i32)
^end(%r: i32):
  return %r : i32
}
func.func @g() { return }
"""


@pytest.fixture
def m() -> Module:
    return Module.parse(TEXT)


def only(m: Module, name: str) -> Operation:
    (op,) = m.operation.find(name)
    return op


def test_attributes_are_written(m: Module) -> None:
    f = m.functions["f"]
    values = {"n": -3, "x": 0.1, "s": 'é"{\n', "l": [True, I32], "d": {"a b": math.inf}}
    f.attributes.update(values)
    f.attributes["sym_name"] = "renamed"
    stored = Module.parse(m.to_bytecode()).functions["renamed"].attributes
    assert {name: stored[name].value for name in values} == values
    del f.attributes["n"]
    assert "n" not in f.attributes
    with pytest.raises(KeyError):
        del f.attributes["n"]
    m.functions["g"].attributes["from_elsewhere"] = stored["d"]
    assert 'from_elsewhere = {"a b" = 0x7FF0000000000000 : f64}' in str(m)


def test_an_ops_own_attributes(m: Module) -> None:
    add = only(m, "arith.addi")
    with pytest.raises(ValueError, match="cannot have this value for its attribute 'overflowFl"):
        add.attributes["overflowFlags"] = 7
    assert "overflow<nsw>" in str(add)
    del add.attributes["overflowFlags"]
    assert str(add) == "%0 = arith.addi %arg0, %arg0 : i32"
    del m.functions["f"].attributes["function_type"]
    with pytest.raises(MLIRError, match="function_type"):
        m.operation.verify()


def test_making_types_and_attributes() -> None:
    assert Type.parse("!coll.seq< i32 >") == Type.parse("!coll.seq<i32>") != I32
    assert IntegerType(Type.parse("i32")).width == 32
    assert IntegerAttr(Attribute.parse("-4 : i32")) == IntegerAttr.get(I32, -4)
    assert FloatAttr.get(memopt.F32Type.get(), 0.1).value == pytest.approx(0.1)
    assert memopt.ArrayAttr.get([memopt.UnitAttr.get(), memopt.BoolAttr.get(False)]).value == [1, 0]
    assert str(memopt.FlatSymbolRefAttr.get("a b")) == '@"a b"'
    assert memopt.DictAttr.get({"t": memopt.TypeAttr.get(I32)}).value == {"t": I32}
    with pytest.raises(ValueError, match="no IntegerAttr"):
        IntegerAttr(memopt.StringAttr.get("4"))
    for wrong in (lambda: Type.parse("i32 x"), lambda: IntegerAttr.get(I32, 2**40)):
        with pytest.raises(MLIRError):
            wrong()


def test_create_and_replace(m: Module) -> None:
    add = only(m, "arith.addi")
    with InsertionPoint(add):
        three = Operation.create(
            "arith.constant", [I32], attributes={"value": IntegerAttr.get(I32, 3)}
        )
        product = Operation.create(
            "arith.muli",
            operands=[add.operands[0], three],
            infer_type=True,
            loc=Location("a", 1, 2),
        )
    assert (three.location, product.location) == (add.location, ("a", 1, 2))
    add.replace(product)
    assert m.jit().f(5, True) == 225
    product.operands[-1] = product.operands[0]
    three.erase()
    assert m.jit().f(5, False) == 25


def test_build_a_function() -> None:
    m = Module.parse("module {}")
    attributes = {"sym_name": "twice", "function_type": Type.parse("(i32) -> i32")}
    f = Operation.create("func.func", attributes=attributes, regions=1, ip=InsertionPoint(m.body))
    entry = Block.create_at_start(f.regions[0], [I32])
    wrong, end = entry.create_after(), entry.create_after()
    branch = Operation.create("cf.br", [], entry.arguments, None, [wrong], ip=InsertionPoint(entry))
    branch.successors[0] = end
    x = end.add_argument(I32)
    Operation.create("func.return", operands=entry.arguments, ip=InsertionPoint(wrong))
    with InsertionPoint(end):
        ret = Operation.create("func.return", operands=[x])
        add = Operation.create("arith.addi", [I32], [x, x])
    add.move_before(ret)
    x.replace_all_uses_except(add.result, add)
    assert m.jit().twice(21) == 42
    f.clone(InsertionPoint.after(f)).attributes["sym_name"] = "again"
    assert m.jit().again(4) == 8


def test_refused_edits_change_nothing(m: Module) -> None:
    add, branch, square = (only(m, name) for name in ("arith.addi", "cf.br", "arith.muli"))
    choice, end, other = only(m, "scf.if"), branch.successors[0], Module.parse(TEXT)
    here = InsertionPoint(square)
    refusals: dict[str, Callable[[], object]] = {
        "still uses a value": add.erase,
        "still uses a value that it defines": lambda: choice.replace(square),
        "has 1 results": lambda: add.replace([]),
        "module's own op": m.operation.erase,
        "into itself": lambda: choice.move_before(square),
        "its own region": lambda: branch.move_before(square),
        "only to blocks": lambda: Operation.create("cf.br", successors=[end], ip=here),
        "another module": lambda: add.result.replace_all_uses_with(only(other, "arith.addi")),
        "no dialect has": lambda: Operation.create("arith.nothing", ip=here),
        "needs a place": lambda: Operation.create("arith.addi"),
        "cannot have this": lambda: Operation.create(
            "func.call", attributes={"callee": 1}, ip=here
        ),
        "still uses it": lambda: end.erase_argument(0),
    }
    before = str(m)
    for message, edit in refusals.items():
        with pytest.raises(ValueError, match=message):
            edit()
    with pytest.raises(TypeError, match="create a new op"):
        add.operands.append(add.result)
    assert str(m) == before


def test_invalid_ir_can_be_seen_but_not_used(m: Module) -> None:
    add, analysis = only(m, "arith.addi"), m.analyze()
    add.result.set_type(Type.parse("f32"))
    assert '"arith.addi"(%arg0, %arg0)' in str(add) and m._repr_html_()
    uses = [add.verify, m.jit, m.analyze, m.to_bytecode, m.graph, lambda: m.run("cse")]
    for use in [*uses, lambda: analysis.objects]:
        with pytest.raises(MLIRError, match="<string>:2:10: error: 'arith.addi' op"):
            use()
    add.result.set_type(I32)
    assert str(m) == str(Module.parse(TEXT))


def test_erasing_ends_the_handles_on_all_within(m: Module) -> None:
    f, square = m.functions["f"], only(m, "arith.muli")
    parts = [f, square, square.result, square.block, square.block.region, f.arguments[0]]
    attributes, operands, point = square.attributes, square.operands, InsertionPoint(square)
    known = set(parts)
    f.erase()
    # New ops may take the addresses of the old ones.
    fresh = [m.functions["g"].clone(InsertionPoint(m.body)) for _ in range(50)]
    assert all(part.is_erased and repr(part).startswith("<erased") for part in parts)
    assert known == set(parts) and known.isdisjoint(fresh)
    for use in (
        f.erase,
        lambda: str(square),
        lambda: square.walk(print),
        lambda: parts[2].uses,
        lambda: parts[3].operations,
        lambda: parts[4].blocks,
        lambda: parts[5].type,
        lambda: attributes.update(x=1),
        lambda: operands.__setitem__(0, operands[1]),
        lambda: Operation.create("func.return", ip=point),
        lambda: Operation.create("func.return", [], [parts[2]], ip=InsertionPoint(fresh[0])),
    ):
        with pytest.raises(ErasedError):
            use()


def test_erasing_regions_that_use_each_other(m: Module) -> None:
    square, (_, otherwise) = only(m, "arith.muli"), m.operation.find("scf.yield")
    otherwise.operands[0] = square
    with pytest.raises(MLIRError, match="defined in a region that does not hold it"):
        otherwise.verify()
    only(m, "scf.if").replace([square.operands[0]])
    assert m.jit().f(2, True) == 4


def test_erased_argument(m: Module) -> None:
    end = only(m, "cf.br").successors[0]
    first, second = end.add_argument(I32), end.add_argument(I32)
    end.erase_argument(1)
    assert first.is_erased and second.arg_number == 1


def test_erasing_during_a_walk(m: Module) -> None:
    seen = []

    def visit(op: Operation) -> None:
        seen.append(op.name)
        if op.name == "arith.addi":
            op.parent.erase()

    m.operation.walk(visit, memopt.WalkOrder.PRE_ORDER)
    assert seen == ["builtin.module", "func.func", "arith.addi", "func.func", "func.return"]


def test_copies_and_views_stay(m: Module) -> None:
    copied, ran, engine = copy.copy(m), m.run("cse"), m.jit()
    diff, graph = m.diff(ran, "f"), m.graph("f")
    m.functions["f"].erase()
    assert "f" in copied.functions and "f" in ran.functions and engine.f(1, False) == 2
    assert not diff.counts and "scf.if" in graph._lay_out("dot")


def test_tokens_pass_an_erased_op() -> None:
    m = Module.from_c("int f(int *p, int x) { *p = x; *p += 1; return *p; }").run("convert-to-mem")
    first, second = m.operation.find("mem.store")
    (token,) = first.results
    assert token.is_token and {user.name for user in token.users} == {"mem.load", "mem.store"}
    m.operation.find("mem.load")[0].replace([first.operands[0]])
    first.erase()
    assert second.operands[2].owner.name == "mem.entry"
    cell = memoryview(bytearray(4)).cast("i")
    assert (m.jit().f(cell, 6), cell[0]) == (7, 7)


def test_an_analysis_follows_changes() -> None:
    source = """static int a, b;
        __attribute__((noinline)) static int g(int *p, int *q) { *p = 1; return *q; }
        int f(void) { return g(&a, &b); }"""
    m = Module.from_c(source)
    analysis, (p, q), call = m.analyze(), m.functions["g"].arguments, only(m, "llvm.call")
    assert not analysis.may_alias(p, q)
    call.operands[1] = call.operands[0]
    assert analysis.may_alias(p, q) and analysis.points_to(p) == analysis.points_to(q)
    assert analysis.statistics()[1]["count"] == 1
    store, results = only(m, "llvm.store"), analysis._results
    store.erase()
    assert analysis.may_alias(p, q) and analysis._results is results
    assert analysis.statistics()[1]["count"] == 0
    with pytest.raises(ErasedError):
        analysis.effects(store)


@pytest.mark.parametrize("structured", ["", ", mem-structurize"])
@pytest.mark.parametrize(
    ("body", "clobber"),
    [
        ("", "mem.entry"),
        ("p[0] = 1; p[1] = 2;", 1),
        ("p[0] = 1; *q = 2;", 2),
        ("p[0] = 1; out();", "mem.call"),
        ("p[0] = 1; if (n) p[1] = 2;", 1),
        ("p[0] = 1; if (n) p[0] = 2;", "merge"),
        ("p[0] = 1; while (n--) p[1] = 2;", 1),
        ("p[0] = 1; while (n--) p[n] = 2;", "merge"),
        # Each store misses what its own iteration's `p` points to, but not the next one's.
        ("while (n--) { p[1] = 2; p++; }", "merge"),
    ],
)
def test_clobber(body: str, clobber: str | int, structured: str) -> None:
    source = f"void out(void); int f(int *p, int *q, int n) {{ {body} return p[0]; }}"
    m = Module.from_c(source).run("convert-to-mem" + structured)
    found = m.analyze().clobber(only(m, "mem.load"))
    if clobber == "merge":
        assert isinstance(found, memopt.Value) and found.is_token
    elif isinstance(clobber, int):
        assert found.operands[0].owner.attributes["value"].value == clobber
    else:
        assert found.name == clobber


def test_clobber_of_other_loads() -> None:
    m = Module.from_c("const int table[2] = {1, 2}; int f(int i) { return table[i]; }")
    with pytest.raises(ValueError, match="run convert-to-mem first"):
        m.analyze().clobber(only(m, "llvm.load"))
    m = m.run("convert-to-mem")
    assert m.analyze().clobber(only(m, "mem.load")) is None


def test_threads_edit_one_module(m: Module) -> None:
    def work(number: int) -> None:
        for _ in range(30):
            try:
                if number % 2:
                    only(m, "arith.muli").attributes["n"] = number
                    m.functions["f"].arguments[0].uses[0].owner.get_asm()
                else:
                    first = m.operation.find("arith.addi")[0]
                    first.replace(first.clone(InsertionPoint(first)))
            except ErasedError:
                pass

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert m.jit().f(3, True) == 36
