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
