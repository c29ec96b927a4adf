# RUN: %pytest %s
"""Reading, transforming and writing modules."""

import pytest

import memopt


def test_run_returns_a_new_module() -> None:
    m = memopt.Module.from_c("int f(int v) { return v + 1; }")
    assert "mem.return" in str(m.run("convert-llvm-to-mem"))
    assert "mem.return" not in str(m)


def test_parse_error_has_a_location() -> None:
    with pytest.raises(memopt.MLIRError) as caught:
        memopt.Module.parse("module {\n  nonsense\n}")
    assert caught.value.location == memopt.Location("<string>", 2, 3)
