# RUN: %pytest %s
"""Nothing ends the interpreter, holds the GIL for long, or grows its memory."""

import contextlib
import ctypes
import gc
import inspect
import itertools
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import memopt
from memopt import Module

# Upstream's pass divides by this option.
CRASHING_PASS = "func.func(affine-loop-unroll-jam{unroll-jam-factor=0})"
LOOP = """
    func.func @f(%m: memref<8xf32>, %x: f32) {
      affine.for %i = 0 to 8 { affine.store %x, %m[%i] : memref<8xf32> }
      return
    }"""


def make_ir(number: int, functions: int = 1) -> str:
    return "".join(
        f"""
        @total{number}_{i} = global i64 {number}
        define i64 @f{number}_{i}(ptr %p) {{
          store i64 {number}, ptr @total{number}_{i}
          store i8 0, ptr %p
          %v = load i64, ptr @total{number}_{i}
          ret i64 %v
        }}"""
        for i in range(functions)
    )


def test_wrong_arguments(shop: Module, monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    """Each method gets each mix of these, and either returns or raises what Python code would."""
    monkeypatch.chdir(tmp_path)
    small = Module.parse(make_ir(0))
    function, analysis = small.functions["f0_0"], small.analyze()
    foreign = shop.functions["sums"]
    wrong = [None, -1, 2**70, "\0?", "\ud800", b"\xff", [3], function, function.arguments[0]]
    wrong += [foreign, foreign.arguments[0], small]
    allowed = (TypeError, ValueError, OSError, memopt.Error)
    refused = 0
    for target in (small, function, analysis, small.graph()):
        for name in dir(target):
            if name.startswith("_") or not callable(inspect.getattr_static(target, name)):
                continue
            method = getattr(target, name)
            names = list(inspect.signature(method).parameters)
            for arguments in itertools.product(wrong, repeat=min(len(names), 2)):
                try:
                    method(**dict(zip(names, arguments, strict=False)))
                except allowed:
                    refused += 1
    assert refused > 1000
    for kind in (Module, memopt.Operation, memopt.Value):
        with pytest.raises(TypeError):
            kind("text")


def test_crash_in_a_pass() -> None:
    m = Module.parse(LOOP)
    for _ in range(3):
        with pytest.raises(memopt.MLIRError, match="crashed"):
            m.run(CRASHING_PASS)
    assert str(m.run("")) == str(m)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('call void asm sideeffect "nonsense", ""()', "invalid instruction mnemonic"),
        ("call void @llvm.aarch64.hint(i32 0)", "Cannot select"),
    ],
)
def test_errors_of_llvm(body: str, message: str) -> None:
    m = Module.parse(f'target triple = "x86_64-linux-gnu"\ndefine void @f() {{ {body}\nret void }}')
    with pytest.raises(memopt.MLIRError, match=message):
        m.to_object()
    assert "define void @f" in m.to_llvm_ir()


def test_deep_nesting() -> None:
    def nest(depth: int) -> str:
        return "module {" * depth + "}" * depth

    def use(depth: int) -> int:
        m = Module.parse(nest(depth)).run("canonicalize")
        seen = []
        m.operation.walk(seen.append)
        assert m._repr_html_()
        return len(seen)

    # This thread's own stack would not do.
    previous = threading.stack_size(256 << 10)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(use, 900).result() == 900
    threading.stack_size(previous)
    with pytest.raises(memopt.MLIRError):
        Module.parse(nest(1_000_000))


def get_caught_signals() -> int:
    (mask,) = re.findall(r"SigCgt:\s*(\w+)", Path("/proc/self/status").read_text())
    # The higher ones are the C library's own.
    return int(mask, 16) % 2**31


CAUGHT_AT_FIRST = get_caught_signals()


def test_signal_handlers_stay(shop: Module) -> None:
    shop.run("mem-optimize").to_object(optimize=True)
    shop.graph("sums")._repr_html_()
    assert get_caught_signals() == CAUGHT_AT_FIRST


def test_the_gil_is_released() -> None:
    m = Module.parse(make_ir(0, 300))
    ticks = 0
    # No thread is made to give the GIL up, so the count moves only within the call.
    previous = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    done = threading.Event()

    def tick() -> None:
        nonlocal ticks
        while not done.wait(0.0001):
            ticks += 1

    thread = threading.Thread(target=tick)
    thread.start()
    try:
        for call in (lambda: m.run("mem-optimize"), m.to_object, m.analyze, m.__str__):
            before = ticks
            assert any(call() and ticks > before for _ in range(100))
    finally:
        done.set()
        thread.join()
        sys.setswitchinterval(previous)


def test_threads_share_a_module(shop: Module) -> None:
    analysis = shop.analyze()
    crashing = Module.parse(LOOP)

    def work(_: int) -> object:
        with contextlib.suppress(memopt.MLIRError):
            crashing.run(CRASHING_PASS)
        ops = shop.functions["shop"].find()
        return (
            shop.run("mem-optimize").to_llvm_ir(),
            [(str(op), list(op.attributes), analysis.effects(op)) for op in ops],
            analysis.loops(),
            shop.graph().dot,
        )

    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(work, range(12)))
    assert results == [work(0)] * 12


class HeapUse(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _fields_ = [("counts", ctypes.c_size_t * 10)]


def get_heap_bytes() -> int:
    gc.collect()
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = HeapUse
    counts = mallinfo().counts
    mapped, in_use = counts[4], counts[7]
    return int(mapped + in_use)


def count_blocks() -> int:
    # The cache of attribute lookups keeps up to 4,096 names alive.
    sys._clear_type_cache()
    return sys.getallocatedblocks()


def test_reruns_do_not_grow_memory() -> None:
    kept = Module.parse(make_ir(0))

    def cell(number: int) -> None:
        m = Module.parse(make_ir(number))
        after = m.run("mem-optimize")
        assert after.remarks
        after.analyze().effects(after.functions[f"f{number}_0"])
        m.diff(after)._repr_html_()
        kept.to_bytecode()
        with pytest.raises(memopt.MLIRError):
            kept.run(f"unknown-{number}")
        with pytest.raises(memopt.MLIRError):
            Module.parse(make_ir(number).replace("ret i64", "ret i8"))

    for number in range(50):
        cell(number)
    heap, blocks = get_heap_bytes(), count_blocks()
    for number in range(50, 1050):
        cell(number)
    # The allocator counts its own caches, which fill up to about this size.
    assert get_heap_bytes() - heap < 256 << 10
    assert count_blocks() - blocks < 500
