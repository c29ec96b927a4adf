# RUN: %pytest %s
"""The package as a whole: its stubs, its docstrings and its imports."""

import ast
import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import memopt
from memopt import _native

PACKAGE = Path(memopt.__file__).parent


def test_stubs_match_the_module() -> None:
    """mypy's stubtest cannot see the parameters of nanobind's functions."""

    def compare(body: list[ast.stmt], real: object) -> None:
        nodes = {
            node.target.id if isinstance(node, ast.AnnAssign) else node.name: node
            for node in body
            if isinstance(node, ast.AnnAssign | ast.ClassDef | ast.FunctionDef)
        }
        public = {name for name in vars(real) if not name.startswith("_")}
        assert {name for name in nodes if not name.startswith("_")} == public
        for name in public:
            node, member = nodes[name], getattr(real, name)
            if isinstance(node, ast.ClassDef):
                compare(node.body, member)
            elif isinstance(node, ast.AnnAssign) and not inspect.isdatadescriptor(member):
                assert ast.unparse(node.annotation) == type(member).__name__
            elif isinstance(node, ast.FunctionDef) and hasattr(member, "__nb_signature__"):
                # Types of C++ and numbers of default values are no Python.
                signature = re.sub(r"::|\\", "", member.__nb_signature__[0][0])
                ours, theirs = node.args, ast.parse(signature + ": ...").body[0].args
                assert len(ours.posonlyargs + ours.args) == len(theirs.posonlyargs + theirs.args)
                named = {each.arg for each in theirs.args} | {"self"}
                assert {each.arg for each in ours.args} <= named, name

    compare(ast.parse((PACKAGE / "_native.pyi").read_text()).body, _native)
    assert (PACKAGE / "py.typed").exists()


def test_all_that_is_public_has_a_docstring() -> None:
    for name in set(memopt.__all__) - {"__version__"}:
        item = getattr(memopt, name)
        assert item.__doc__, name
        for member_name, member in vars(item).items():
            if member_name[0] != "_" and (callable(member) or isinstance(member, property)):
                assert member.__doc__, f"{name}.{member_name}"
    failed, tried = doctest.testmod(memopt)
    assert tried and not failed


def test_the_manual(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    text = (Path(__file__).parents[2] / "docs/python.md").read_text().replace("\n```", "\n\n```")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert tried and not failed


def test_it_needs_no_other_package() -> None:
    # Without the module `site`, nothing from PyPI can be imported.
    code = "import memopt; print(memopt.Module.from_c('int f;').run('mem-optimize')._repr_html_())"
    assert "@f" in subprocess.check_output([sys.executable, "-S", "-c", code], text=True)
    code = "import memopt, sys; print({'numpy', 'IPython', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_paths():
    assert (Path(memopt.get_include()) / "memopt/collections.hpp").is_file()
    assert Path(memopt.get_plugin()).is_file()
