# RUN: %pytest %s
"""Neither engines nor faults leave memory behind."""

import contextlib
import ctypes
import gc
import sys
from collections.abc import Callable

import pytest

from memopt import ExecutionError, Module, coll


class Statistics(ctypes.Structure):
    """glibc's `mallinfo2`."""

    _fields_ = [("counts", ctypes.c_size_t * 10)]


def get_usage() -> int:
    """Return the bytes that malloc and Python have handed out, and those of machine code."""
    gc.collect()
    read = ctypes.CDLL(None).mallinfo2
    read.restype = Statistics
    counts = read().counts
    with open("/proc/self/maps") as maps:
        spans = [line.split()[0].split("-") for line in maps if " r-xp " in line]
    code = sum(int(end, 16) - int(start, 16) for start, end in spans)
    return counts[4] + counts[7] + 16 * sys.getallocatedblocks() + code


def get_growth(action: Callable[[], object], rounds: int) -> float:
    """Return the bytes that each round leaves behind, once caches are warm."""
    for _ in range(10):
        action()
    before = get_usage()
    for _ in range(rounds):
        action()
    return (get_usage() - before) / rounds


def build_and_call() -> None:
    @coll.function
    def total(xs: list[int]) -> int:
        result = coll.var(0)
        with coll.for_(xs) as x:
            result += x
        return result

    assert coll.build(total).run("coll-optimize").jit(opt_level=1).total([1, 2]) == 3


def test_engines() -> None:
    assert get_growth(build_and_call, 50) < 500


@coll.function
def hoard(rows: dict[int, list[int]], how: int) -> int:
    rows[-1] = coll.full(100, how)
    with coll.if_(how == 0):
        coll.return_(hoard(rows, how) + coll.len(rows))
    return rows[how][0] // (how - 1)


@pytest.mark.parametrize("how", [0, 1, 2, 3, "wrong"])
def test_faults(how: object) -> None:
    function, rows = coll.build(hoard).jit().hoard, {1: [1] * 1000, 3: [2]}

    def call() -> None:
        with contextlib.suppress(ExecutionError, TypeError):
            function(rows, how)

    assert get_growth(call, 200 if how else 10) < 200


def test_exceptions() -> None:
    source = "#include <stdexcept>\nvoid f() { throw std::runtime_error(std::string(999, 'x')); }"
    function = Module.from_cpp(source).jit().f
    assert get_growth(lambda: pytest.raises(ExecutionError, function), 200) < 200


@pytest.mark.parametrize("fails", [False, True])
def test_buffers(fails: bool) -> None:
    """One buffer is returned, and nothing frees the other."""
    source = """func.func @f(%fails: i1) -> memref<1000xi8> {
        %kept = memref.alloc() : memref<1000xi8>
        %lost = memref.alloc() : memref<1000xi8>
        %true = arith.constant true
        %works = arith.xori %fails, %true : i1
        cf.assert %works, "it fails"
        return %kept : memref<1000xi8>
      }"""
    function = Module.parse(source).jit(opt_level=0).f

    def call() -> None:
        with contextlib.suppress(ExecutionError):
            function(fails)

    assert get_growth(call, 200) < 200
