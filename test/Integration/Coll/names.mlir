// A program's own names do not disturb the runtime's, and collections pass
// through `llvm.func`, `affine` and poison.

// RUN: %run-coll %s | FileCheck %s --match-full-lines

!seq = !coll.seq<i64>

llvm.func @print(i64)
llvm.func @realloc(i64, i64) -> i64

func.func private @free(%s: !seq) -> !seq {
  %1 = coll.clear %s : !seq
  return %1 : !seq
}

llvm.func internal @memmove(%x: i64) {
  %0 = coll.new : !seq
  %1 = affine.for %i = 0 to 9 iter_args(%s = %0) -> !seq {
    %front = arith.constant 0 : index
    %longer = coll.insert %s[%front], %x : !seq
    affine.yield %longer : !seq
  }
  %poison = ub.poison : !seq
  llvm.switch %x : i64, ^show(%poison : !seq) [5: ^show(%1 : !seq)]
^show(%s: !seq):
  %last = coll.cursor.last %s : !seq
  // CHECK: 8
  llvm.call @print(%last) : (i64) -> ()
  %cleared = func.call @free(%s) : (!seq) -> !seq
  %none = coll.cursor.last %cleared : !seq
  // CHECK-NEXT: -1
  llvm.call @print(%none) : (i64) -> ()
  llvm.return
}

func.func @main() -> i32 {
  %five = arith.constant 5 : i64
  llvm.call @memmove(%five) : (i64) -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}
