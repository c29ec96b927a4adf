// RUN: mem-opt %s --allow-unregistered-dialect --convert-to-mem --mem-simplify --convert-from-mem \
// RUN:   | FileCheck %s

!row = memref<?xf32, strided<[1], offset: ?>>

// CHECK-LABEL: func @through_subview(
// CHECK-NOT:     load
// CHECK:         return %arg4
func.func @through_subview(%m: memref<?x?xf32>, %i: index, %j: index, %n: index, %x: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %row = memref.subview %m[%i, 1] [1, %n] [1, 1] : memref<?x?xf32> to !row
  memref.store %x, %row[%j] : !row
  %next = arith.addi %j, %c1 : index
  %zero = arith.constant 0.0 : f32
  memref.store %zero, %m[%i, %j] : memref<?x?xf32>
  %y = memref.load %m[%i, %next] : memref<?x?xf32>
  return %y : f32
}

// CHECK-LABEL: func @arguments_may_alias(
// CHECK:         affine.load
func.func @arguments_may_alias(%a: memref<4xf32>, %b: memref<4xf32>, %x: f32, %y: f32) -> f32 {
  affine.store %x, %a[0] : memref<4xf32>
  affine.store %y, %b[1] : memref<4xf32>
  %z = affine.load %a[0] : memref<4xf32>
  return %z : f32
}

// CHECK-LABEL: func @distinct_objects(
// CHECK:         return %arg2
func.func @distinct_objects(%p: memref<4xf32>, %q: memref<4xf32>, %x: f32, %y: f32) -> f32 {
  %a, %b = memref.distinct_objects %p, %q : memref<4xf32>, memref<4xf32>
  affine.store %x, %a[0] : memref<4xf32>
  affine.store %y, %b[1] : memref<4xf32>
  %z = affine.load %a[0] : memref<4xf32>
  return %z : f32
}

// With a stride of zero, two indices name one element.
// CHECK-LABEL: func @broadcast(
// CHECK:         affine.load
func.func @broadcast(%m: memref<4xf32, strided<[0]>>, %x: f32, %y: f32) -> f32 {
  affine.store %x, %m[0] : memref<4xf32, strided<[0]>>
  affine.store %y, %m[1] : memref<4xf32, strided<[0]>>
  %z = affine.load %m[0] : memref<4xf32, strided<[0]>>
  return %z : f32
}

// The vector runs into the next row.
// CHECK-LABEL: func @overrun(
// CHECK:         affine.load
func.func @overrun(%m: memref<2x4xf32>, %x: f32, %v: vector<4xf32>) -> f32 {
  affine.store %x, %m[1, 0] : memref<2x4xf32>
  affine.vector_store %v, %m[0, 2] : memref<2x4xf32>, vector<4xf32>
  %z = affine.load %m[1, 0] : memref<2x4xf32>
  return %z : f32
}

// CHECK-LABEL: func @from_fill(
// CHECK-NOT:     memref.alloc
// CHECK-NOT:     linalg.fill
// CHECK:         return %arg2
func.func @from_fill(%n: index, %i: index, %x: f32) -> f32 {
  %m = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  %y = memref.load %m[%i] : memref<?xf32>
  memref.dealloc %m : memref<?xf32>
  return %y : f32
}

memref.global "private" @never_written : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
memref.global @exported : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>

// CHECK-LABEL: func @constant_buffers(
// CHECK-DAG:     %[[KNOWN:.*]] = arith.constant 3 : i32
// CHECK-DAG:     %[[LOADED:.*]] = affine.load
// CHECK:         return %[[KNOWN]], %[[LOADED]]
func.func @constant_buffers() -> (i32, i32) {
  %a = memref.get_global @never_written : memref<2x2xi32>
  %b = memref.get_global @exported : memref<2x2xi32>
  %x = affine.load %a[1, 0] : memref<2x2xi32>
  %y = affine.load %b[1, 0] : memref<2x2xi32>
  return %x, %y : i32, i32
}

// CHECK-LABEL: func @unknown_op_keeps_the_buffer(
// CHECK:         affine.store
// CHECK:         "other.wait"
// CHECK:         affine.load
func.func @unknown_op_keeps_the_buffer(%x: f32) -> f32 {
  %m = memref.alloca() : memref<f32>
  "other.start"(%m) : (memref<f32>) -> ()
  affine.store %x, %m[] : memref<f32>
  "other.wait"() : () -> ()
  %y = affine.load %m[] : memref<f32>
  return %y : f32
}

// A gather has no model, and its declared effects name only the other buffer.
// CHECK-LABEL: func @declared_effects(
// CHECK:         affine.store %arg1, %alloca
// CHECK-NOT:     affine.load
// CHECK:         return %arg1
func.func @declared_effects(%other: memref<8xf32>, %x: f32, %mask: vector<4xi1>, %v: vector<4xf32>,
                            %i: index) -> (f32, vector<4xf32>) {
  %m = memref.alloca() : memref<8xf32>
  affine.store %x, %m[0] : memref<8xf32>
  vector.maskedstore %other[%i], %mask, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  %y = affine.load %m[0] : memref<8xf32>
  %w = vector.maskedload %m[%i], %mask, %v : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %y, %w : f32, vector<4xf32>
}

// Upstream declares both of these ops pure, though they read.
// CHECK-LABEL: func @read_by_pure_ops(
// CHECK-COUNT-2: affine.store
func.func @read_by_pure_ops(%m: memref<?xf32>, %n: index) -> (memref<?xf32>, tensor<index>) {
  %shape = memref.alloca() : memref<1xindex>
  affine.store %n, %shape[0] : memref<1xindex>
  %view = memref.reshape %m(%shape) : (memref<?xf32>, memref<1xindex>) -> memref<?xf32>
  %cell = memref.alloc() : memref<index>
  affine.store %n, %cell[] : memref<index>
  %t = bufferization.to_tensor %cell : memref<index> to tensor<index>
  memref.dealloc %cell : memref<index>
  return %view, %t : memref<?xf32>, tensor<index>
}

// CHECK-LABEL: func @in_parallel_body(
// CHECK:         scf.parallel
// CHECK-NEXT:      memref.store %arg1
// CHECK-NEXT:      scf.reduce
func.func @in_parallel_body(%m: memref<?xf32>, %x: f32, %n: index, %one: index) {
  scf.parallel (%i) = (%one) to (%n) step (%one) {
    memref.store %x, %m[%i] : memref<?xf32>
    %y = memref.load %m[%i] : memref<?xf32>
    memref.store %y, %m[%i] : memref<?xf32>
  }
  return
}

// Another thread may write the buffer at a barrier, though it has not left the function.
// CHECK-LABEL: func @not_across_barrier(
// CHECK:         memref.store
// CHECK:         gpu.barrier
// CHECK:         memref.load
func.func @not_across_barrier(%out: memref<4xf32>, %x: f32) {
  %m = memref.alloc() : memref<4xf32>
  scf.forall (%i) in (4) {
    memref.store %x, %m[%i] : memref<4xf32>
    gpu.barrier
    %y = memref.load %m[%i] : memref<4xf32>
    memref.store %y, %out[%i] : memref<4xf32>
  }
  return
}

// CHECK-LABEL: gpu.func @kernel(
// CHECK-NEXT:    affine.store
// CHECK-NEXT:    gpu.barrier
// CHECK-NEXT:    %[[X:.*]] = affine.load
// CHECK-NEXT:    affine.store %[[X]], %arg0[0]
// CHECK-NEXT:    gpu.return
gpu.module @device {
  gpu.func @kernel(%out: memref<4xf32>, %x: f32) workgroup(%m: memref<4xf32, 3>) kernel {
    affine.store %x, %m[0] : memref<4xf32, 3>
    gpu.barrier
    %y = affine.load %m[0] : memref<4xf32, 3>
    %z = affine.load %m[0] : memref<4xf32, 3>
    affine.store %y, %out[0] : memref<4xf32>
    affine.store %z, %out[0] : memref<4xf32>
    gpu.return
  }
}
