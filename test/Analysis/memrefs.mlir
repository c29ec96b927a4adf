// RUN: mem-opt %s --mem-print-points-to=cross-check -o /dev/null | FileCheck %s
// RUN: mem-opt %s --convert-to-mem --mem-print-mod-ref -o /dev/null | FileCheck %s --check-prefix=EFFECTS
// RUN: mem-opt %s --mem-print-mod-ref -o /dev/null | FileCheck %s --check-prefix=EFFECTS
// RUN: mem-opt %s --mem-print-points-to=entry-points=main -o /dev/null | FileCheck %s --check-prefix=ENTRY
// RUN: not mem-opt %s --mem-optimize=entry-points=mian 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: 'entry-points' names 'mian', which no module has

// CHECK:      {{^}}  global "table" ->
// CHECK-NEXT: {{^}}  escaped global "public" ->
// ENTRY:      {{^}}  global "public" ->
memref.global "private" @table : memref<1xmemref<8xi32>> = uninitialized
memref.global @public : memref<8xi32> = uninitialized

// CHECK:      {{^}}  heap "main.0" ->
// CHECK-NEXT: {{^}}  stack "main.1" ->
// CHECK-NEXT: {{^}}  escaped heap "main.2" ->

// CHECK-LABEL: function @set
// CHECK-NEXT:    %arg0 -> {escaped external "*", heap "main.0", stack "main.1"}
// ENTRY-LABEL: function @set
// ENTRY-NEXT:    %arg0 -> {heap "main.0", stack "main.1"}
func.func @set(%m: memref<8xi32>, %x: i32) {
  affine.store %x, %m[0] : memref<8xi32>
  return
}

// CHECK-LABEL:   function @main
// EFFECTS-LABEL: function @main
func.func @main(%c: i1, %x: i32) -> index {
  %a = memref.alloc() : memref<8xi32>
  %b = memref.alloca() : memref<8xi32>
  // CHECK: (memref.subview) -> {heap "main.0"+16}
  %half = memref.subview %a[4] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 4>>
  // CHECK: (arith.select) -> {heap "main.0", stack "main.1"}
  %either = arith.select %c, %a, %b : memref<8xi32>
  %table = memref.get_global @table : memref<1xmemref<8xi32>>
  affine.store %a, %table[0] : memref<1xmemref<8xi32>>
  // CHECK: (affine.load) -> {heap "main.0"}
  %row = affine.load %table[0] : memref<1xmemref<8xi32>>
  // CHECK: (affine.for) -> {heap "main.0", stack "main.1"}
  %last = affine.for %i = 0 to 3 iter_args(%carried = %a) -> memref<8xi32> {
    affine.yield %b : memref<8xi32>
  }
  // Each call writes only what it passes.
  // EFFECTS-NEXT: call @set: reads {} writes {heap "main.0"}
  // EFFECTS-NEXT: call @set: reads {} writes {stack "main.1"}
  call @set(%row, %x) : (memref<8xi32>, i32) -> ()
  call @set(%b, %x) : (memref<8xi32>, i32) -> ()
  %d = memref.alloc() : memref<8xi32>
  %address = memref.extract_aligned_pointer_as_index %d : memref<8xi32> -> index
  return %address : index
}
