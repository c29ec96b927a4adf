// RUN: mem-opt %s --mem-parallelize | FileCheck %s
// RUN: mem-opt %s --mem-parallelize --remarks-filter-missed=mem-parallelize -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: func @outermost(
// CHECK:         scf.parallel
// CHECK:           scf.for
// CHECK:             memref.load
func.func @outermost(%m: memref<?x?xf32>, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 1 to %n {
      %x = affine.load %m[%i, %j - 1] : memref<?x?xf32>
      affine.store %x, %m[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

// CHECK-LABEL: func @innermost(
// CHECK:         affine.for
// CHECK:           scf.parallel
// WHY: loop stays sequential: the load at {{.*}} may touch what the store at {{.*}} does in an earlier iteration
func.func @innermost(%m: memref<?x?xf32>, %n: index) {
  affine.for %i = 1 to %n {
    affine.for %j = 0 to %n {
      %x = affine.load %m[%i - 1, %j] : memref<?x?xf32>
      affine.store %x, %m[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

// CHECK-LABEL: func @may_alias(
// CHECK-NOT:     scf.parallel
func.func @may_alias(%a: memref<8xf32>, %b: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xf32>
    affine.store %x, %b[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func @flattened(
// CHECK:         scf.parallel
// CHECK-NEXT:      scf.for
func.func @flattened(%m: memref<?xf32>, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %row = arith.muli %i, %n : index
      %k = arith.addi %row, %j : index
      memref.store %x, %m[%k] : memref<?xf32>
    }
  }
  return
}

// Each iteration has a tile of its own, and a scratch buffer of its own.
// CHECK-LABEL: func @tiles(
// CHECK:         scf.parallel
!tile = memref<?xf32, strided<[1], offset: ?>>
func.func @tiles(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n step 8 {
    %size = affine.min affine_map<(i)[n] -> (8, n - i)>(%i)[%n]
    %tile = memref.subview %m[%i] [%size] [1] : memref<?xf32> to !tile
    %scratch = memref.alloc(%size) : memref<?xf32>
    linalg.fill ins(%x : f32) outs(%scratch : memref<?xf32>)
    memref.copy %scratch, %tile : memref<?xf32> to !tile
    memref.dealloc %scratch : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @overlapping_tiles(
// CHECK-NOT:     scf.parallel
func.func @overlapping_tiles(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n step 8 {
    %tile = memref.subview %m[%i] [9] [1] : memref<?xf32> to memref<9xf32, strided<[1], offset: ?>>
    linalg.fill ins(%x : f32) outs(%tile : memref<9xf32, strided<[1], offset: ?>>)
  }
  return
}

// CHECK-LABEL: func @reductions(
// CHECK-DAG:     %[[ZERO:.*]] = arith.constant -0.0
// CHECK-DAG:     %[[LEAST:.*]] = arith.constant -2147483648 : i32
// CHECK:         scf.parallel {{.*}} init (%arg2, %arg3)
// CHECK:           arith.subf %[[ZERO]]
// CHECK:           arith.maxsi %[[LEAST]]
// CHECK:           scf.reduce
// CHECK:             arith.addf
// CHECK:             arith.cmpi sgt
func.func @reductions(%a: memref<8xf32>, %b: memref<8xi32>, %x: f32, %k: i32) -> (f32, i32) {
  %r:2 = affine.for %i = 0 to 8 iter_args(%rest = %x, %most = %k) -> (f32, i32) {
    %y = affine.load %a[%i] : memref<8xf32>
    %l = affine.load %b[%i] : memref<8xi32>
    %less = arith.subf %rest, %y fastmath<reassoc> : f32
    %more = arith.maxsi %most, %l : i32
    affine.yield %less, %more : f32, i32
  }
  return %r#0, %r#1 : f32, i32
}

// CHECK-LABEL: func @strict_floats(
// CHECK-NOT:     scf.parallel
// WHY: loop stays sequential: it accumulates floats without the flag 'reassoc'
func.func @strict_floats(%a: memref<8xf32>, %x: f32) -> f32 {
  %r = affine.for %i = 0 to 8 iter_args(%sum = %x) -> f32 {
    %y = affine.load %a[%i] : memref<8xf32>
    %next = arith.addf %sum, %y : f32
    affine.yield %next : f32
  }
  return %r : f32
}

// CHECK-LABEL: func @prefix_sums(
// CHECK-NOT:     scf.parallel
// WHY: loop stays sequential: an iteration needs a value from the one before it
func.func @prefix_sums(%a: memref<8xi32>, %x: i32) {
  %r = affine.for %i = 0 to 8 iter_args(%sum = %x) -> i32 {
    %y = affine.load %a[%i] : memref<8xi32>
    %next = arith.addi %sum, %y : i32
    affine.store %next, %a[%i] : memref<8xi32>
    affine.yield %next : i32
  }
  return
}

// CHECK-LABEL: func @prints(
// CHECK-NOT:     scf.parallel
// WHY: loop stays sequential: the print at {{.*}} must run in order
func.func @prints() {
  affine.for %i = 0 to 8 {
    vector.print %i : index
  }
  return
}

// CHECK-LABEL: func @unsigned_bounds(
// CHECK-NOT:     scf.parallel
// WHY: loop stays sequential: its bounds may not fit an index
func.func @unsigned_bounds(%from: i32, %to: i32, %step: i32) {
  scf.for unsigned %i = %from to %to step %step : i32 {
  }
  return
}

// WHY: loop stays sequential: threads cannot combine values of its type in that way
func.func @no_infinity(%n: index, %x: f8E4M3FN) -> f8E4M3FN {
  %most = affine.for %i = 0 to %n iter_args(%s = %x) -> f8E4M3FN {
    %t = arith.maximumf %s, %x fastmath<fast> : f8E4M3FN
    affine.yield %t : f8E4M3FN
  }
  return %most : f8E4M3FN
}

// WHY: loop stays sequential: an affine map in it divides by a constant that is not positive
func.func @bad_divisor(%n: index) {
  affine.for %i = 0 to %n {
    %rest = affine.apply affine_map<(i) -> (i mod 0)>(%i)
  }
  return
}
