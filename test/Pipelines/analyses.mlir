// Passes share an analysis until one of them changes what it describes.
// RUN: mem-opt %s --mem-optimize --debug-only=points-to -o /dev/null 2>&1 | count 2
// RUN: mem-opt %s --mem-simplify-objects --debug-only=points-to -o /dev/null 2>&1 | count 1
// RUN: mem-opt %s --mem-simplify-fields --mem-simplify-fields=whole-program=true \
// RUN:   --debug-only=points-to -o /dev/null 2>&1 | count 2
// RUN: mem-opt %s --mem-annotate --canonicalize --mem-annotate --debug-only=points-to \
// RUN:   -o /dev/null 2>&1 | count 2
// RUN: mem-opt %s --coll-reserve --coll-hoist-lookups --coll-enumerate --debug-only=coll-layouts \
// RUN:   -o /dev/null 2>&1 | count 1

// The pipeline is a list of public passes.
// RUN: mem-opt %s --mem-optimize --dump-pass-pipeline -o /dev/null 2>&1 | FileCheck %s --check-prefix=LIST
// LIST: mem-simplify-fields
// LIST: mem-mark-safe-loads
// LIST: convert-to-mem
// LIST: mem-simplify,
// LIST: mem-mark-parallel-loops
// LIST: convert-from-mem
// LIST: mem-annotate
// LIST: mem-simplify-calls
// LIST: mem-simplify-buffers

// The preserved analysis knows the constant that has replaced a load.
// RUN: mem-opt %s --mem-simplify-fields --mem-print-points-to -o /dev/null | FileCheck %s
// CHECK-LABEL: @get
// CHECK:       {global "target"}

// A mark lasts until the way back.
// RUN: mem-opt %s --mem-mark-safe-loads | FileCheck %s --check-prefix=MARK
// RUN: mem-opt %s --mem-mark-safe-loads --convert-llvm-to-mem --convert-mem-to-llvm | not grep ordinary
// MARK-LABEL: @get
// MARK:       llvm.load {{.*}}memopt.ordinary = true
// MARK-LABEL: @from_outside
// MARK-NOT:   memopt.ordinary

llvm.mlir.global internal @target(0 : i32) : i32
llvm.mlir.global internal @holder() : !llvm.ptr {
  %target = llvm.mlir.addressof @target : !llvm.ptr
  llvm.return %target : !llvm.ptr
}

llvm.func @get(%value: i32) -> i32 {
  %holder = llvm.mlir.addressof @holder : !llvm.ptr
  %pointer = llvm.load %holder : !llvm.ptr -> !llvm.ptr
  %old = llvm.load %pointer : !llvm.ptr -> i32
  llvm.store %value, %pointer : i32, !llvm.ptr
  llvm.return %old : i32
}

llvm.func @from_outside(%pointer: !llvm.ptr) -> i32 {
  %value = llvm.load %pointer : !llvm.ptr -> i32
  llvm.return %value : i32
}
