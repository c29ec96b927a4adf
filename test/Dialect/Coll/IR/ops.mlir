// RUN: mem-opt %s | mem-opt | FileCheck %s
// RUN: mem-opt %s --mlir-print-op-generic | mem-opt | FileCheck %s
// RUN: mem-opt %s --emit-bytecode | mem-opt | FileCheck %s
// RUN: mlir-opt --load-dialect-plugin=%plugin %s | FileCheck %s

// CHECK-LABEL: func private @types(
// CHECK-SAME: !coll.seq<i7, vector>, !coll.assoc<!coll.tuple<f32, !llvm.ptr>, none, ordered>,
// CHECK-SAME: !coll.array<3 x !coll.ref<!coll.tuple<>>>, !coll.assoc<index, !coll.seq<bf16>, dense>)
func.func private @types(
  !coll.seq<i7, vector>, !coll.assoc<!coll.tuple<f32, !llvm.ptr>, none, ordered>,
  !coll.array<3x!coll.ref<!coll.tuple<>>>, !coll.assoc<index, !coll.seq<bf16>, dense>)

!row = !coll.seq<i32>
!map = !coll.assoc<i64, !row>

// CHECK-LABEL: func @paths(
func.func @paths(%key: i64, %i: index, %x: i32) {
  // CHECK: %0 = coll.new : !coll.assoc<i64, !coll.seq<i32>>
  %0 = coll.new : !map
  // CHECK: %1 = coll.insert %0[%arg0] :
  %1 = coll.insert %0[%key] : !map
  // CHECK: %2 = coll.insert %1[%arg0, end], %arg2 :
  %2 = coll.insert %1[%key, end], %x : !map
  // CHECK: %3 = coll.write %2[%arg0, %arg1], %arg2 {note} :
  %3 = coll.write %2[%key, %i], %x {note} : !map
  // CHECK: coll.read %2[%arg0, %arg1] :
  %4 = coll.read %2[%key, %i] : !map
  // CHECK: coll.size %3 :
  %5 = coll.size %3 : !map
  // CHECK: coll.has %3[%arg0] :
  %6 = coll.has %3[%key] : !map
  // CHECK: coll.remove %3[%arg0] :
  %7 = coll.remove %3[%key] : !map
  // CHECK: %8 = coll.get %3[%arg0] :
  %8 = coll.get %3[%key] : !map
  // CHECK: coll.copy %3[%arg0] from %arg1 to %5 :
  %9 = coll.copy %3[%key] from %i to %5 : !map
  // CHECK: coll.insert_range %3[%arg0], %8 to %5 at %arg1 :
  %10 = coll.insert_range %3[%key], %8 to %5 at %i : !map
  // CHECK: coll.remove_range %8 from %arg1 :
  %11 = coll.remove_range %8 from %i : !row
  // CHECK: coll.clear %3[%arg0] :
  %12 = coll.clear %3[%key] : !map
  // CHECK: coll.keys %3 :
  %13 = coll.keys %3 : !map
  // CHECK: coll.new(%arg1, %5) : !coll.seq<!coll.seq<i32>>
  %14 = coll.new(%i, %5) : !coll.seq<!row>
  // CHECK: coll.take %3[%arg0] :
  %15:2 = coll.take %3[%key] : !map
  // CHECK: coll.delete %3 :
  coll.delete %3 : !map
  return
}

// CHECK-LABEL: func @loops(
func.func @loops(%m: !map, %s: !coll.assoc<i8, none>, %key: i64, %stop: i1) {
  // CHECK: coll.fold reverse %{{.*}}, %{{.*}} in %arg0[%arg2] iter_args(%[[A:.*]] = %arg2) -> (i64)
  // CHECK:   coll.yield %[[A]] : i64 until %arg3
  %0 = coll.fold reverse %i, %x in %m[%key] iter_args(%a = %key) -> (i64) : !map {
    coll.yield %a : i64 until %stop
  }
  // CHECK: coll.fold %{{[a-z0-9]*}} in %arg1 : !coll.assoc<i8, none> {
  coll.fold %k in %s : !coll.assoc<i8, none> {
    coll.yield
  }
  // CHECK: coll.update %{{.*}}, %[[ROW:.*]] in %arg0 :
  // CHECK:   coll.yield %[[ROW]] : !coll.seq<i32>
  %1 = coll.update %k, %row in %m : !map {
    coll.yield %row : !row
  }
  return
}

// CHECK-LABEL: func @cursors(
func.func @cursors(%m: !map, %key: i64) {
  // CHECK: %0 = coll.cursor.first %arg0 :
  %0 = coll.cursor.first %m : !map
  // CHECK: coll.cursor.next %arg0, %0 :
  %1 = coll.cursor.next %m, %0 : !map
  // CHECK: coll.cursor.last %arg0[at %0] :
  %2 = coll.cursor.last %m[at %0] : !map
  // CHECK: coll.cursor.previous %arg0, %0 :
  %3 = coll.cursor.previous %m, %0 : !map
  // CHECK: coll.cursor.find %arg0[%arg1] :
  %4 = coll.cursor.find %m[%key] : !map
  // CHECK: coll.cursor.key %arg0[at %0] :
  %5 = coll.cursor.key %m[at %0] : !map
  return
}

!ref = !coll.ref<!coll.tuple<i64, !row>>

// CHECK-LABEL: func @refs(
func.func @refs() {
  // CHECK: %0 = coll.ref.new : !coll.ref<!coll.tuple<i64, !coll.seq<i32>>>
  %0 = coll.ref.new : !ref
  // CHECK: %1 = coll.ref.read %0 :
  %1 = coll.ref.read %0 : !ref
  // CHECK: %2 = coll.ref.new %1 :
  %2 = coll.ref.new %1 : !ref
  // CHECK: %3 = coll.ref.take %0[1] :
  %3 = coll.ref.take %0[1] : !ref
  // CHECK: coll.ref.write %2[1], %3 :
  coll.ref.write %2[1], %3 : !ref
  // CHECK: %4 = coll.ref.null :
  %4 = coll.ref.null : !ref
  // CHECK: coll.ref.equal %0, %4 :
  %5 = coll.ref.equal %0, %4 : !ref
  // CHECK: coll.ref.free %0 :
  coll.ref.free %0 : !ref
  return
}

// CHECK-LABEL: func @unwinding(
func.func @unwinding(%row: !row, %n: i64) -> !row {
  // CHECK: coll.invoke @unwinding(%arg0, %arg1) to ^bb1 unwind ^bb2(%arg1 : i64)
  // CHECK-SAME: : (!coll.seq<i32>, i64) -> !coll.seq<i32> unwinding [!coll.seq<i32>]
  coll.invoke @unwinding(%row, %n) to ^done unwind ^failed(%n : i64)
      : (!row, i64) -> !row unwinding [!row]
^done(%result: !row):
  return %result : !row
^failed(%partial: !row, %m: i64):
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  // CHECK: coll.resume %{{.*}} : !llvm.struct<(ptr, i32)> with %{{.*}} : !coll.seq<i32>
  coll.resume %e : !llvm.struct<(ptr, i32)> with %partial : !row
}
