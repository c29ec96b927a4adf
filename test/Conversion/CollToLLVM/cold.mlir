// RUN: mem-opt %s --coll-lower | FileCheck %s

// Upstream may merge the blocks of two cold ops.
// RUN: mem-opt %s --coll-lower --canonicalize=region-simplify=aggressive --emit-llvm | FileCheck %s --check-prefix=MERGED
// MERGED: define {{.*}} @main(

!seq = !coll.seq<i32>

// Outside loops, `main` inlines its first four appends. The later ones share a slot.
// CHECK-LABEL: func @main(
// CHECK-COUNT-4: llvm.call @coll.0.append({{.*}}) :
// CHECK:         llvm.call @coll.0.append(%[[SLOT:[0-9]+]], {{.*}}) {no_inline}
// CHECK-COUNT-2: llvm.call @coll.0.append(%[[SLOT]], {{.*}}) {no_inline}
// One in a loop is always inlined.
// CHECK-NOT:     no_inline
// CHECK:         llvm.call @coll.0.append({{.*}}) :
// CHECK:         llvm.return
func.func @main(%0: !seq, %x: i32, %n: index, %c: i1) -> !seq {
  %1 = coll.insert %0[end], %x : !seq
  %2 = coll.insert %1[end], %x : !seq
  %3 = coll.insert %2[end], %x : !seq
  %4 = coll.insert %3[end], %x : !seq
  %5 = coll.insert %4[end], %x : !seq
  cf.cond_br %c, ^left, ^right
^left:
  %l = coll.insert %5[end], %x : !seq
  cf.br ^both(%l : !seq)
^right:
  %r = coll.insert %5[end], %x : !seq
  cf.br ^both(%r : !seq)
^both(%6: !seq):
  %one = arith.constant 1 : index
  %all = scf.for %i = %one to %n step %one iter_args(%old = %6) -> !seq {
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
