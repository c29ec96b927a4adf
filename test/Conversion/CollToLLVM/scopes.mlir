// RUN: mem-opt %s --coll-lower | FileCheck %s

!rows = !coll.seq<!coll.seq<i32>>

// Writing an element leaves the header of its row alone. Writing a row does not.
// CHECK-LABEL: func @write(
// CHECK:         llvm.load {{.+}} {alias_scopes = [#[[HEADERS:.+]]]} : !llvm.ptr -> !llvm.struct<(ptr, i64, i64)>
// CHECK:         llvm.store {{.+}} {noalias_scopes = [#[[HEADERS]]]} : i32
// CHECK-NOT:     noalias_scopes
// CHECK:         llvm.return
func.func @write(%rows: !rows, %i: index, %x: i32, %row: !coll.seq<i32>) -> !rows {
  %1 = coll.write %rows[%i, %i], %x : !rows
  %2 = coll.write %1[%i], %row : !rows
  return %2 : !rows
}
