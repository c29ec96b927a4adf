// REQUIRES: x86_64
// RUN: mem-opt %s --convert-coll-to-llvm | FileCheck %s --implicit-check-not='!coll.'
// RUN: mlir-opt --load-dialect-plugin=%plugin %s --pass-pipeline='builtin.module(coll-lower)' \
// RUN:   | FileCheck %s
// RUN: mem-opt %s --coll-lower='checks=false portable=true' \
// RUN:   | FileCheck %s --check-prefix=BARE --implicit-check-not=collCheck --implicit-check-not='vector<'

// CHECK-LABEL: llvm.func @count(
// CHECK:         llvm.call @coll.0.find(
// CHECK-NOT:     .find(
// CHECK:         llvm.call @coll.collCheck(
// CHECK-NOT:     .find(
// CHECK:         llvm.return
// CHECK:       llvm.func internal {{.*}}@coll.0.find(
// CHECK:         llvm.icmp "eq" %{{.*}} : vector<16xi8>

// BARE-LABEL: llvm.func @count(
// BARE:         llvm.call @coll.0.find(
func.func @count(%m: !coll.assoc<i64, i32>, %k: i64) -> !coll.assoc<i64, i32> {
  %1 = coll.insert %m[%k] : !coll.assoc<i64, i32>
  %x = coll.read %1[%k] : !coll.assoc<i64, i32>
  %y = arith.addi %x, %x : i32
  %2 = coll.write %1[%k], %y : !coll.assoc<i64, i32>
  return %2 : !coll.assoc<i64, i32>
}
