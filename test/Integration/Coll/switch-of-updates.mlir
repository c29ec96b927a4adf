// Several cases update one value. A read moves above the first, so what was known of the value's
// uses no longer holds for the others.
// RUN: mem-opt %s --coll-assign-ownership | FileCheck %s
// RUN: mem-opt %s --coll-lower --emit-llvm -o %t.ll
// RUN: clang -w %t.ll -o %t && %t

!seq = !coll.seq<i32>

// CHECK-LABEL: func private @update(
// CHECK-NOT:     coll.copy
// CHECK:         return
func.func private @update(%old: !seq, %way: i32) -> (!seq, i32) {
  %first = arith.constant 0 : index
  cf.switch %way : i32, [default: ^clear, 1: ^append, 2: ^write]
^clear:
  %cleared = coll.clear %old : !seq
  cf.br ^done(%cleared : !seq)
^append:
  %longer = coll.insert %old[end], %way : !seq
  cf.br ^done(%longer : !seq)
^write:
  %written = coll.write %old[%first], %way : !seq
  cf.br ^done(%written : !seq)
^done(%new: !seq):
  %before = coll.read %old[%first] : !seq
  return %new, %before : !seq, i32
}

// Each way yields the old element, which is 5.
func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32
  %status = scf.for %way = %zero to %three step %one iter_args(%wrong = %zero) -> i32 : i32 {
    %empty = coll.new : !seq
    %seq = coll.insert %empty[end], %five : !seq
    %new, %before = func.call @update(%seq, %way) : (!seq, i32) -> (!seq, i32)
    %error = arith.xori %before, %five : i32
    %any = arith.ori %wrong, %error : i32
    scf.yield %any : i32
  }
  return %status : i32
}
