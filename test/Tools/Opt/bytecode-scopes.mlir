// RUN: mem-opt %s --emit-bytecode -o %t
// RUN: mem-opt %t | FileCheck %s
// RUN: mlir-opt %t | FileCheck %s

// The store and the load share #second, so they may alias. With a domain for
// each scope, #first alone would prove them apart.
// RUN: mem-opt %t --emit-llvm | opt -passes=gvn -S | FileCheck %s --check-prefix=GVN

// CHECK:     #[[DOMAIN:.+]] = #llvm.alias_scope_domain<
// CHECK-NOT: #llvm.alias_scope_domain<
// CHECK:     #llvm.alias_scope<{{.*}}, domain = #[[DOMAIN]]>
// CHECK:     #llvm.alias_scope<{{.*}}, domain = #[[DOMAIN]]>
#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#first = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#second = #llvm.alias_scope<id = distinct[2]<>, domain = #domain>

// GVN: %[[LOADED:.+]] = load
// GVN: ret i32 %[[LOADED]]
llvm.func @f(%p: !llvm.ptr, %q: !llvm.ptr, %v: i32, %w: i32) -> i32 {
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.store %w, %q {alias_scopes = [#first, #second]} : i32, !llvm.ptr
  %x = llvm.load %p {alias_scopes = [#second], noalias_scopes = [#first]} : !llvm.ptr -> i32
  llvm.return %x : i32
}
