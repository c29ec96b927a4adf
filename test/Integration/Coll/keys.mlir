// Both zeros are one key, and so are all NaNs. `ordered` sorts integers as signed,
// NaN last, and tuples field by field.

// RUN: %run-coll %s | FileCheck %s --match-full-lines
// RUN: sed 's/, ordered>/>/' %s > %t.hash.mlir
// RUN: %run-coll %t.hash.mlir | sort > %t.hash
// RUN: %run-coll %s | sort | diff - %t.hash

func.func private @print(i64)

!doubles = !coll.assoc<f64, none, ordered>
// CHECK: -4611686018427387904
// CHECK-NEXT: -4616189618054758400
// CHECK-NEXT: 0
// CHECK-NEXT: 9218868437227405312
// CHECK-NEXT: 9221120237041090560
func.func private @doubles() {
  %s0 = coll.new : !doubles
  %k0 = arith.constant -0.0 : f64
  %s1 = coll.insert %s0[%k0] : !doubles
  %k1 = arith.constant 0xFFF0000000000123 : f64
  %s2 = coll.insert %s1[%k1] : !doubles
  %k2 = arith.constant 0.0 : f64
  %s3 = coll.insert %s2[%k2] : !doubles
  %k3 = arith.constant 0x7FF8000000000001 : f64
  %s4 = coll.insert %s3[%k3] : !doubles
  %k4 = arith.constant -1.0 : f64
  %s5 = coll.insert %s4[%k4] : !doubles
  %k5 = arith.constant 0x7FF0000000000000 : f64
  %s6 = coll.insert %s5[%k5] : !doubles
  %k6 = arith.constant -2.0 : f64
  %s7 = coll.insert %s6[%k6] : !doubles
  coll.fold %k in %s7 : !doubles {
    %n = arith.bitcast %k : f64 to i64
    func.call @print(%n) : (i64) -> ()
    coll.yield
  }
  return
}

!halves = !coll.assoc<f16, none, ordered>
// CHECK-NEXT: 0
// CHECK-NEXT: 32256
func.func private @halves() {
  %s0 = coll.new : !halves
  %k0 = arith.constant 0xFE01 : f16
  %s1 = coll.insert %s0[%k0] : !halves
  %k1 = arith.constant -0.0 : f16
  %s2 = coll.insert %s1[%k1] : !halves
  %k2 = arith.constant 0x7C01 : f16
  %s3 = coll.insert %s2[%k2] : !halves
  %k3 = arith.constant 0.0 : f16
  %s4 = coll.insert %s3[%k3] : !halves
  coll.fold %k in %s4 : !halves {
    %bits = arith.bitcast %k : f16 to i16
    %n = arith.extui %bits : i16 to i64
    func.call @print(%n) : (i64) -> ()
    coll.yield
  }
  return
}

!wide = !coll.assoc<i128, none, ordered>
// CHECK-NEXT: -1
// CHECK-NEXT: 2
// CHECK-NEXT: 3
func.func private @wide() {
  %s0 = coll.new : !wide
  %k0 = arith.constant 36893488147419103232 : i128
  %s1 = coll.insert %s0[%k0] : !wide
  %k1 = arith.constant -18446744073709551616 : i128
  %s2 = coll.insert %s1[%k1] : !wide
  %k2 = arith.constant 55340232221128654848 : i128
  %s3 = coll.insert %s2[%k2] : !wide
  %k3 = arith.constant 36893488147419103232 : i128
  %s4 = coll.insert %s3[%k3] : !wide
  coll.fold %k in %s4 : !wide {
    %shift = arith.constant 64 : i128
    %high = arith.shrsi %k, %shift : i128
    %n = arith.trunci %high : i128 to i64
    func.call @print(%n) : (i64) -> ()
    coll.yield
  }
  return
}

!pair = !coll.tuple<f32, i8>
func.func private @pair(%a: f32, %b: i8) -> !pair {
  %0 = coll.new : !pair
  %1 = coll.write %0[0], %a : !pair
  %2 = coll.write %1[1], %b : !pair
  return %2 : !pair
}

!pairs = !coll.assoc<!pair, none, ordered>
// CHECK-NEXT: -5
// CHECK-NEXT: 5
// CHECK-NEXT: -7
func.func private @pairs() {
  %s0 = coll.new : !pairs
  %a0 = arith.constant 1.0 : f32
  %b0 = arith.constant -7 : i8
  %k0 = call @pair(%a0, %b0) : (f32, i8) -> !pair
  %s1 = coll.insert %s0[%k0] : !pairs
  %a1 = arith.constant 0.0 : f32
  %b1 = arith.constant 5 : i8
  %k1 = call @pair(%a1, %b1) : (f32, i8) -> !pair
  %s2 = coll.insert %s1[%k1] : !pairs
  %a2 = arith.constant -0.0 : f32
  %b2 = arith.constant 5 : i8
  %k2 = call @pair(%a2, %b2) : (f32, i8) -> !pair
  %s3 = coll.insert %s2[%k2] : !pairs
  %a3 = arith.constant 0.0 : f32
  %b3 = arith.constant -5 : i8
  %k3 = call @pair(%a3, %b3) : (f32, i8) -> !pair
  %s4 = coll.insert %s3[%k3] : !pairs
  coll.fold %k in %s4 : !pairs {
    %second = coll.read %k[1] : !pair
    %n = arith.extsi %second : i8 to i64
    func.call @print(%n) : (i64) -> ()
    coll.yield
  }
  return
}

func.func @main() -> i32 {
  call @doubles() : () -> ()
  call @halves() : () -> ()
  call @wide() : () -> ()
  call @pairs() : () -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}
