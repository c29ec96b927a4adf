// RUN: mem-opt %s --coll-simplify | FileCheck %s

// CHECK-LABEL: func @forwards(
// CHECK-SAME:    %[[X:[^:]+]]: i64
// CHECK-NEXT:    llvm.return %[[X]]
llvm.func @forwards(%x: i64) -> i64 {
  %empty = coll.new : !coll.assoc<i64, i64>
  %map = coll.insert %empty[%x], %x : !coll.assoc<i64, i64>
  %y = coll.read %map[%x] : !coll.assoc<i64, i64>
  llvm.return %y : i64
}

// CHECK-LABEL: func @not_without_collections(
// CHECK:         llvm.add
llvm.func @not_without_collections(%x: i64) {
  %unused = llvm.add %x, %x : i64
  llvm.return
}

// CHECK-LABEL: func @invariant_argument(
// CHECK-SAME:    %[[SEQ:[^:]+]]: !coll.seq<i64>
// CHECK-NOT:     ^{{.*}}!coll.seq
// CHECK:         return %[[SEQ]]
func.func @invariant_argument(%seq: !coll.seq<i64>, %again: i1) -> !coll.seq<i64> {
  cf.br ^outer(%seq : !coll.seq<i64>)
^outer(%a: !coll.seq<i64>):
  cf.br ^inner(%a : !coll.seq<i64>)
^inner(%b: !coll.seq<i64>):
  cf.cond_br %again, ^inner(%b : !coll.seq<i64>), ^latch
^latch:
  cf.cond_br %again, ^outer(%b : !coll.seq<i64>), ^exit
^exit:
  return %b : !coll.seq<i64>
}

// CHECK-LABEL: func @not_a_changed_argument(
// CHECK:       ^{{.*}}(%[[OLD:.*]]: !coll.seq<i64>):
// CHECK:         coll.insert %[[OLD]]
func.func @not_a_changed_argument(%seq: !coll.seq<i64>, %again: i1) -> !coll.seq<i64> {
  cf.br ^loop(%seq : !coll.seq<i64>)
^loop(%old: !coll.seq<i64>):
  %new = coll.insert %old[end] : !coll.seq<i64>
  cf.cond_br %again, ^loop(%new : !coll.seq<i64>), ^exit
^exit:
  return %new : !coll.seq<i64>
}
