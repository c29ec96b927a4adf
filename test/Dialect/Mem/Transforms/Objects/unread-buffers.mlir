// RUN: mem-opt %s --mem-simplify-fields | FileCheck %s

memref.global "private" @calls : memref<i32> = dense<0>
memref.global @exported : memref<i32> = dense<0>

// A count that is only ever raised goes, and so does the fill of a buffer that no caller reads.
// CHECK-LABEL: func private @log(
// CHECK-NOT:     affine.
// CHECK-NOT:     linalg.fill
// CHECK:         linalg.fill {{.*}} outs(%arg1
// CHECK:         affine.store
func.func private @log(%unread: memref<8xi32>, %read: memref<8xi32>, %x: i32) {
  %calls = memref.get_global @calls : memref<i32>
  %old = affine.load %calls[] : memref<i32>
  %new = arith.addi %old, %x : i32
  affine.store %new, %calls[] : memref<i32>
  linalg.fill ins(%x : i32) outs(%unread : memref<8xi32>)
  linalg.fill ins(%x : i32) outs(%read : memref<8xi32>)
  %exported = memref.get_global @exported : memref<i32>
  affine.store %x, %exported[] : memref<i32>
  return
}

func.func @main(%x: i32) -> i32 {
  %a = memref.alloca() : memref<8xi32>
  %b = memref.alloca() : memref<8xi32>
  call @log(%a, %b, %x) : (memref<8xi32>, memref<8xi32>, i32) -> ()
  %y = affine.load %b[3] : memref<8xi32>
  return %y : i32
}
