# RUN: %pytest %s
"""Memrefs as NumPy arrays."""

import gc
import weakref

import numpy as np
import pytest

from memopt import ExecutionEngine, ExecutionError, MLIRError, Module

TEXT = """
!any = memref<?x?xf64, strided<[?, ?], offset: ?>>
!dense = memref<?x?xf64>
memref.global "private" constant @primes : memref<3xi32> = dense<[2, 3, 5]>

func.func @matmul(%a: !any, %b: !any, %c: !any) {
  linalg.matmul ins(%a, %b : !any, !any) outs(%c : !any)
  return
}
func.func @copy(%a: !any) -> (!dense, !dense) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %a, %c0 : !any
  %columns = memref.dim %a, %c1 : !any
  %b = memref.alloc(%rows, %columns) {alignment = 64} : !dense
  memref.copy %a, %b : !any to !dense
  return %b, %b : !dense, !dense
}
func.func @column(%a: memref<3x4xf32>) -> memref<3xf32, strided<[4], offset: 1>> {
  %v = memref.subview %a[0, 1] [3, 1] [1, 1]
      : memref<3x4xf32> to memref<3xf32, strided<[4], offset: 1>>
  return %v : memref<3xf32, strided<[4], offset: 1>>
}
func.func @second(%a: memref<2xi8, strided<[3], offset: 5>>) -> i8 {
  %c1 = arith.constant 1 : index
  %x = memref.load %a[%c1] : memref<2xi8, strided<[3], offset: 5>>
  return %x : i8
}
func.func @constant() -> memref<3xi32> {
  %g = memref.get_global @primes : memref<3xi32>
  return %g : memref<3xi32>
}
func.func @unranked(%a: memref<*xi16>) -> (index, memref<*xi16>) {
  %rank = memref.rank %a : memref<*xi16>
  return %rank, %a : index, memref<*xi16>
}
func.func private @set(%flag: memref<i1>) {
  %true = arith.constant true
  memref.store %true, %flag[] : memref<i1>
  return
}
func.func @set_and_free(%flag: memref<i1>) {
  call @set(%flag) : (memref<i1>) -> ()
  memref.dealloc %flag : memref<i1>
  return
}
func.func @erf(%a: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %v = vector.transfer_read %a[%c0], %pad : memref<4xf32>, vector<4xf32>
  %sum = vector.reduction <add>, %v : vector<4xf32> into f32
  %y = math.erf %sum : f32
  return %y : f32
}
func.func @mixed(%a: memref<?xindex>, %s: !coll.seq<i64>) -> !coll.seq<i64> {
  %c0 = arith.constant 0 : index
  %i = memref.load %a[%c0] : memref<?xindex>
  %x = coll.read %s[%i] : !coll.seq<i64>
  %t = coll.insert %s[end], %x : !coll.seq<i64>
  return %t : !coll.seq<i64>
}
func.func @allocate(%n: index) -> memref<?xf16> {
  %a = memref.alloc(%n) : memref<?xf16>
  return %a : memref<?xf16>
}
func.func @odd(%a: memref<2xi7>) { return }
"""


@pytest.fixture(scope="module", params=["", "mem-optimize", "convert-to-mem"])
def engine(request: pytest.FixtureRequest) -> ExecutionEngine:
    return Module.parse(TEXT).run(request.param).jit()


def test_strided_arrays_in_place(engine: ExecutionEngine) -> None:
    whole = np.arange(120.0).reshape(10, 12)
    a, b = whole[::-3, 1::4], np.broadcast_to(whole[0, :5], (3, 5))
    out = np.zeros((10, 8))
    engine.matmul(a, b, out[::2, ::2].T)
    assert np.array_equal(out[::2, ::2].T, a @ b) and not out[1::2].any()
    assert engine.second(np.arange(6, dtype=np.uint8)[1::3]) == 4
    flag = np.array(False)
    engine.set_and_free(flag)
    assert flag
    assert engine.erf(np.full(4, 0.25, np.float32)) == pytest.approx(0.8427008)
    assert engine.mixed(np.array([1]), [7, 8]) == [7, 8, 8]


def test_new_arrays(engine: ExecutionEngine) -> None:
    source = np.arange(12.0).reshape(3, 4).T
    first, second = engine.copy(source)
    assert np.array_equal(first, source) and not np.shares_memory(first, source)
    first[0, 0] = -1
    del first
    gc.collect()
    engine.copy(source)
    assert second[0, 0] == -1 and second.ctypes.data % 64 == 0
    assert engine.copy(np.empty((0, 3)))[0].shape == (0, 3)
    assert engine.allocate(5).dtype == np.float16


def test_views_of_arguments(engine: ExecutionEngine) -> None:
    matrix = np.arange(12, dtype=np.float32).reshape(3, 4).copy()
    column, alive = engine.column(matrix), weakref.ref(matrix)
    column[0] = 99
    assert matrix[0, 1] == 99
    matrix.flags.writeable = False
    assert not engine.column(matrix).flags.writeable
    del matrix
    assert alive() is not None and list(column) == [99, 5, 9]
    del column
    assert alive() is None
    cube = np.zeros((2, 3, 4), np.int16)
    rank, same = engine.unranked(cube)
    assert rank == 3 and same.shape == cube.shape and np.shares_memory(same, cube)


def test_a_global_outlives_its_engine() -> None:
    primes = Module.parse(TEXT).jit().constant()
    gc.collect()
    assert list(primes) == [2, 3, 5] and not primes.flags.writeable


def test_misfits(engine: ExecutionEngine) -> None:
    good, square = np.zeros((3, 4), np.float32), np.zeros((2, 2))
    overlapping = np.lib.stride_tricks.as_strided(np.zeros(3), (2, 2), (8, 8))
    for error, message, call in [
        (TypeError, "array of f32, not of f64", lambda: engine.column(np.zeros((3, 4)))),
        (TypeError, r"const array\[f32, \(3, 4\)\], not list", lambda: engine.column([])),
        (TypeError, "such elements", lambda: engine.column(good.astype(">f4"))),
        (TypeError, "mask", lambda: engine.column(np.ma.array(good))),
        (ValueError, r"shape \(3, 4\), not \(12\)", lambda: engine.column(good.ravel())),
        (ValueError, "C-contiguous", lambda: engine.column(np.asfortranarray(good))),
        (ValueError, "stride of 3", lambda: engine.second(bytes(2))),
        (ValueError, "read-only", lambda: engine.set_and_free(np.broadcast_to(False, ()))),
        (ValueError, "3: elements .* overlap", lambda: engine.matmul(square, square, overlapping)),
        (ExecutionError, "linalg.matmul", lambda: engine.matmul(square, np.zeros((3, 2)), square)),
        (MemoryError, "out of memory", lambda: engine.allocate(2**60)),
        (AttributeError, "memref<2xi7>", lambda: engine.odd),
    ]:
        with pytest.raises(error, match=message):
            call()


@pytest.mark.parametrize("frees", ["", ", buffer-deallocation-pipeline"])
def test_tensors(frees: str) -> None:
    m = Module.parse("""func.func @f(%a: tensor<?xf32>) -> tensor<?xf32> {
        %b = linalg.exp ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
        %c = linalg.add ins(%a, %b : tensor<?xf32>, tensor<?xf32>)
            outs(%b : tensor<?xf32>) -> tensor<?xf32>
        return %c : tensor<?xf32>
      }""")
    with pytest.raises(MLIRError, match="2:14: error: 'linalg.exp' works on tensors; run one-shot"):
        m.jit()
    x = np.linspace(0, 1, 10, dtype=np.float32)[::2]
    engine = m.run("one-shot-bufferize{bufferize-function-boundaries}" + frees).jit()
    assert np.allclose(x + np.exp(x), engine.f(x))
