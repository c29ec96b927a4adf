# RUN: %pytest %s
"""The analyses as Python data."""

from collections.abc import Iterable

import pandas as pd
import pytest

from memopt import MemoryObject, ModRef, Module, Operation

CELL = "shop.1 (*cell, line 11)"


def labels(objects: Iterable[MemoryObject]) -> set[str]:
    return {each.label for each in objects}


def find_call(m: Module, callee: str) -> Operation:
    calls = m.operation.find("llvm.call", "mem.call", "mem.alloc")
    return next(op for op in calls if op.attributes["callee"].value == callee)


@pytest.fixture(params=["", "convert-llvm-to-mem"])
def m(request: pytest.FixtureRequest, shop: Module) -> Module:
    return shop.run(request.param)


def test_points_to(m: Module) -> None:
    analysis = m.analyze()
    (item,) = analysis.points_to(m.functions["sell"].arguments[0])
    assert (item.kind, item.label, item.escaped) == ("stack", "shop.0 (item)", False)
    (cell,) = analysis.contents(item)
    assert (cell.kind, cell.site) == ("heap", find_call(m, "malloc"))
    assert labels(analysis.points_to(m.functions["sums"].arguments[0])) == {"*"}
    assert analysis.points_to(m.functions["shop"].arguments[0]) <= {analysis.objects[0]}


def test_alias_and_mod_ref(m: Module) -> None:
    analysis = m.analyze()
    item, array = m.functions["sell"].arguments[0], m.functions["sums"].arguments[0]
    cell = find_call(m, "malloc").results[0]
    limit = next(op.result for op in m.operation.find("llvm.mlir.addressof") if "@limit" in str(op))
    assert analysis.may_alias(array, limit)
    assert not analysis.may_alias(array, cell)
    sell, report = find_call(m, "sell"), find_call(m, "report")
    assert analysis.mod_ref(sell, cell) == ModRef.MOD | ModRef.REF
    assert analysis.mod_ref(sell, item) == ModRef.REF
    assert ModRef.MOD in analysis.mod_ref(report, limit)
    assert ModRef.MOD not in analysis.mod_ref(report, item)
    # Another file may replace `malloc`, and reach a block whose address has been stored.
    assert ModRef.MOD in analysis.mod_ref(report, cell)
    assert ModRef.MOD not in m.analyze(whole_program=True).mod_ref(report, cell)
    assert not analysis.mod_ref(m.operation.find("llvm.add")[0], cell)


def test_effects(m: Module) -> None:
    analysis = m.analyze()
    effects = analysis.effects(m.functions["sell"])
    assert labels(effects.writes) == {"sold", CELL}
    assert [each.offset for each in effects.read_fields if each.object.kind == "stack"] == [8]
    assert not effects.may_exit
    assert analysis.effects(find_call(m, "report")).may_exit
    assert not analysis.effects(m.operation.find("llvm.add")[0]).reads


def test_whole_program() -> None:
    m = Module.from_c("int a, b; void out(void); int main(void) { a = 1; out(); return b = a; }")
    for whole_program in (False, True):
        analysis = m.analyze(whole_program=whole_program)
        assert next(each for each in analysis.objects if each.label == "a").escaped != whole_program
        assert (analysis.statistics()[1]["escaped_total"] == 0) == whole_program


def test_partitions(m: Module) -> None:
    partitions = m.analyze().partitions("sell")
    assert [each.index for each in partitions] == [0, 1, 2]
    stock = "shop.0 (item): item::stock"
    assert {each.objects for each in partitions} == {("sold",), (stock,), (CELL,)}
    assert set(pd.DataFrame(m.analyze().partitions()).function) == {"sell", "shop", "sums"}


def test_loops(m: Module) -> None:
    (loop,) = m.analyze().loops("sums")
    assert (loop["counter"], loop["verdict"], loop["line"]) == ("i", "dependent", 22)
    assert loop["dependences"][0]["kind"] == "flow"
    assert loop["all_iterations"]["writes"][0]["range"]["end"] == "4*n"
    assert sorted(pd.DataFrame(m.analyze().loops()).function) == ["shop", "sums"]


def test_statistics(m: Module) -> None:
    frame = pd.DataFrame(m.analyze().statistics()).set_index("op")
    assert frame.loc["load", "count"] == len(m.operation.find("llvm.load", "mem.load"))
    assert frame.loc["function_entry", "count"] == 3
    assert frame.loc["load", "tokens_total"] == frame.loc["load", "read_only_total"] > 0
    assert set(map(str, frame.dtypes)) == {"int64"}


def test_objects_and_remarks_as_tables(shop: Module) -> None:
    objects = pd.DataFrame(shop.analyze().objects).set_index("label")
    assert (objects.escaped["limit"], objects.escaped["sold"]) == (True, False)
    assert "mlir.global" in objects.to_html()

    assert not shop.remarks
    remarks = pd.DataFrame(shop.run("mem-optimize").remarks)
    stayed = remarks[(remarks.name == "LoadStays") & (remarks.function == "shop")]
    assert any("the call of 'report' at shop.c:17:3" in text for text in stayed.message)
    assert 18 in {place.start_line for place in stayed.location}
    assert {"passed", "missed"} <= set(remarks.kind)


def test_what_it_does_not_cover(shop: Module) -> None:
    analysis = shop.analyze()
    with pytest.raises(ValueError, match="another module"):
        analysis.points_to(shop.run("").functions["sums"].arguments[0])
    declared = next(op for op in shop.body if "@report" in str(op).split("(")[0])
    for op in (declared, shop.operation):
        with pytest.raises(ValueError, match="only the bodies"):
            analysis.effects(op)
    with pytest.raises(ValueError, match="no function 'report'"):
        analysis.loops("report")
    with pytest.raises(ValueError, match="another analysis"):
        Module.parse("module {}").analyze().contents(analysis.objects[-1])
