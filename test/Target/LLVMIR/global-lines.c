// With debug info, a global is located at its declaration.
// RUN: clang -g -emit-llvm -c %s -o - \
// RUN:   | mem-opt --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK: @counter({{.*}} loc("{{.*}}global-lines.c":[[@LINE+1]]:1)
int counter = 1;
