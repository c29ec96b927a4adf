// Each reduction that is made parallel can be lowered to OpenMP.
// RUN: mem-opt %s --mem-parallelize | FileCheck %s
// RUN: mem-opt %s --mem-parallelize --lower-affine --convert-scf-to-openmp --canonicalize \
// RUN:   --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts --emit-llvm -o /dev/null
// RUN: not mem-opt %s --mem-parallelize=entry-points=hidden 2>&1 | FileCheck %s --check-prefix=ENTRY

// CHECK-LABEL: func @widened(
// CHECK:         scf.parallel {{.*}} -> (i64, i64, f32)
// CHECK:           arith.cmpf ogt
// CHECK:         arith.index_cast %{{.*}} : i64 to index
// CHECK:         arith.trunci %{{.*}} : i64 to i1
func.func @widened(%n: index, %bit: i1, %x: f32) -> (index, i1, f32) {
  %all:3 = affine.for %i = 0 to %n iter_args(%sum = %n, %any = %bit, %most = %x) -> (index, i1, f32) {
    %isLast = arith.cmpi eq, %i, %n : index
    %a = arith.addi %sum, %i : index
    %b = arith.ori %any, %isLast : i1
    %c = arith.maximumf %most, %x fastmath<fast> : f32
    affine.yield %a, %b, %c : index, i1, f32
  }
  return %all#0, %all#1, %all#2 : index, i1, f32
}

// The loop before one that never runs is not taken for it.
// CHECK-LABEL: func @never_runs(
// CHECK:         scf.for
// CHECK:           arith.muli
// CHECK:         scf.parallel
func.func @never_runs(%n: index, %x: i32) -> (i32, i32) {
  %square = scf.for %i = %n to %n step %n iter_args(%s = %x) -> i32 {
    %t = arith.muli %s, %s : i32
    scf.yield %t : i32
  }
  %sum = affine.for %i = 0 to 0 iter_args(%s = %x) -> i32 {
    %t = arith.addi %s, %x : i32
    affine.yield %t : i32
  }
  return %square, %sum : i32, i32
}

// CHECK-LABEL: func private @hidden(
// CHECK-NOT:     scf.parallel
// ENTRY: error: 'entry-points' names 'hidden', which is private
func.func private @hidden(%n: index, %x: f32, %wide: i128) -> (f32, i128) {
  %most = affine.for %i = 0 to %n iter_args(%s = %x) -> f32 {
    %t = arith.maximumf %s, %x fastmath<reassoc> : f32
    affine.yield %t : f32
  }
  %sum = affine.for %i = 0 to %n iter_args(%s = %wide) -> i128 {
    %t = arith.addi %s, %wide : i128
    affine.yield %t : i128
  }
  return %most, %sum : f32, i128
}
