// RUN: mem-opt %s --convert-to-mem --mem-simplify --convert-from-mem | FileCheck %s

// The loop may not run, so its accesses move only as far as a guard. They stay affine.
// CHECK-LABEL: func @guarded(
// CHECK:         affine.for %[[I:.*]] = 0 to 8
// CHECK-NEXT:      affine.if #{{.*}}(%[[I]])
// CHECK-NEXT:        %[[FIRST:.*]] = affine.load %arg0[%[[I]]]
// CHECK-NEXT:        %[[SUM:.*]] = affine.for {{.*}} iter_args(%{{.*}} = %[[FIRST]])
// CHECK-NEXT:          arith.addf
// CHECK-NEXT:          affine.yield
// CHECK:             affine.store %[[SUM]], %arg0[%[[I]]]
func.func @guarded(%m: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %old = affine.load %m[%i] : memref<8xf32>
      %new = arith.addf %old, %x : f32
      affine.store %new, %m[%i] : memref<8xf32>
    }
  }
  return
}

// CHECK-LABEL: func @vector_accumulator(
// CHECK:         %[[FIRST:.*]] = vector.transfer_read
// CHECK:         %[[SUM:.*]] = affine.for {{.*}} iter_args(%{{.*}} = %[[FIRST]])
// CHECK:         vector.transfer_write %[[SUM]]
func.func @vector_accumulator(%m: memref<?xf32>, %k: index, %v: vector<4xf32>, %pad: f32) {
  affine.for %i = 0 to 8 {
    %old = vector.transfer_read %m[%k], %pad {in_bounds = [true]} : memref<?xf32>, vector<4xf32>
    %new = arith.addf %old, %v : vector<4xf32>
    vector.transfer_write %new, %m[%k] {in_bounds = [true]} : vector<4xf32>, memref<?xf32>
  }
  return
}

// Lanes past the end read as the padding each time.
// CHECK-LABEL: func @partial_vector(
// CHECK-NEXT:    affine.for
// CHECK-NEXT:      vector.transfer_read
func.func @partial_vector(%m: memref<?xf32>, %k: index, %v: vector<4xf32>, %pad: f32) {
  affine.for %i = 0 to 8 {
    %old = vector.transfer_read %m[%k], %pad : memref<?xf32>, vector<4xf32>
    %new = arith.addf %old, %v : vector<4xf32>
    vector.transfer_write %new, %m[%k] : vector<4xf32>, memref<?xf32>
  }
  return
}

// The condition may be what keeps the index in bounds.
// CHECK-LABEL: func @may_trap(
// CHECK:         scf.if
// CHECK-NEXT:      memref.load
func.func @may_trap(%m: memref<8xf32>, %k: index, %c: i1, %x: f32) -> f32 {
  %r = affine.for %i = 0 to 8 iter_args(%sum = %x) -> f32 {
    %y = scf.if %c -> f32 {
      %loaded = memref.load %m[%k] : memref<8xf32>
      scf.yield %loaded : f32
    } else {
      scf.yield %x : f32
    }
    %next = arith.addf %sum, %y : f32
    affine.yield %next : f32
  }
  return %r : f32
}
