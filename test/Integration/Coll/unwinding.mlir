// RUN: %run-coll %s | FileCheck %s --match-full-lines
// RUN: %run-coll %s --inline --sccp --canonicalize --cse --coll-lower=remarks=false -O2 \
// RUN:   | FileCheck %s --match-full-lines

!seq = !coll.seq<i64>
!table = !coll.array<32 x i64>
!exception = !llvm.struct<(ptr, i32)>

func.func private @print(i64)
llvm.func @throwIfZero(i64)
llvm.func @__cxa_begin_catch(!llvm.ptr) -> !llvm.ptr
llvm.func @__cxa_end_catch()

func.func private @show(%s: !seq) {
  %size = coll.size %s : !seq
  %number = arith.index_cast %size : index to i64
  call @print(%number) : (i64) -> ()
  return
}

func.func private @catch(%e: !exception) {
  %object = llvm.extractvalue %e[0] : !exception
  %0 = llvm.call @__cxa_begin_catch(%object) : (!llvm.ptr) -> !llvm.ptr
  llvm.call @__cxa_end_catch() : () -> ()
  return
}

// Appends three elements. May throw with the first, by a plain call, and with the
// second, by a resume.
func.func @fill(%s0: !seq, %early: i64, %late: i64) -> (!seq, i64) {
  %s1 = coll.insert %s0[end] : !seq
  llvm.call @throwIfZero(%early) : (i64) -> ()
  %s2 = coll.insert %s1[end] : !seq
  %scratch = coll.copy %s2 : !seq
  llvm.invoke @throwIfZero(%late) to ^done unwind ^failed : (i64) -> ()
^done:
  %s3 = coll.insert %scratch[end] : !seq
  return %s3, %late : !seq, i64
^failed:
  %e = llvm.landingpad cleanup : !exception
  %last = arith.constant 31 : index
  %seven = arith.constant 7 : i64
  %t0 = coll.new : !table
  %t1 = coll.write %t0[%last], %seven : !table
  coll.resume %e : !exception with %s2, %t1 : !seq, !table
}

func.func private @attempt(%early: i64, %late: i64) {
  %null = llvm.mlir.zero : !llvm.ptr
  %last = arith.constant 31 : index
  %none = coll.new : !seq
  %kept = coll.new(%last) : !seq
  coll.invoke @fill(%none, %early, %late) to ^done unwind ^failed(%kept : !seq)
      : (!seq, i64, i64) -> (!seq, i64) unwinding [!seq, !table]
^done(%full: !seq, %n: i64):
  call @show(%full) : (!seq) -> ()
  return
^failed(%partial: !seq, %table: !table, %forwarded: !seq):
  %e = llvm.landingpad (catch %null : !llvm.ptr) : !exception
  call @catch(%e) : (!exception) -> ()
  call @show(%partial) : (!seq) -> ()
  call @show(%forwarded) : (!seq) -> ()
  %x = coll.read %table[%last] : !table
  call @print(%x) : (i64) -> ()
  return
}

// The exception passes through an indirect call, and frees what the frames own.
func.func private @pass(%zero: i64, %one: i64) {
  %0 = coll.new : !seq
  %mine = coll.insert %0[end] : !seq
  %fill = constant @fill : (!seq, i64, i64) -> (!seq, i64)
  %r:2 = call_indirect %fill(%mine, %one, %zero) : (!seq, i64, i64) -> (!seq, i64)
  call @show(%mine) : (!seq) -> ()
  return
}

func.func @main() -> i32 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %null = llvm.mlir.zero : !llvm.ptr
  %ok = arith.constant 0 : i32
  // CHECK: 3
  call @attempt(%one, %one) : (i64, i64) -> ()
  // CHECK-NEXT: 2
  // CHECK-NEXT: 31
  // CHECK-NEXT: 7
  call @attempt(%one, %zero) : (i64, i64) -> ()
  // CHECK-NEXT: 0
  // CHECK-NEXT: 31
  // CHECK-NEXT: 0
  call @attempt(%zero, %one) : (i64, i64) -> ()
  // Two invokes share a landing pad.
  coll.invoke @throwIfZero(%one) to ^next unwind ^failed(%zero : i64) : (i64) -> ()
^next:
  coll.invoke @pass(%zero, %one) to ^done unwind ^failed(%one : i64) : (i64, i64) -> ()
^failed(%which: i64):
  %e = llvm.landingpad (catch %null : !llvm.ptr) : !exception
  call @catch(%e) : (!exception) -> ()
  // CHECK-NEXT: 1
  call @print(%which) : (i64) -> ()
  cf.br ^done
^done:
  return %ok : i32
}
