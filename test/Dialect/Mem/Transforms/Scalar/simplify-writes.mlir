// RUN: mem-opt %s --mem-simplify-writes | FileCheck %s

// CHECK-LABEL: func @by_nest(
// CHECK-NOT:     linalg.fill
// CHECK:         return
func.func @by_nest(%m: memref<?x?xf32>, %x: f32) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  linalg.fill ins(%zero : f32) outs(%m : memref<?x?xf32>)
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      memref.store %x, %m[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

func.func private @set_all(%m: memref<8x16xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 16 {
      affine.store %x, %m[%i, %j] : memref<8x16xf32>
    }
  }
  return
}

// CHECK-LABEL: func @by_callee(
// CHECK-NOT:     linalg.fill
// CHECK:         return
func.func @by_callee(%m: memref<8x16xf32>, %x: f32) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%m : memref<8x16xf32>)
  call @set_all(%m, %x) : (memref<8x16xf32>, f32) -> ()
  return
}

// CHECK-LABEL: func @not_last_column(
// CHECK:         linalg.fill
func.func @not_last_column(%m: memref<8x16xf32>, %x: f32) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%m : memref<8x16xf32>)
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 15 {
      affine.store %x, %m[%i, %j] : memref<8x16xf32>
    }
  }
  return
}

// CHECK-LABEL: func @to_rare_path(
// CHECK:         scf.if
// CHECK-NEXT:      linalg.fill
func.func @to_rare_path(%rare: i1, %i: index, %x: f32) -> f32 {
  %m = memref.alloca() : memref<64xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<64xf32>)
  %r = scf.if %rare -> f32 {
    %v = memref.load %m[%i] : memref<64xf32>
    scf.yield %v : f32
  } else {
    scf.yield %x : f32
  }
  return %r : f32
}

// CHECK-LABEL: func @not_out_of_its_region(
// CHECK:         scf.for
// CHECK:           linalg.fill
// CHECK-NEXT:    }
func.func @not_out_of_its_region(%m: memref<64xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  scf.for %i = %c0 to %c9 step %c1 {
    %v = arith.index_cast %i : index to i32
    linalg.fill ins(%v : i32) outs(%m : memref<64xi32>)
  }
  return
}
