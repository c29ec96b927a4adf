// RUN: mem-opt %s --allow-unregistered-dialect --convert-to-mem --verify-diagnostics -o %t
// RUN: FileCheck %s < %t
// RUN: mem-opt %s --allow-unregistered-dialect -o %t.before
// RUN: mem-opt %t --allow-unregistered-dialect --convert-from-mem | diff - %t.before

// An op that cannot carry tokens is one reader and writer, and its body has tokens of its own.
// CHECK-LABEL: func @threads(
// CHECK:         mem.wrap
// CHECK-NEXT:      omp.parallel
// CHECK-NEXT:        %[[START:[^,]*]], %{{.*}} = mem.entry
// CHECK-NEXT:        %[[END:.*]] = mem.store %{{.*}} writes(%[[START]]<0>)
// CHECK-NEXT:        mem.exit reads(%[[END]]<0>)
llvm.func @threads(%p: !llvm.ptr, %v: i32) {
  omp.parallel {
    llvm.store %v, %p : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

// CHECK-LABEL: func @affine(
// CHECK:         %[[END:.*]] = affine.for %[[I:.*]] = 0 to 7 iter_args(%[[STATE:.*]] = %{{.*}}) -> (!mem.state<0>)
// CHECK-NEXT:      %[[P:.*]] = mem.element "affine.load" %arg0[%[[I]]]
// CHECK-NEXT:      mem.load %[[P]] reads(%[[STATE]]<0>) {op_attributes = {kept}} : index
// CHECK:           affine.if {{.*}} -> !mem.state<0>
// CHECK:         mem.exit reads(%[[END]]<0>)
// CHECK-NEXT:    return
func.func @affine(%m: memref<8xindex>) {
  affine.for %i = 0 to 7 {
    %x = affine.load %m[%i + 1] {kept} : memref<8xindex>
    affine.if affine_set<(i) : (i - 2 >= 0)>(%i) {
      affine.store %x, %m[%i] : memref<8xindex>
    } else {
    }
  }
  return
}

// CHECK-LABEL: func @unknown(
// CHECK:         mem.wrap writes({{.*}}) io({{.*}}) {
// CHECK-NEXT:      "other.op"
func.func @unknown(%m: memref<8xf32>) {
  "other.op"(%m) : (memref<8xf32>) -> ()
  return
}

// The size of a wrapped allocation would be no affine symbol.
// CHECK-LABEL: func @size_of_allocation(
// CHECK-NOT:     mem.
func.func @size_of_allocation(%n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %m = memref.alloc(%n) : memref<?xf32>
    %size = memref.dim %m, %c0 : memref<?xf32>
    // expected-warning @below {{'size_of_allocation' is not encoded, since with tokens 'affine.for' op operand cannot be used as a symbol}}
    affine.for %j = 0 to %size {
      affine.store %x, %m[%j] : memref<?xf32>
    }
  }
  return
}

func.func @unknown_branch() {
  // expected-warning @below {{tokens cannot pass through 'other.br', so 'unknown_branch' is not encoded}}
  "other.br"()[^next] : () -> ()
^next:
  return
}
