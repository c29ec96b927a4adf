// RUN: mem-opt %s --mem-stats -o /dev/null | %python %S/Inputs/flatten_json.py | FileCheck %s
// RUN: mem-opt %s --convert-llvm-to-mem --mem-prune-tokens --mem-stats=output=%t.json -o /dev/null
// RUN: %python %S/Inputs/flatten_json.py < %t.json | FileCheck %s --check-prefixes=CHECK,PASS
// RUN: not mem-opt %s --mem-stats=output=%t.missing/x.json 2>&1 | FileCheck %s --check-prefix=BAD

// BAD: error: cannot write '{{.*}}x.json': No such file or directory

// CHECK-DAG: ops.load.count 2
// CHECK-DAG: ops.load.tokens.total 3
// CHECK-DAG: ops.load.tokens.max 2
// CHECK-DAG: ops.load.by_access.read_only.total 3
// CHECK-DAG: ops.load.by_kind.global.total 1
// CHECK-DAG: ops.load.by_kind.import.total 1
// CHECK-DAG: ops.load.by_kind.external.total 1
// CHECK-DAG: ops.load.by_escape.escaped.total 2
// CHECK-DAG: ops.load.by_escape.not_escaped.total 1
// CHECK-DAG: ops.store.count 2
// CHECK-DAG: ops.store.by_access.write_only.total 2
// CHECK-DAG: ops.call.count 1
// CHECK-DAG: ops.call.tokens.total 5
// CHECK-DAG: ops.call.io.total 1
// CHECK-DAG: ops.call.by_access.read_write.total 4
// CHECK-DAG: ops.function_entry.count 1
// CHECK-DAG: ops.region_entry.count 1
// CHECK-DAG: ops.region_entry.tokens.max 1
// CHECK-DAG: seconds.points-to
// CHECK-DAG: seconds.mod-ref
// CHECK-DAG: seconds.partitions
// CHECK-DAG: seconds.encode
// PASS-DAG:  seconds.mem-prune-tokens

llvm.mlir.global internal @mine(0 : i32) : i32
llvm.mlir.global external @theirs() : i32
llvm.func @outside()

llvm.func @f(%p: !llvm.ptr, %c: i1) {
  %mine = llvm.mlir.addressof @mine : !llvm.ptr
  %theirs = llvm.mlir.addressof @theirs : !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i32
  %y = llvm.load %mine : !llvm.ptr -> i32
  llvm.store %y, %theirs : i32, !llvm.ptr
  llvm.cond_br %c, ^then, ^exit
^then:
  llvm.store %x, %mine : i32, !llvm.ptr
  llvm.br ^exit
^exit:
  llvm.call @outside() : () -> ()
  llvm.return
}
