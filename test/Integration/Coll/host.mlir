// A host replaces the allocator and the fault handler, and survives a fault.

// RUN: %run-coll %s '--coll-lower=allocator=arena fault-handler=onFault' %S/Inputs/arena.cpp \
// RUN:   | FileCheck %s
// RUN: llvm-nm -u %t.bc | FileCheck %s --check-prefix=NEEDS --implicit-check-not=' U '

// NEEDS:      U arenacalloc
// NEEDS-NEXT: U arenafree
// NEEDS-NEXT: U arenamalloc
// NEEDS-NEXT: U arenarealloc
// NEEDS-NEXT: U onFault

!rows = !coll.assoc<i64, !coll.seq<i64>>

// CHECK: returned 1, with 0 blocks left
func.func @work(%key: i64) -> index {
  %zero = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %0 = coll.new : !rows
  %row = coll.new(%c0) : !coll.seq<i64>
  %1 = coll.insert %0[%zero], %row : !rows
  // CHECK-NEXT: host.mlir:[[@LINE+1]]:8: key is absent, with 1 blocks left
  %2 = coll.insert %1[%key, end] : !rows
  %size = coll.size %2[%key] : !rows
  return %size : index
}
