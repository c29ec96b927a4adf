// An exception passes through a module that has no landing pad, and nothing leaks.
// RUN: %run-coll %s %S/Inputs/catcher.cpp | FileCheck %s
// RUN: not %run-coll %s %S/Inputs/catcher.cpp --coll-lower=cleanups=false 2>&1 | FileCheck %s --check-prefix=LEAK

// CHECK: caught
// LEAK:  detected memory leaks

func.func private @throwIfZero(i64)
func.func private @print(i64)

// A call that cannot become an invoke is still lowered.
func.func private @fill(%buffer: memref<?xi64>) {
  return
}

func.func @work() {
  %zero = arith.constant 0 : i64
  %first = arith.constant 0 : index
  %count = arith.constant 100 : index
  %rows = coll.new(%count, %count) : !coll.seq<!coll.seq<i64>>
  %buffer = memref.alloca(%count) : memref<?xi64>
  call @fill(%buffer) : (memref<?xi64>) -> ()
  call @throwIfZero(%zero) : (i64) -> ()
  %x = coll.read %rows[%first, %first] : !coll.seq<!coll.seq<i64>>
  call @print(%x) : (i64) -> ()
  return
}
