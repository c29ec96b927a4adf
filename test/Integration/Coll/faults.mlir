// RUN: %run-coll %s | FileCheck %s --check-prefix=OK
// DEFINE: %{fault} = not --crash %t.exe 2>&1 | FileCheck %s --check-prefix
// RUN: env CASE=1 %{fault}=READ
// RUN: env CASE=2 %{fault}=WRITE
// RUN: env CASE=3 %{fault}=PATH
// RUN: env CASE=4 %{fault}=INSERT
// RUN: env CASE=5 %{fault}=REMOVE
// RUN: env CASE=6 %{fault}=RANGE
// RUN: env CASE=7 %{fault}=ARRAY
// RUN: env CASE=8 %{fault}=CURSOR
// RUN: env CASE=9 %{fault}=NULL
// RUN: env CASE=10 %{fault}=MOVED
// RUN: env CASE=11 %{fault}=OVERFLOW
// RUN: env CASE=12 %{fault}=DENSE
// RUN: env CASE=13 ASAN_OPTIONS=allocator_may_return_null=1 %{fault}=MEMORY
// RUN: env CASE=4294967297 %t.exe | FileCheck %s --check-prefix=OK

// Without checks, sizes and allocations still fault.
// RUN: %run-coll %s '--coll-lower=checks=false remarks=false'
// RUN: env CASE=11 %{fault}=OVERFLOW
// RUN: env CASE=13 ASAN_OPTIONS=allocator_may_return_null=1 %{fault}=MEMORY

!seq = !coll.seq<i64>
!rows = !coll.assoc<i64, !seq>

func.func private @getCase() -> i64
func.func private @print(i64)

func.func @main() -> i32 {
  %case = call @getCase() : () -> i64
  %which = arith.index_cast %case : i64 to index
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %s = coll.new(%c2) : !seq
  %m = coll.new : !rows
  scf.index_switch %which
  case 1 {
    // READ: faults.mlir:[[@LINE+1]]:10: error: position is out of range
    %0 = coll.read %s[%c2] : !seq
    scf.yield
  }
  case 2 {
    // WRITE: faults.mlir:[[@LINE+1]]:10: error: key is absent
    %0 = coll.write %m[%case], %s : !rows
    scf.yield
  }
  case 3 {
    // The fault is that of the op which needs the key, not of the first lookup.
    %0 = coll.has %m[%case] : !rows
    // PATH: faults.mlir:[[@LINE+1]]:10: error: key is absent
    %1 = coll.insert %m[%case, end] : !rows
    scf.yield
  }
  case 4 {
    // INSERT: faults.mlir:[[@LINE+1]]:10: error: position is out of range
    %0 = coll.insert %s[%c3] : !seq
    scf.yield
  }
  case 5 {
    // REMOVE: faults.mlir:[[@LINE+1]]:10: error: position is out of range
    %0 = coll.remove %s[%c2] : !seq
    scf.yield
  }
  case 6 {
    // RANGE: faults.mlir:[[@LINE+1]]:10: error: position is out of range
    %0 = coll.copy %s from %c2 to %c0 : !seq
    scf.yield
  }
  case 7 {
    %0 = coll.new : !coll.array<3 x i8>
    // ARRAY: faults.mlir:[[@LINE+1]]:10: error: position is out of range
    %1 = coll.read %0[%c3] : !coll.array<3 x i8>
    scf.yield
  }
  case 8 {
    %0 = coll.insert %m[%case] : !rows
    %cursor = coll.cursor.first %0 : !rows
    %1 = coll.remove %0[at %cursor] : !rows
    // CURSOR: faults.mlir:[[@LINE+1]]:10: error: cursor names no element
    %2 = coll.size %1[at %cursor] : !rows
    scf.yield
  }
  case 9 {
    %0 = coll.ref.null : !coll.ref<!seq>
    coll.ref.free %0 : !coll.ref<!seq>
    // NULL: faults.mlir:[[@LINE+1]]:10: error: ref is null
    %1 = coll.ref.read %0 : !coll.ref<!seq>
    scf.yield
  }
  case 10 {
    // The read moves above the insert, and its fault stays behind the output.
    %0 = coll.insert %s[end] : !seq
    // MOVED: 10
    func.call @print(%case) : (i64) -> ()
    // MOVED-NEXT: faults.mlir:[[@LINE+1]]:10: error: position is out of range
    %1 = coll.read %s[%c2] : !seq
    scf.yield
  }
  case 11 {
    %huge = arith.constant 0x2000000000000001 : index
    // OVERFLOW: faults.mlir:[[@LINE+1]]:10: error: size overflows
    %0 = coll.new(%huge) : !seq
    scf.yield
  }
  case 12 {
    %huge = arith.constant -1 : i64
    %0 = coll.new : !coll.assoc<i64, none, bitset>
    %1 = coll.remove %0[%huge] : !coll.assoc<i64, none, bitset>
    // DENSE: faults.mlir:[[@LINE+1]]:10: error: size overflows
    %2 = coll.insert %1[%huge] : !coll.assoc<i64, none, bitset>
    scf.yield
  }
  case 13 {
    %huge = arith.constant 0x100000000000000 : index
    // MEMORY: faults.mlir:[[@LINE+1]]:10: error: out of memory
    %0 = coll.new(%huge) : !seq
    scf.yield
  }
  default {
    // None of these is a fault.
    %huge = arith.constant -1 : index
    %0 = coll.new(%c0, %huge) : !coll.seq<!seq>
    %1 = coll.remove %m[%case] : !rows
    %2 = coll.insert %s[%c2], %case : !seq
    %3 = coll.remove_range %2 from %c3 : !seq
    %never = coll.has %3[%huge] : !seq
    scf.if %never {
      %4 = coll.read %s[%huge] : !seq
    }
    %size = coll.size %3 : !seq
    %number = arith.index_cast %size : index to i64
    // OK: 3
    func.call @print(%number) : (i64) -> ()
  }
  %ok = arith.constant 0 : i32
  return %ok : i32
}
