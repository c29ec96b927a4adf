// RUN: mem-opt %s --coll-assign-ownership | FileCheck %s --implicit-check-not=coll.free

!seq = !coll.seq<i32>
!rows = !coll.seq<!seq>

// CHECK-LABEL: func @after_last_borrower(
// CHECK:         coll.size
// CHECK-NEXT:    coll.free %arg0
func.func @after_last_borrower(%m: !rows, %i: index) -> index {
  %row = coll.get %m[%i] : !rows
  coll.delete %m : !rows
  %n = coll.size %row : !seq
  return %n : index
}

// CHECK-LABEL: func @on_the_edge(
// CHECK:         ^bb1:
// CHECK-NEXT:    coll.free %arg1
// CHECK:         ^bb2:
// CHECK-NEXT:    coll.free %arg0
func.func @on_the_edge(%a: !seq, %b: !seq, %c: i1) -> !seq {
  cf.cond_br %c, ^first, ^second
^first:
  return %a : !seq
^second:
  return %b : !seq
}

// CHECK-LABEL: llvm.func @in_llvm_blocks(
// CHECK:         llvm.switch
// CHECK:         ^bb1:
// CHECK-NEXT:    coll.free
llvm.func @in_llvm_blocks(%x: i32) {
  %0 = coll.new : !seq
  %1 = coll.insert %0[end], %x : !seq
  llvm.switch %x : i32, ^exit [1: ^more(%1 : !seq)]
^exit:
  llvm.return
^more(%s: !seq):
  // CHECK:       coll.insert
  // CHECK-NEXT:  coll.free
  %2 = coll.insert %s[end], %x : !seq
  llvm.return
}
