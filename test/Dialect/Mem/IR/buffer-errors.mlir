// RUN: mem-opt %s --split-input-file --convert-from-mem --verify-diagnostics

func.func @too_few_indices(%m: memref<4x4xf32>, %i: index) {
  // expected-error @below {{must name a position in each dimension}}
  %p = mem.element "memref.load" %m[%i] : memref<4x4xf32>, f32
  return
}

// -----

func.func @other_type(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{must name an element of 'memref<4xf32>', or a vector}}
  %p = mem.element "memref.load" %m[%i] : memref<4xf32>, i32
  return
}

// -----

func.func @address_leaves(%m: memref<4xf32>, %i: index) -> !llvm.ptr {
  %io = mem.entry
  %p = mem.element "memref.load" %m[%i] : memref<4xf32>, f32
  // expected-error @below {{uses a 'mem.element', but not as the address of a load or store}}
  return %p : !llvm.ptr
}

// -----

func.func @no_access(%m: memref<4xf32>, %i: index) -> f32 {
  %io = mem.entry
  // expected-error @below {{stands for 'func.call_indirect', which has no memory model}}
  %p = mem.element "func.call_indirect" %m[%i] : memref<4xf32>, f32
  %x = mem.load %p : f32
  return %x : f32
}

// -----

func.func @bad_positions(%m: memref<4xf32>, %i: index) -> f32 {
  %io = mem.entry
  // expected-error @below {{must list each position of its op's operands once}}
  %p = mem.element "memref.load" %m[%i] {positions = array<i32: 0, 7>} : memref<4xf32>, f32
  %x = mem.load %p : f32
  return %x : f32
}

// -----

func.func @no_result() -> f32 {
  %io = mem.entry
  // expected-error @below {{must end in a 'mem.yield' of its results}}
  %x = mem.wrap -> f32 {
    mem.yield
  }
  return %x : f32
}

// -----

func.func @not_wrapped(%m: memref<4xf32>, %i: index) -> f32 {
  // expected-note @below {{encoded by this 'mem.entry'}}
  %io = mem.entry
  // expected-error @below {{needs tokens in an encoded function}}
  %x = memref.load %m[%i] : memref<4xf32>
  return %x : f32
}
