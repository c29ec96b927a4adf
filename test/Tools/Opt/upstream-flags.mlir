// RUN: mem-opt %s --canonicalize --mlir-print-op-generic | FileCheck %s

// CHECK: "arith.constant"() <{value = 3 : i32}>
func.func @sum() -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %sum = arith.addi %one, %two : i32
  return %sum : i32
}
