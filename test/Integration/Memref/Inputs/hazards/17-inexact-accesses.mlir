// A map that reads its output, vectors whose lanes are no whole bytes, and a
// descriptor with a stride of zero.
// EXPECT: 802

!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
!any = memref<4xi32, strided<[?], offset: ?>>

func.func private @map() -> i32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %seven = arith.constant 7 : i32
  %in = memref.alloca() : memref<4xi32>
  %out = memref.alloca() : memref<4xi32>
  linalg.fill ins(%one : i32) outs(%in : memref<4xi32>)
  linalg.fill ins(%seven : i32) outs(%out : memref<4xi32>)
  linalg.map ins(%in : memref<4xi32>) outs(%out : memref<4xi32>) (%x: i32, %old: i32) {
    %sum = arith.addi %x, %old : i32
    linalg.yield %sum : i32
  }
  %found = memref.load %out[%c1] : memref<4xi32>
  return %found : i32
}

func.func private @lanes() -> i32 {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0> : vector<2x2x4xi24>
  %ones = arith.constant dense<1> : vector<2x4xi24>
  %padding = arith.constant 0 : i24
  %cube = memref.alloca() : memref<2x2x4xi24>
  vector.transfer_write %zeros, %cube[%c0, %c0, %c0] {in_bounds = [true, true, true]}
      : vector<2x2x4xi24>, memref<2x2x4xi24>
  %side = memref.subview %cube[0, 0, 0] [2, 1, 4] [1, 1, 1]
      : memref<2x2x4xi24> to memref<2x4xi24, strided<[8, 1]>>
  vector.transfer_write %ones, %side[%c0, %c0] {in_bounds = [true, true]}
      : vector<2x4xi24>, memref<2x4xi24, strided<[8, 1]>>
  %top = vector.transfer_read %cube[%c0, %c0, %c0], %padding {in_bounds = [true, true]}
      : memref<2x2x4xi24>, vector<2x4xi24>
  %lane = vector.extract %top[1, 0] : i24 from vector<2x4xi24>
  %found = arith.extui %lane : i24 to i32
  return %found : i32
}

func.func private @broadcast() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %zero = llvm.mlir.constant(0 : i64) : i64
  %buffer = memref.alloca() : memref<4xi32>
  %plain = builtin.unrealized_conversion_cast %buffer : memref<4xi32> to !descriptor
  %flat = llvm.insertvalue %zero, %plain[4, 0] : !descriptor
  %same = builtin.unrealized_conversion_cast %flat : !descriptor to !any
  memref.store %one, %same[%c0] : !any
  memref.store %two, %same[%c1] : !any
  %found = memref.load %same[%c0] : !any
  return %found : i32
}

func.func @main() -> i32 {
  %ten = arith.constant 10 : i32
  %a = call @map() : () -> i32
  %b = call @lanes() : () -> i32
  %c = call @broadcast() : () -> i32
  %a0 = arith.muli %a, %ten : i32
  %ab = arith.addi %a0, %b : i32
  %ab0 = arith.muli %ab, %ten : i32
  %abc = arith.addi %ab0, %c : i32
  return %abc : i32
}
