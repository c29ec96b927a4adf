#map = affine_map<(d0) -> (d0 - 1)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<() -> (3)>
module {
  func.func private @print(i64)
  func.func @main() -> i32 {
    %s0, %s1, %io = mem.entry [heap "main.0"], [escaped external "shared"]
    %c7_i64 = arith.constant 7 : i64
    %0, %s0_0 = mem.wrap writes(%s0<0>) -> memref<4xi64> {
      %alloc = memref.alloc() : memref<4xi64>
      mem.yield %alloc : memref<4xi64>
    } {write_only = array<i32: 0>}
    %s0_1 = mem.wrap writes(%s0_0<0>) {
      linalg.fill ins(%c7_i64 : i64) outs(%0 : memref<4xi64>)
      mem.yield
    } {write_only = array<i32: 0>}
    %1 = affine.for %arg0 = 1 to 4 iter_args(%arg1 = %s0_1) -> (!mem.state<0>) {
      %4 = mem.element "affine.load" %0[%arg0] {map = #map, op_properties = {map = #map}} : memref<4xi64>, i64
      %5 = mem.load %4 reads(%arg1<0>) : i64
      %6 = arith.addi %5, %c7_i64 : i64
      %7 = mem.element "affine.store" %0[%arg0] {map = #map1, op_properties = {map = #map1}} : memref<4xi64>, i64
      %s0_4 = mem.store %6, %7 writes(%arg1<0>) : i64
      affine.yield %s0_4 : !mem.state<0>
    }
    %2 = mem.element "affine.load" %0[] {map = #map2, op_properties = {map = #map2}} : memref<4xi64>, i64
    %3 = mem.load %2 reads(%1<0>) : i64
    %s1_2, %io_3 = mem.wrap writes(%s1<1>) io(%io) {
      func.call @print(%3) : (i64) -> ()
      mem.yield
    }
    %c0_i32 = arith.constant 0 : i32
    mem.exit reads(%s1_2<1>)
    return %c0_i32 : i32
  }
}

