// RUN: mem-opt %s --convert-llvm-to-mem --verify-diagnostics | FileCheck %s

// CHECK-NOT: mem.entry
// CHECK:     llvm.store
llvm.func @parallel(%p: !llvm.ptr, %v: i32) {
  // expected-warning @below {{tokens cannot pass through 'omp.parallel', so 'parallel' is not encoded}}
  omp.parallel {
    llvm.store %v, %p : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}
