// RUN: mem-opt %s --coll-select | FileCheck %s
// RUN: mem-opt %s --coll-select --remarks-filter='coll-.*' -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!set = !coll.assoc<i64, none>
!map = !coll.assoc<i64, i64>

// The choice reaches all the values that meet.
// REMARK: chose 'bitset'
// CHECK-LABEL: func private @add(
// CHECK-SAME:    !coll.assoc<i64, none, bitset>
func.func private @add(%set: !set, %key: i64) -> !set {
  %more = coll.insert %set[%key] : !set
  return %more : !set
}
// CHECK-LABEL: func @bounded(
// CHECK:         coll.has {{.*}} : !coll.assoc<i64, none, bitset>
func.func @bounded(%x: i64) -> i1 {
  %mask = arith.constant 1023 : i64
  %key = arith.andi %x, %mask : i64
  %0 = coll.new : !set
  %1 = call @add(%0, %key) : (!set, i64) -> !set
  %known = coll.has %1[%x] : !set
  return %known : i1
}

// CHECK-LABEL: func @bounded_and_busy(
// CHECK:         coll.size {{.*}} : !coll.assoc<i8, i64, dense>
func.func @bounded_and_busy(%bytes: !coll.seq<i8>) -> index {
  %0 = coll.new : !coll.assoc<i8, i64>
  %2 = coll.fold %i, %byte in %bytes iter_args(%map = %0) -> (!coll.assoc<i8, i64>) : !coll.seq<i8> {
    %1 = coll.insert %map[%byte] : !coll.assoc<i8, i64>
    coll.yield %1 : !coll.assoc<i8, i64>
  }
  %size = coll.size %2 : !coll.assoc<i8, i64>
  return %size : index
}

// CHECK-LABEL: func @not_dense_for_one_key(
// CHECK:         coll.size {{.*}} : !coll.assoc<i8, i64, adaptive>
func.func @not_dense_for_one_key(%byte: i8) -> index {
  %0 = coll.new : !coll.assoc<i8, i64>
  %1 = coll.insert %0[%byte] : !coll.assoc<i8, i64>
  %size = coll.size %1 : !coll.assoc<i8, i64>
  return %size : index
}

llvm.func @spread(%x: i64) -> i64 {
  %odd = llvm.mlir.constant(0x9e3779b97f4a7c15 : i64) : i64
  %y = llvm.mul %x, %odd : i64
  llvm.return %y : i64
}

// One zero serves both, but they do not meet.
// CHECK-LABEL: func @scattered_and_unknown(
// CHECK:         coll.insert {{.*}} : !coll.assoc<i64, i64, hash>
// CHECK:         coll.insert {{.*}} : !coll.assoc<i64, i64, adaptive>
func.func @scattered_and_unknown(%x: i64) {
  %key = llvm.call @spread(%x) : (i64) -> i64
  %0 = coll.new : !map
  %1 = coll.insert %0[%key] : !map
  %2 = coll.insert %0[%x] : !map
  return
}

// CHECK-LABEL: func @float_keys(
// CHECK:         coll.insert {{.*}} : !coll.assoc<f64, none, hash>
func.func @float_keys(%x: f64) {
  %0 = coll.new : !coll.assoc<f64, none>
  %1 = coll.insert %0[%x] : !coll.assoc<f64, none>
  return
}

// REMARK: unchanged, since its implementation is given
// CHECK-LABEL: func @not_if_chosen(
// CHECK:         coll.insert {{.*}} : !coll.assoc<i8, none, hash>
func.func @not_if_chosen(%x: i8) {
  %0 = coll.new : !coll.assoc<i8, none, hash>
  %1 = coll.insert %0[%x] : !coll.assoc<i8, none, hash>
  return
}

// REMARK: unchanged, since its type is fixed by 'func.return'
// CHECK-LABEL: func @not_if_public(
// CHECK:         coll.insert {{.*}} : !coll.assoc<i8, none>
func.func @not_if_public(%x: i8) -> !coll.assoc<i8, none> {
  %0 = coll.new : !coll.assoc<i8, none>
  %1 = coll.insert %0[%x] : !coll.assoc<i8, none>
  return %1 : !coll.assoc<i8, none>
}
