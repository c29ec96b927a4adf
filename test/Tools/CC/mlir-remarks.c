// MLIR's remarks reach LLVM at their source lines, and its filters apply.
// RUN: clang -O1 -gline-tables-only -emit-llvm -c %s -o %t.bc
// RUN: memopt-test-remarks %t.bc 2>&1 | count 0
// RUN: memopt-test-remarks %t.bc -pass-remarks=second 2>&1 | count 0
// RUN: memopt-test-remarks %t.bc -pass-remarks=first \
// RUN:   -pass-remarks-missed=second 2>&1 | FileCheck %s

void first(void) {}

void set(int *p) {
  // CHECK: mlir-remarks.c:[[@LINE+2]]:6: done
  // CHECK: mlir-remarks.c:[[@LINE+1]]:6: not done; it is hard
  *p = 1;
}
