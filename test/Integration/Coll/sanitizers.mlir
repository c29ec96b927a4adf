// The sanitizers see into the generated code. This module claims to have its
// frees in place, and gets them wrong.

// RUN: not %run-coll %s 2>&1 | FileCheck %s --check-prefix=LEAK
// RUN: env CASE=1 not %t.exe 2>&1 | FileCheck %s --check-prefix=FREED

// LEAK:  ERROR: LeakSanitizer: detected memory leaks
// FREED: ERROR: AddressSanitizer: heap-use-after-free

module attributes {coll.ownership} {
  func.func private @getCase() -> i64
  func.func private @print(i64)

  func.func private @work() {
    %case = call @getCase() : () -> i64
    %first = arith.constant 0 : index
    %count = arith.constant 100 : index
    %frees = arith.trunci %case : i64 to i1
    scf.for %i = %first to %count step %count {
      %0 = coll.new(%count, %count) : !coll.seq<!coll.seq<i64>>
      scf.if %frees {
        coll.free %0 : !coll.seq<!coll.seq<i64>>
      }
      %x = coll.read %0[%i, %i] : !coll.seq<!coll.seq<i64>>
      func.call @print(%x) : (i64) -> ()
    }
    return
  }

  func.func @main() -> i32 {
    call @work() : () -> ()
    %ok = arith.constant 0 : i32
    return %ok : i32
  }
}
