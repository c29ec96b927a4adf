# RUN: %pytest %s
# REQUIRES: dot
"""What a notebook shows, and `%%memopt`."""

import html
import re
from pathlib import Path

import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import memopt
from memopt import Module

TWICE = "int g;\nint f(int v) {\n  g = v;\n  return g;\n}\n"


def get_text(markup: str) -> str:
    return html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", "", markup, flags=re.DOTALL))


def make_long(functions: int, ops: int) -> Module:
    body = "".join(f"%{i} = llvm.add %v, %v : i32\n" for i in range(ops))
    definitions = (f"llvm.func @f{i}(%v: i32) {{{body} llvm.return}}\n" for i in range(functions))
    return Module.parse("".join(definitions))


def test_highlighting(shop: Module) -> None:
    markup = shop.run("convert-llvm-to-mem")._repr_html_()
    assert '<i class="ours">mem.load</i>' in markup
    assert '<i class="token s1">%s1</i>' in markup
    assert re.search(r'<i class="token s1">%s1_\d+</i>', markup)
    assert re.search(r'<i class="token s\d">%s\d_bb\d+</i>: ', markup), "a block's argument"
    text = get_text(markup)
    assert "llvm.func @sums(%arg0: !llvm.ptr {…}, %arg1: i32 {…}) attributes {…} {" in text
    for hidden in ("dbg.value", "remainder", "#di_"):
        assert hidden not in text


def test_names_stay_text() -> None:
    m = Module.parse("""
        llvm.mlir.global @"<script>{"("</div>{\\22}") {note = "\\22><b>"}
        llvm.func @"<img>"() { llvm.return }""")
    for shown in (m, m.diff(Module.parse("module {}")), m.graph()):
        assert not re.search('<img>|<script>{|"><b>"|&quot;</div>{', shown._repr_html_())
    assert '@"<script>{"("</div>{\\22}") {…}' in get_text(m._repr_html_())


def test_large_module_gets_a_summary() -> None:
    m = make_long(100, 100)
    markup = m._repr_html_()
    assert len(markup) < 10_000
    assert "10,200 ops is too large" in markup
    assert "<td>llvm.add</td><td>10,000</td>" in markup
    assert repr(m) == "<Module: functions=100, ops=10200>"
    assert get_text(m.functions["f7"]._repr_html_()).count("llvm.add") == 100

    after = m.run("cse")
    assert "<td>llvm.add</td><td>10,000</td><td>0</td>" in m.diff(after)._repr_html_()
    assert str(m.diff(after)) == "llvm.add: 10000 -> 0"
    assert m.diff(after, "f7")._repr_html_().count('class="removed"') == 100
    assert "raise max_nodes" in m.graph()._repr_html_()


def test_large_constant_is_cut() -> None:
    m = Module.parse(f'llvm.mlir.global @text("{"x" * 1_000_000}")')
    assert len(m._repr_html_()) < 10_000


def test_diff() -> None:
    m = Module.from_c(TWICE)
    diff = m.diff(m.run("mem-optimize"))
    (line,) = str(diff).splitlines()
    assert re.match(r"-  %\d = llvm.load", line)
    assert diff.counts == [{"op": "llvm.load", "before": 1, "after": 0}]
    assert diff._repr_html_().count('class="removed"') == 1
    assert "No op has come or gone" in m.diff(m)._repr_html_()
    with pytest.raises(ValueError, match="neither module"):
        m.diff(m, "g")


def test_graphs(shop: Module, tmp_path: Path) -> None:
    encoded = shop.run("convert-llvm-to-mem")
    graph = encoded.graph("shop", loop=1)
    assert "sell" in graph.dot
    assert "report" not in graph.dot
    assert "<svg" in graph._repr_html_()
    assert "report" in encoded.graph("shop", partition="io").dot
    shop.points_to_graph("shop").write(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text().startswith("<!DOCTYPE html>")
    with pytest.raises(memopt.MLIRError, match="has no loop 2"):
        encoded.graph("shop", loop=2)


def test_no_graphviz(shop: Module, monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "install graphviz" in shop.graph("sums")._repr_html_()
    shop.graph("sums").write(tmp_path / "sums.dot")
    with pytest.raises(memopt.ToolNotFoundError):
        shop.graph("sums").write(tmp_path / "sums.html")


def test_magic(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "memopt")

    def run(line: str, cell: str = TWICE) -> tuple[list[str], str]:
        with capture_output() as captured:
            shell.run_cell_magic("memopt", line, cell)
        return [each.data["text/html"] for each in captured.outputs], captured.stdout

    (ir, graph), _ = run("convert-llvm-to-mem{whole-program=true}, cse -s ir -s graph -o kept")
    assert "mem.store" in ir
    assert "<svg" in graph
    assert shell.user_ns["kept"].operation.find("mem.store")
    (diff,), remarks = run("-f f --show diff mem-optimize --show remarks")
    assert 'class="removed"' in diff
    assert "cell:5:10: " in remarks
    assert "@_Z1fi" in run("-x c++ --flags='-DT=int -w'", "T f(T v) { return v; }")[0][0]
    assert run("-x mlir -s none", "module {}") == ([], "")
    with pytest.raises(memopt.CompileError, match="cell:2:9"):
        run("", "int x = y;")
    for line in ("--nonsense", "-o 1", "-f nobody"):
        with pytest.raises(UsageError):
            run(line)
