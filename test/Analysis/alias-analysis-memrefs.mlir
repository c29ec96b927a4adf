// RUN: memopt-test-alias-analysis %s alone | FileCheck %s

!half = memref<4x2xi32, strided<[4, 1], offset: ?>>

// CHECK:      "a" "a": MustAlias
// CHECK-NEXT: "a" "b": NoAlias
// CHECK-NEXT: "a" "left": MayAlias
// CHECK:      "left" "right": NoAlias
// CHECK-NEXT: "left" "middle": MayAlias
// CHECK:      "store" "a": NoModRef
// CHECK-NEXT: "store" "b": Mod{{$}}
func.func private @kernel(%p: memref<4x4xi32>, %q: memref<4x4xi32>, %i: index, %x: i32) {
  %a = memref.cast %p {name = "a"} : memref<4x4xi32> to memref<?x4xi32>
  %b = memref.cast %q {name = "b"} : memref<4x4xi32> to memref<?x4xi32>
  %left = memref.subview %p[0, 0] [4, 2] [1, 1] {name = "left"}
      : memref<4x4xi32> to memref<4x2xi32, strided<[4, 1]>>
  %right = memref.subview %p[0, 2] [4, 2] [1, 1] {name = "right"}
      : memref<4x4xi32> to memref<4x2xi32, strided<[4, 1], offset: 2>>
  %middle = memref.subview %p[0, %i] [4, 2] [1, 1] {name = "middle"} : memref<4x4xi32> to !half
  memref.store %x, %q[%i, %i] {name = "store"} : memref<4x4xi32>
  return
}

func.func @entry(%i: index, %x: i32) {
  %p = memref.alloca() : memref<4x4xi32>
  %q = memref.alloca() : memref<4x4xi32>
  call @kernel(%p, %q, %i, %x) : (memref<4x4xi32>, memref<4x4xi32>, index, i32) -> ()
  return
}
