// In the encoded text, no op is of the `memref` dialect. Reading it must still load that.
// RUN: mem-opt %s --convert-to-mem | mem-opt --convert-from-mem | FileCheck %s

// CHECK: memref.load
func.func @f(%m: memref<f32>) -> f32 {
  %x = memref.load %m[] : memref<f32>
  return %x : f32
}
