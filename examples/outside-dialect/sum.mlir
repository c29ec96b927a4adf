// With --mem-optimize, the sum stays in a register, and is put into %total once.
// With --mem-parallelize after that, the loop becomes a reduction.
func.func private @sum(%values: memref<64xi32>, %total: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  scf.for %i = %c0 to %c64 step %c1 {
    %value = "cell.get"(%i, %values) : (index, memref<64xi32>) -> i32
    %old = "cell.get"(%c0, %total) : (index, memref<1xi32>) -> i32
    %new = arith.addi %old, %value : i32
    "cell.put"(%c0, %total, %new) : (index, memref<1xi32>, i32) -> ()
  }
  return
}

func.func @entry(%values: memref<64xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %total = memref.alloca() : memref<1xi32>
  "cell.put"(%c0, %total, %zero) : (index, memref<1xi32>, i32) -> ()
  call @sum(%values, %total) : (memref<64xi32>, memref<1xi32>) -> ()
  %result = "cell.get"(%c0, %total) : (index, memref<1xi32>) -> i32
  return %result : i32
}
