// Upstream's OpenMP lowering runs an update, and a fold that merges maps in order.

// RUN: mem-opt %s --coll-optimize --coll-parallelize --coll-lower --convert-scf-to-openmp \
// RUN:   --convert-to-llvm --reconcile-unrealized-casts -o %t.mlir
// RUN: grep -c omp.parallel %t.mlir | FileCheck %s --check-prefix=LOOPS --match-full-lines
// RUN: mlir-translate --mlir-to-llvmir %t.mlir -o %t.ll
// RUN: clang++ -O1 -w -fopenmp %t.ll %S/Inputs/host.cpp -o %t
// RUN: env OMP_NUM_THREADS=1 %t | FileCheck %s --match-full-lines
// RUN: env OMP_NUM_THREADS=5 %t | FileCheck %s --match-full-lines

// LOOPS: 2

!seq = !coll.seq<i64>
!last = !coll.assoc<i64, i64>

func.func private @print(i64)

func.func private @merge(%a: !last, %m: i64, %b: !last, %n: i64) -> (!last, i64) {
  %both = coll.insert_range %a, %b : !last
  %sum = arith.addi %m, %n : i64
  return %both, %sum : !last, i64
}

func.func @main() -> i32 {
  %count = arith.constant 10001 : index
  %zero = arith.constant 0 : i64
  %seven = arith.constant 7 : i64
  %zeros = coll.new(%count) : !seq
  %numbers = coll.update %i, %x in %zeros : !seq {
    %wide = arith.index_cast %i : index to i64
    coll.yield %wide : i64
  }
  %empty = coll.new : !last
  %found:2 = coll.fold %i, %x in %numbers iter_args(%m = %empty, %sum = %zero) -> (!last, i64)
      combine @merge : !seq {
    %key = arith.remui %x, %seven : i64
    %next = coll.insert %m[%key], %x : !last
    %position = arith.index_cast %i : index to i64
    %added = arith.addi %sum, %position : i64
    coll.yield %next, %added : !last, i64
  }
  // CHECK: 9996
  %value = coll.read %found#0[%zero] : !last
  func.call @print(%value) : (i64) -> ()
  // CHECK-NEXT: 50005000
  func.call @print(%found#1) : (i64) -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}
