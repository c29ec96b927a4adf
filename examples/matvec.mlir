// y += A x. No caller passes one buffer twice, so y[i] can stay in a register, and the rows are
// independent.
func.func private @matvec(%A: memref<64x64xf32>, %x: memref<64xf32>, %y: memref<64xf32>) {
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 64 {
      %a = affine.load %A[%i, %j] : memref<64x64xf32>
      %b = affine.load %x[%j] : memref<64xf32>
      %old = affine.load %y[%i] : memref<64xf32>
      %product = arith.mulf %a, %b : f32
      %new = arith.addf %old, %product : f32
      affine.store %new, %y[%i] : memref<64xf32>
    }
  }
  return
}

func.func @apply(%A: memref<64x64xf32>, %x: memref<64xf32>) -> memref<64xf32> {
  %zero = arith.constant 0.0 : f32
  %y = memref.alloc() : memref<64xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<64xf32>)
  call @matvec(%A, %x, %y) : (memref<64x64xf32>, memref<64xf32>, memref<64xf32>) -> ()
  return %y : memref<64xf32>
}
