// A value that is poison, and that the program does not use, must not come to decide a branch.
// RUN: mem-opt %s --coll-assign-ownership | FileCheck %s
// RUN: mem-opt %s --coll-lower --emit-llvm -o %t.ll
// RUN: clang -w -O2 %t.ll -o %t && %t

!set = !coll.assoc<i32, none>
!seq = !coll.seq<i32>

// The test of the old value moves above the update, to where its key may have overflowed.
// CHECK-LABEL: func private @has_successor(
// CHECK:         %[[KEY:.+]] = llvm.freeze
// CHECK:         coll.has %{{.+}}[%[[KEY]]]
// CHECK:         coll.insert
func.func private @has_successor(%old: !set, %x: i32) -> (!set, i1) {
  %false = arith.constant false
  %one = arith.constant 1 : i32
  %most = arith.constant 2147483647 : i32
  %new = coll.insert %old[%x] : !set
  %fits = arith.cmpi ne, %x, %most : i32
  cf.cond_br %fits, ^test, ^done(%false : i1)
^test:
  %successor = arith.addi %x, %one overflow<nsw> : i32
  %has = coll.has %old[%successor] : !set
  cf.br ^done(%has : i1)
^done(%found: i1):
  return %new, %found : !set, i1
}

// The select becomes a branch, which runs even where its result is not used.
// CHECK-LABEL: func private @size_of_either(
// CHECK:         %[[CHOICE:.+]] = llvm.freeze
// CHECK:         cond_br %[[CHOICE]]
func.func private @size_of_either(%a: !seq, %b: !seq, %x: i32) -> index {
  %none = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %most = arith.constant 2147483647 : i32
  %successor = arith.addi %x, %one overflow<nsw> : i32
  %odd = arith.trunci %successor : i32 to i1
  %either = arith.select %odd, %a, %b : !seq
  %fits = arith.cmpi ne, %x, %most : i32
  cf.cond_br %fits, ^measure, ^done(%none : index)
^measure:
  %size = coll.size %either : !seq
  cf.br ^done(%size : index)
^done(%result: index):
  return %result : index
}

func.func @main() -> i32 {
  %most = arith.constant 2147483647 : i32
  %empty = coll.new : !set
  %some = coll.insert %empty[%most] : !set
  %set, %found = call @has_successor(%some, %most) : (!set, i32) -> (!set, i1)
  %short = coll.new : !seq
  %long = coll.insert %short[end], %most : !seq
  %size = call @size_of_either(%short, %long, %most) : (!seq, !seq, i32) -> index
  %first = arith.extui %found : i1 to i32
  %second = arith.index_cast %size : index to i32
  %status = arith.ori %first, %second : i32
  return %status : i32
}
