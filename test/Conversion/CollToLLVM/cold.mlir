// RUN: mem-opt %s --coll-lower | FileCheck %s

!seq = !coll.seq<i32>

// Outside loops, `main` inlines its first four appends. The slot of a later one is live only
// round its call.
// CHECK-LABEL: func @main(
// CHECK-COUNT-4: llvm.call @coll.0.append({{.*}}) :
// CHECK:         llvm.intr.lifetime.start %[[SLOT:[0-9]+]]
// CHECK:         llvm.call @coll.0.append(%[[SLOT]], {{.*}}) {no_inline}
// CHECK:         llvm.intr.lifetime.end %[[SLOT]]
// One in a loop is always inlined.
// CHECK-NOT:     no_inline
// CHECK:         llvm.call @coll.0.append({{.*}}) :
// CHECK:         llvm.return
func.func @main(%0: !seq, %x: i32, %n: index) -> !seq {
  %1 = coll.insert %0[end], %x : !seq
  %2 = coll.insert %1[end], %x : !seq
  %3 = coll.insert %2[end], %x : !seq
  %4 = coll.insert %3[end], %x : !seq
  %5 = coll.insert %4[end], %x : !seq
  %one = arith.constant 1 : index
  %all = scf.for %i = %one to %n step %one iter_args(%old = %5) -> !seq {
    %new = coll.insert %old[end], %x : !seq
    scf.yield %new : !seq
  }
  return %all : !seq
}

// Another function may be called in a loop, so it inlines more.
// CHECK-LABEL: func @other(
// CHECK-NOT:     no_inline
// CHECK:         llvm.return
func.func @other(%0: !seq, %x: i32) -> !seq {
  %1 = coll.insert %0[end], %x : !seq
  %2 = coll.insert %1[end], %x : !seq
  %3 = coll.insert %2[end], %x : !seq
  %4 = coll.insert %3[end], %x : !seq
  %5 = coll.insert %4[end], %x : !seq
  return %5 : !seq
}
