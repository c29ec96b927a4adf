// RUN: mem-opt %s --mem-simplify-buffers | FileCheck %s

!large = memref<1024xf32>
!strided = memref<1024xf32, strided<[2]>>
func.func private @outside()
func.func private @keep(!large)

// CHECK-LABEL: func @reads_source(
// CHECK-NEXT:    memref.load %arg0
// CHECK-NEXT:    return
func.func @reads_source(%a: !strided, %i: index) -> f32 {
  %t = memref.alloc() : !large
  memref.copy %a, %t : !strided to !large
  %x = memref.load %t[%i] : !large
  memref.dealloc %t : !large
  return %x : f32
}

// CHECK-LABEL: func @source_may_change(
// CHECK:         memref.copy
func.func @source_may_change(%a: !large, %i: index) -> f32 {
  %t = memref.alloc() : !large
  memref.copy %a, %t : !large to !large
  call @outside() : () -> ()
  %x = memref.load %t[%i] : !large
  return %x : f32
}

// CHECK-LABEL: func @source_is_freed(
// CHECK:         memref.copy
func.func @source_is_freed(%a: !large, %i: index) -> f32 {
  %t = memref.alloc() : !large
  memref.copy %a, %t : !large to !large
  memref.dealloc %a : !large
  %x = memref.load %t[%i] : !large
  return %x : f32
}

// CHECK-LABEL: func @copy_is_written(
// CHECK:         memref.copy
func.func @copy_is_written(%a: !large, %i: index, %y: f32) -> f32 {
  %t = memref.alloc() : !large
  memref.copy %a, %t : !large to !large
  affine.store %y, %t[0] : !large
  %x = memref.load %t[%i] : !large
  return %x : f32
}

// CHECK-LABEL: func @vector_needs_unit_stride(
// CHECK:         memref.copy
func.func @vector_needs_unit_stride(%a: !strided, %i: index) -> vector<4xf32> {
  %t = memref.alloc() : !large
  memref.copy %a, %t : !strided to !large
  %v = vector.load %t[%i] : !large, vector<4xf32>
  return %v : vector<4xf32>
}

// CHECK-LABEL: func @updates_in_place(
// CHECK-NEXT:    memref.store %arg2, %arg0
// CHECK-NEXT:    return
func.func @updates_in_place(%a: !large, %i: index, %x: f32) {
  %t = memref.alloc() : !large
  memref.copy %a, %t : !large to !large
  memref.store %x, %t[%i] : !large
  memref.copy %t, %a : !large to !large
  memref.dealloc %t : !large
  return
}

// CHECK-LABEL: func @target_is_made_later(
// CHECK-NEXT:    %[[TARGET:.*]] = memref.alloc
// CHECK-NEXT:    linalg.fill {{.*}} outs(%[[TARGET]]
// CHECK-NEXT:    return %[[TARGET]]
func.func @target_is_made_later(%x: f32) -> !large {
  %t = memref.alloc() : !large
  linalg.fill ins(%x : f32) outs(%t : !large)
  %target = memref.alloc() : !large
  memref.copy %t, %target : !large to !large
  memref.dealloc %t : !large
  return %target : !large
}

// CHECK-LABEL: func @target_may_be_read(
// CHECK:         memref.copy
func.func @target_may_be_read(%a: !large, %b: !large, %x: f32) -> f32 {
  %t = memref.alloc() : !large
  linalg.fill ins(%x : f32) outs(%t : !large)
  %old = affine.load %b[0] : !large
  memref.copy %t, %a : !large to !large
  return %old : f32
}

// CHECK-LABEL: func @may_stop_before_the_copy(
// CHECK:         memref.copy
func.func @may_stop_before_the_copy(%a: !large, %x: f32, %c: i1) {
  %t = memref.alloc() : !large
  linalg.fill ins(%x : f32) outs(%t : !large)
  cf.assert %c, "stop"
  memref.copy %t, %a : !large to !large
  return
}

// CHECK-LABEL: func @allocated_once(
// CHECK-NEXT:    memref.alloc
// CHECK-NEXT:    affine.for
// CHECK-NEXT:      affine.for
// CHECK-NEXT:        call
// CHECK-NEXT:      }
// CHECK-NEXT:    }
// CHECK-NEXT:    memref.dealloc
func.func @allocated_once(%n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %t = memref.alloc() : !large
      func.call @keep(%t) : (!large) -> ()
      memref.dealloc %t : !large
    }
  }
  return
}

// CHECK-LABEL: func @computed_by_calls(
// CHECK-NEXT:    memref.alloc(
// CHECK-NEXT:    affine.for
func.func @computed_by_calls(%n: index) {
  affine.for %i = 0 to %n {
    %t = memref.alloc() : !large
    linalg.map outs(%t : !large) (%old: f32) {
      func.call @outside() : () -> ()
      linalg.yield %old : f32
    }
    memref.dealloc %t : !large
  }
  return
}

// CHECK-LABEL: func @stays_in_its_loop(
// CHECK-NEXT:    affine.for
// CHECK-COUNT-3:   memref.alloc(
func.func @stays_in_its_loop(%n: index, %first: !large) -> !large {
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> !large {
    %kept = memref.alloc() : !large
    func.call @keep(%kept) : (!large) -> ()
    %growing = memref.alloc(%i) : memref<?xf32>
    memref.dealloc %growing : memref<?xf32>
    %carried = memref.alloc() : !large
    affine.yield %carried : !large
  }
  return %last : !large
}

// CHECK-LABEL: func @on_stack(
// CHECK-SAME:    no_inline
// CHECK-NEXT:    memref.alloca() {alignment = 64
// CHECK-NOT:     memref.dealloc
func.func @on_stack(%i: index) -> f32 {
  %t = memref.alloc() {alignment = 64} : memref<8xf32>
  %x = memref.load %t[%i] : memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return %x : f32
}

// CHECK-LABEL: func @recursive(
// CHECK-NOT:     memref.alloca
func.func @recursive(%i: index) {
  %t = memref.alloc() : memref<8xf32>
  call @on_stack(%i) : (index) -> f32
  call @recursive(%i) : (index) -> ()
  memref.dealloc %t : memref<8xf32>
  return
}

// CHECK-LABEL: func @one_for_each_thread(
// CHECK-NEXT:    scf.forall
// CHECK-NEXT:      memref.alloc(
func.func @one_for_each_thread() {
  scf.forall (%i) in (4) {
    %t = memref.alloc() : memref<8xf32>
    memref.dealloc %t : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func @outlives_the_call(
// CHECK-NEXT:    memref.alloc(
func.func @outlives_the_call(%x: f32) {
  %t = memref.alloc() : memref<f32>
  %token = async.execute {
    memref.store %x, %t[] : memref<f32>
    async.yield
  }
  return
}

// CHECK-LABEL: func @returned(
// CHECK-NEXT:    memref.alloc(
func.func @returned() -> memref<8xf32> {
  %t = memref.alloc() : memref<8xf32>
  return %t : memref<8xf32>
}

// A transfer of one element that is a vector needs a unit stride too.
// CHECK-LABEL: func @vector_element_with_stride(
// CHECK:         memref.copy
func.func @vector_element_with_stride(%source: memref<400xvector<2xi32>, strided<[2]>>, %i: index,
                                      %padding: vector<2xi32>) -> vector<2xi32> {
  %copy = memref.alloc() : memref<400xvector<2xi32>>
  memref.copy %source, %copy : memref<400xvector<2xi32>, strided<[2]>> to memref<400xvector<2xi32>>
  %found = vector.transfer_read %copy[%i], %padding : memref<400xvector<2xi32>>, vector<2xi32>
  return %found : vector<2xi32>
}

func.func private @borrows(%m: !large, %i: index) -> f32 {
  %v = memref.load %m[%i] : !large
  return %v : f32
}
// CHECK-LABEL: func @lent_to_callee(
// CHECK-NOT:     memref.copy
// CHECK:         call @borrows(%arg0,
func.func @lent_to_callee(%a: !large, %i: index) -> f32 {
  %t = memref.alloc() : !large
  memref.copy %a, %t : !large to !large
  %v = call @borrows(%t, %i) : (!large, index) -> f32
  memref.dealloc %t : !large
  return %v : f32
}

func.func private @returns_it(%m: !large) -> !large {
  return %m : !large
}
// CHECK-LABEL: func @not_returned_by_callee(
// CHECK:         memref.copy
func.func @not_returned_by_callee(%a: !large, %i: index, %x: f32) {
  %t = memref.alloc() : !large
  memref.copy %a, %t : !large to !large
  %u = call @returns_it(%t) : (!large) -> !large
  memref.store %x, %u[%i] : !large
  memref.dealloc %t : !large
  return
}
