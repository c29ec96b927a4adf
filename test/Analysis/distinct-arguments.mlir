// Two memref arguments are distinct if they are at each call, whatever their points-to sets are.

// RUN: mem-opt %s --mem-optimize | FileCheck %s

// CHECK-LABEL: func private @swapped(
// CHECK-NOT:     memref.load
func.func private @swapped(%a: memref<f32>, %b: memref<f32>, %x: f32, %y: f32) -> f32 {
  memref.store %x, %a[] : memref<f32>
  memref.store %y, %b[] : memref<f32>
  %r = memref.load %a[] : memref<f32>
  return %r : f32
}

// CHECK-LABEL: func private @forwards(
func.func private @forwards(%a: memref<f32>, %b: memref<f32>, %x: f32, %y: f32) -> f32 {
  %r = call @swapped(%b, %a, %x, %y) : (memref<f32>, memref<f32>, f32, f32) -> f32
  return %r : f32
}

// CHECK-LABEL: func private @passed_twice(
// CHECK:         memref.load
func.func private @passed_twice(%a: memref<f32>, %b: memref<f32>, %x: f32, %y: f32) -> f32 {
  memref.store %x, %a[] : memref<f32>
  memref.store %y, %b[] : memref<f32>
  %r = memref.load %a[] : memref<f32>
  return %r : f32
}

// CHECK-LABEL: func private @address_taken(
// CHECK:         memref.load
func.func private @address_taken(%a: memref<f32>, %b: memref<f32>, %x: f32, %y: f32) -> f32 {
  memref.store %x, %a[] : memref<f32>
  memref.store %y, %b[] : memref<f32>
  %r = memref.load %a[] : memref<f32>
  return %r : f32
}

// CHECK-LABEL: func private @has_c_wrapper(
// CHECK:         memref.load
func.func private @has_c_wrapper(%a: memref<f32>, %b: memref<f32>, %x: f32, %y: f32) -> f32
    attributes {llvm.emit_c_interface} {
  memref.store %x, %a[] : memref<f32>
  memref.store %y, %b[] : memref<f32>
  %r = memref.load %a[] : memref<f32>
  return %r : f32
}

// CHECK-LABEL: func private @recursive(
// CHECK:         memref.load
func.func private @recursive(%a: memref<f32>, %b: memref<f32>, %x: f32, %y: f32) -> f32 {
  memref.store %x, %a[] : memref<f32>
  memref.store %y, %b[] : memref<f32>
  %r = memref.load %a[] : memref<f32>
  %again = arith.cmpf ogt, %r, %y : f32
  scf.if %again {
    %s = func.call @recursive(%a, %a, %x, %y) : (memref<f32>, memref<f32>, f32, f32) -> f32
  }
  return %r : f32
}

// CHECK-LABEL: func @entry(
func.func @entry(%old: memref<f32>, %x: f32, %y: f32) -> memref<f32> {
  %new = memref.alloc() : memref<f32>
  %0 = call @swapped(%old, %new, %x, %y) : (memref<f32>, memref<f32>, f32, f32) -> f32
  %1 = call @forwards(%old, %new, %0, %y) : (memref<f32>, memref<f32>, f32, f32) -> f32
  %2 = call @passed_twice(%old, %new, %1, %y) : (memref<f32>, memref<f32>, f32, f32) -> f32
  %3 = call @passed_twice(%new, %new, %2, %y) : (memref<f32>, memref<f32>, f32, f32) -> f32
  %4 = call @address_taken(%old, %new, %3, %y) : (memref<f32>, memref<f32>, f32, f32) -> f32
  %f = constant @address_taken : (memref<f32>, memref<f32>, f32, f32) -> f32
  %5 = call_indirect %f(%new, %new, %4, %y) : (memref<f32>, memref<f32>, f32, f32) -> f32
  %6 = call @has_c_wrapper(%old, %new, %5, %y) : (memref<f32>, memref<f32>, f32, f32) -> f32
  %7 = call @recursive(%old, %new, %6, %y) : (memref<f32>, memref<f32>, f32, f32) -> f32
  return %new : memref<f32>
}
