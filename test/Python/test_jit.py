# RUN: %pytest %s
"""Compiling modules and calling them."""

import ctypes
import gc
import math
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import memopt
from memopt import ExecutionEngine, ExecutionError, Module

C_SOURCE = """
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
int inc(int v) { return v + 1; }
int8_t same_i8(int8_t v) { return v; }
uint8_t same_u8(uint8_t v) { return v; }
unsigned same_u32(unsigned v) { return v; }
int64_t same_i64(int64_t v) { return v; }
uint64_t same_u64(uint64_t v) { return v; }
_Bool negate(_Bool v) { return !v; }
float half(float v) { return v / 2; }
long double twice(long double v) { return 2 * v; }
double sum(const double *xs, long n) { double s = 0; while (n--) s += *xs++; return s; }
void fill(int (*rows)[2], int n) { for (int i = 0; i < n; ++i) rows[i][1] = i; }
size_t length(const char *text) { return strlen(text); }
int *cell(void) { static int value = 7; return &value; }
void *nothing(void) { return 0; }
int load(int *p) { return *p; }
int divide(int a, int b) { return a / b; }
int endless(int n) { return endless(n + 1) + 1; }
int (*volatile hook)(int);
int through(int n) { hook = through; return hook(n + 1) ^ n; }
int huge(int n) { volatile char bytes[1 << 30]; bytes[n] = 1; return bytes[0]; }
void quit(int how) {
  assert(how < 3);
  if (how == 0) abort();
  if (how == 1) exit(3);
  __builtin_trap();
}
_Thread_local int calls;
int count(void) { return ++calls; }
void meet(_Atomic int *flag) { ++*flag; while (*flag < 2) {} }
static int hidden(void) { return 1; }
int variadic(int n, ...) { return hidden(); }
struct Pair { int a, b; };
int first(struct Pair pair) { return pair.a; }
"""


@pytest.fixture(scope="module")
def c() -> ExecutionEngine:
    return Module.from_c(C_SOURCE).jit()


def identity(spelling: str, **options: Any) -> memopt.CompiledFunction:
    text = f"func.func @f(%x: {spelling}) -> {spelling} {{ return %x : {spelling} }}"
    return Module.parse(text).jit(**options).f


@pytest.mark.parametrize(
    "pipeline",
    [
        "mem-optimize",
        "convert-llvm-to-mem",
        "convert-llvm-to-mem,mem-merge-returns,mem-structurize",
    ],
)
@pytest.mark.parametrize("level", [0, 3])
def test_every_form(pipeline: str, level: int) -> None:
    source = "int g; int f(int n) { for (int i = 0; i < n; ++i) g += i; return g; }"
    f = Module.from_c(source).run(pipeline).jit(opt_level=level).f
    assert [f(5), f(3)] == [10, 13]


@pytest.mark.parametrize("name", ["i8", "u8", "u32", "i64", "u64"])
def test_ranges(c: ExecutionEngine, name: str) -> None:
    limits = np.iinfo(f"{name[0]}{int(name[1:]) // 8}")
    function = c[f"same_{name}"]
    assert [function(limits.min), function(limits.max)] == [limits.min, limits.max]
    for value in (limits.min - 1, limits.max + 1, 10**5000):
        with pytest.raises(OverflowError, match=f"argument 1: .* out of range for {name}"):
            function(value)


def test_numbers(c: ExecutionEngine) -> None:
    assert c.inc(41) == c.inc(np.int8(41)) == 42
    assert c.negate(False) is True and c.negate(np.True_) is False
    assert c.half(3) == 1.5 and c.twice(1.25) == 2.5 and math.isnan(c.half(math.nan))
    for wrong in (1.0, "1", None, [1], np.zeros(2, int)):
        with pytest.raises(TypeError, match="expected i32"):
            c.inc(wrong)
    with pytest.raises(TypeError, match=r"inc\(i32\) -> i32 takes 1 argument, not 2"):
        c.inc(1, 2)
    with pytest.raises(OverflowError):
        c.half(1e300)
    with pytest.raises(OverflowError):
        c.negate(2)


def test_pointers(c: ExecutionEngine) -> None:
    frozen = np.arange(4.0)
    frozen.flags.writeable = False
    assert c.sum(frozen, 4) == c.sum([1, 2.0, 3], 3) == c.sum((6,), 1) == 6
    rows = np.zeros((3, 2), np.int32)
    assert c.fill(rows, 3) is None and rows.tolist() == [[0, 0], [0, 1], [0, 2]]
    assert c.length("größe") == 7 and c.length(b"ab") == c.length(bytearray(b"ab\0")) == 2
    assert c.load(c.cell()) == ctypes.c_int.from_address(c.cell().address).value == 7
    assert c.cell() == c.cell() and c.nothing() is None
    for wrong in (np.arange(4), np.zeros(4, np.float32), np.zeros(4, object), "text", 4096):
        with pytest.raises(TypeError):
            c.sum(wrong, 4)
    with pytest.raises(TypeError, match="pass a NumPy array"):
        c.fill([0, 0], 1)
    with pytest.raises(ValueError, match="contiguous"):
        c.sum(np.arange(8.0)[::2], 4)
    rows.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        c.fill(rows, 3)


def test_without_debug_info_an_integer_has_either_sign() -> None:
    f = Module.from_c("unsigned f(unsigned v) { return v; }", flags=["-g0"]).jit().f
    assert f(2**32 - 1) == f(-1) == -1


def test_lookup(c: ExecutionEngine) -> None:
    assert "inc" in c and "inc" in dir(c) and "hidden" not in c
    assert repr(c.sum) == "<CompiledFunction sum(const f64 *, i64) -> f64>"
    reasons = {"absent": "no function", "hidden": "private", "variadic": "var", "first": "struct"}
    for name, reason in reasons.items():
        with pytest.raises(AttributeError, match=reason):
            getattr(c, name)


def test_faults_of_c(c: ExecutionEngine) -> None:
    for _ in range(2):
        with pytest.raises(ExecutionError, match="invalid memory access"):
            c.load(None)
        with pytest.raises(ZeroDivisionError):
            c.divide(1, 0)
        for function in (c.endless, c.through, c.huge):
            with pytest.raises(RecursionError):
                function(1)
        for how, message in enumerate(["abort", r"exit\(3\)", "trapped", "how < 3"]):
            with pytest.raises(ExecutionError, match=message):
                c.quit(how)
    assert c.inc(1) == 2


def test_other_crashes_still_end_the_process() -> None:
    script = (
        "import ctypes, memopt; memopt.Module.parse('func.func @f() { return }').jit().f();"
        "ctypes.string_at(8)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert done.returncode == -signal.SIGSEGV or b"Sanitizer" in done.stderr


def test_threads(c: ExecutionEngine) -> None:
    """Neither call of `meet` returns before the other has started, so it needs the GIL free."""
    flag, seen = np.zeros(1, np.int32), []

    def work() -> None:
        c.meet(flag)
        with pytest.raises(RecursionError):
            c.endless(0)
        seen.append([c.count(), c.count()])

    threads = [threading.Thread(target=work) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert seen == [[1, 2], [1, 2]]


def test_an_interrupt(c: ExecutionEngine) -> None:
    flag, main = np.zeros(1, np.int32), threading.get_ident()

    def interrupt() -> None:
        while not flag[0]:
            time.sleep(0.01)
        signal.pthread_kill(main, signal.SIGINT)

    # A test that is started in the background ignores the signal.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    for _ in range(2):
        flag[0] = 0
        thread = threading.Thread(target=interrupt)
        thread.start()
        with pytest.raises(KeyboardInterrupt):
            c.meet(flag)
        thread.join()
    signal.signal(signal.SIGINT, earlier)


def test_errors_of_compiling(tmp_path: Path) -> None:
    module = Module.from_c("int outside(int);\nint f(int v) { return outside(v); }")
    with pytest.raises(memopt.MLIRError, match="undefined symbol 'outside'") as caught:
        module.jit()
    assert caught.value.location and caught.value.location.start_line == 2
    library = tmp_path / "outside.so"
    with pytest.raises(memopt.MLIRError, match="outside.so"):
        module.jit(shared_libs=[library])
    command = ["clang", "-shared", "-x", "c", "-", "-o", str(library)]
    subprocess.run(command, input=b"int outside(int v) { return -v; }", check=True)
    assert module.jit(shared_libs=[library]).f(2) == -2

    with pytest.raises(memopt.MLIRError, match="nonsense"):
        Module.from_c('void f(void) { __asm__("nonsense"); }').jit()
    with pytest.raises(memopt.MLIRError, match="not for this machine"):
        Module.from_c("void f(void) {}", flags=["--target=riscv64-linux-gnu"]).jit()
    with pytest.raises(ValueError, match="opt_level"):
        module.jit(opt_level=4)


def test_cpp() -> None:
    engine = Module.from_cpp("""
        #include <stdexcept>
        static int *log;
        static void note(int digit) { if (log) *log = *log * 10 + digit; }
        struct Noted { int digit; ~Noted() { note(digit); } };
        static int seed() { return __builtin_strlen(std::runtime_error("four").what()); }
        static Noted global{seed()};
        __attribute__((destructor)) static void last() { note(5); }
        void watch(int *place) { log = place; }
        int fail(int how) {
          Noted local{1};
          try {
            if (how == 0) throw 1.5;
          } catch (double) { return 9; }
          if (how == 1) throw std::out_of_range("too far");
          throw how;
        }
        int sealed() noexcept { return fail(2); }
        namespace ns { int f(int) { return 1; } int f(double) { return 2; } }
    """).jit()
    log = np.zeros(1, np.int32)
    with pytest.raises(ExecutionError, match="terminate"):
        engine.sealed()
    engine.watch(log)
    assert engine.fail(0) == 9
    with pytest.raises(ExecutionError, match="threw std::out_of_range: too far"):
        engine.fail(1)
    with pytest.raises(ExecutionError, match="threw int"):
        engine.fail(2)
    with pytest.raises(KeyError, match="overloaded"):
        engine["ns::f"]
    function = engine["ns::f(double)"]
    del engine
    gc.collect()
    assert function(0) == 2 and log[0] == 111
    del function
    assert log[0] == 11145


def test_a_constructor_that_throws() -> None:
    with pytest.raises(ExecutionError, match="a constructor stopped"):
        Module.from_cpp("int f() { throw 1; } int x = f();").jit()


def get_implementations() -> list[list[str]]:
    table = Path(__file__).parents[2] / "include/memopt/Dialect/Coll/IR/Implementations.def"
    rows = [row for row in table.read_text().splitlines() if row.startswith("COLL_IMPL")]
    return [row.split("(")[1].split(", ") for row in rows]


@pytest.mark.parametrize("row", get_implementations(), ids=lambda row: row[0])
def test_every_implementation(row: list[str]) -> None:
    name, shapes = row[0], row[2]
    cases: dict[str, object] = {f"!coll.assoc<i32, none, {name}>": set(range(0, 300, 7))}
    if shapes == "Seq":
        cases = {f"!coll.seq<!coll.seq<i16, {name}>, {name}>": [[1, -2], [], list(range(99))]}
    if shapes == "SetOrMap":
        cases[f"!coll.assoc<i64, !coll.seq<f32>, {name}>"] = {k: [0.5] * k for k in range(40)}
    spelling = f"!coll.tuple<{', '.join(cases)}>"
    assert identity(spelling)(tuple(cases.values())) == tuple(cases.values())


def test_nested_values() -> None:
    key = "!coll.tuple<i1, index, i128>"
    value = "!coll.tuple<!coll.array<2 x !coll.seq<i3>>, !coll.array<500 x f16>, !coll.tuple<>>"
    f = identity(f"!coll.assoc<{key}, {value}>")
    entry = ([[-4, 3], []], [n / 2 for n in range(500)], ())
    given = {(True, -1, -(2**127)): entry, (False, 5, 2**100): entry}
    assert f(given) == given and f({}) == {}
    with pytest.raises(OverflowError, match=r"argument 1\[\(True, 0, 0\)\]\[0\]\[1\]\[0\]: 8 is"):
        f({(True, 0, 0): ([[], [8]], *entry[1:])})
    with pytest.raises(ValueError, match="in a key: expected 3 elements, not 1"):
        f({(True,): entry})
    with pytest.raises(TypeError, match="not list"):
        f([])


def test_arrays() -> None:
    f = identity("!coll.seq<i32>", arrays=True)
    numbers = np.arange(-5, 5)
    for given in (numbers, numbers.astype("i4"), numbers.astype(">i4"), numbers[::-2], range(3)):
        result = f(given)
        assert result.dtype == np.int32 and result.tolist() == list(given)
    with pytest.raises(OverflowError, match=r"argument 1\[1\]"):
        f(np.array([0, 2**40]))
    for wrong in (np.zeros(2), np.zeros((2, 2), int), np.int32(1), "ab", {1}, {1: 2}, iter([1])):
        with pytest.raises(TypeError):
            f(wrong)
    pairs = identity("!coll.seq<!coll.tuple<i8, f64>>")
    assert pairs(np.arange(4).reshape(2, 2).T) == [(0, 2.0), (1, 3.0)]
    with pytest.raises(ValueError, match="expected 2 elements, not 3"):
        pairs(np.zeros((1, 3), int))


def test_nothing_is_dropped_from_an_array() -> None:
    f, masked = identity("!coll.seq<f64>"), np.ma.array([1.0, 2.0], mask=[0, 1])
    for function in (f, identity("!llvm.ptr")):
        with pytest.raises(TypeError, match="mask"):
            function(masked)
    with pytest.raises(TypeError, match="complex64"):
        f(np.array([1j], np.complex64))


def test_an_argument_that_is_larger_than_the_memory() -> None:
    f = identity("!coll.seq<i64>")
    for huge in (range(2**55), range(2**62), np.broadcast_to(np.int8(0), 2**55)):
        with pytest.raises(MemoryError):
            f(huge)


def test_faults_of_coll() -> None:
    engine = Module.parse("""
        func.func @at(%s: !coll.seq<i8>, %i: index) -> (i8, index) {
          %x = coll.read %s[%i] : !coll.seq<i8>
          return %x, %i : i8, index
        }
        func.func @zeros(%n: index) -> !coll.seq<i64> {
          %s = coll.new(%n) : !coll.seq<i64>
          return %s : !coll.seq<i64>
        }
        func.func @object(%r: !coll.ref<i8>) { return }
    """).jit()
    assert engine.at(b"ab", 1) == (98, 1)
    with pytest.raises(IndexError) as caught:
        engine.at([1], 1)
    assert isinstance(caught.value, ExecutionError)
    assert caught.value.location and caught.value.location.start_line == 3
    with pytest.raises(MemoryError):
        engine.zeros(2**62)
    with pytest.raises(AttributeError, match="coll.ref"):
        engine.object(None)


def test_objects_that_outlive_a_call() -> None:
    engine = Module.parse("""
        !list = !coll.ref<!coll.seq<i8>>
        llvm.mlir.global internal @kept() : !llvm.ptr
        func.func @keep(%s: !coll.seq<i8>) {
          %r = coll.ref.new %s : !list
          %p = builtin.unrealized_conversion_cast %r : !list to !llvm.ptr
          %kept = llvm.mlir.addressof @kept : !llvm.ptr
          llvm.store %p, %kept : !llvm.ptr, !llvm.ptr
          return
        }
        func.func @look() -> !coll.seq<i8> {
          %kept = llvm.mlir.addressof @kept : !llvm.ptr
          %p = llvm.load %kept : !llvm.ptr -> !llvm.ptr
          %r = builtin.unrealized_conversion_cast %p : !llvm.ptr to !list
          %s = coll.ref.read %r : !list
          return %s : !coll.seq<i8>
        }
    """).jit()
    engine.keep(range(50))
    assert engine.look() == engine.look() == bytes(range(50))
