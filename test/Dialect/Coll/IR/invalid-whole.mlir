// The errors of recursive and opaque types, and of the ops on whole collections.

// RUN: mem-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{this is not written inside a tuple with the name 'a'}}
func.func private @f(!coll.tuple<"b", !coll.seq<!coll.self<"a">>>)

// -----

// expected-error @+1 {{the tuple 'a' can hold itself only inside a seq, an assoc or a ref}}
func.func private @f(!coll.tuple<"a", !coll.array<1 x !coll.tuple<!coll.self<"a">>>>)

// -----

// expected-error @+1 {{a tuple's name cannot be empty}}
func.func private @f(!coll.tuple<"", i8>)

// -----

// expected-error @+1 {{expected as key}}
func.func private @f(!coll.tuple<"a", !coll.assoc<!coll.self<"a">, i8>>)

// -----

// expected-error @+1 {{with 'destroy' or 'move' needs 'copy'}}
func.func private @f(!coll.opaque<size = 1, destroy = "d">)

// -----

// expected-error @+1 {{the name of a function cannot be empty}}
func.func private @f(!coll.opaque<size = 1, copy = "">)

// -----

// expected-error @+1 {{expected as key}}
func.func private @f(!coll.assoc<!coll.opaque<size = 1, hash = "h">, i8>)

// -----

// expected-error @+1 {{choose from 'ordered'}}
func.func private @f(!coll.assoc<!coll.opaque<size = 1, less = "l">, i8, hash>)

// -----

func.func @f() {
  // expected-error @+1 {{is a string, so it must be a seq of 'i8'}}
  %0 = coll.constant "a" : !coll.seq<i32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs a dense tensor of 'i32' with one dimension}}
  %0 = coll.constant dense<1> : tensor<2x2xi32> : !coll.seq<i32>
  return
}

// -----

func.func @f(%m: !coll.assoc<i8, none>) {
  // expected-error @+1 {{needs a path to a seq or an ordered assoc}}
  %0 = coll.slice %m : !coll.assoc<i8, none>
  return
}

// -----

func.func @f(%m: !coll.assoc<i8, none>, %k: i8) {
  // expected-error @+1 {{needs a path to an ordered assoc}}
  %0 = coll.cursor.lower_bound %m, %k : !coll.assoc<i8, none>
  return
}

// -----

func.func @f(%s: !coll.seq<!coll.opaque<size = 1>>, %x: !coll.opaque<size = 1>) {
  // expected-error @+1 {{needs a path to a seq whose elements can be compared}}
  %0 = coll.find %s, %x : !coll.seq<!coll.opaque<size = 1>>
  return
}

// -----

func.func @f(%x: memref<2xi8>) {
  // expected-error @+1 {{cannot compare values of type}}
  %0 = coll.equal %x, %x : memref<2xi8>
  return
}

// -----

func.func @f(%m: !coll.assoc<i8, none>) {
  // expected-error @+1 {{needs a type with an order}}
  %0 = coll.compare %m, %m : !coll.assoc<i8, none>
  return
}

// -----

func.func @f(%t: !coll.tuple<"t", !coll.seq<!coll.self<"t">>>) {
  // expected-error @+1 {{needs a type with an order}}
  %0 = coll.compare %t, %t : !coll.tuple<"t", !coll.seq<!coll.self<"t">>>
  return
}

// -----

func.func @f(%s: !coll.seq<i32>) {
  // expected-error @+1 {{needs a path to an assoc}}
  %0 = coll.intersect %s, %s : !coll.seq<i32>
  return
}

// -----

func.func @f(%s: !coll.seq<!coll.assoc<i8, none>>) {
  // expected-error @+1 {{has no natural order}}
  %0 = coll.sort %s : !coll.seq<!coll.assoc<i8, none>>
  return
}

// -----

func.func @f(%s: !coll.seq<!coll.assoc<i8, none>>) {
  // expected-error @+1 {{needs a key with an order}}
  %0 = coll.sort %s : !coll.seq<!coll.assoc<i8, none>> by (%x) { coll.result %x : !coll.assoc<i8, none> }
  return
}

// -----

func.func @f(%s: !coll.seq<i32>) {
  // expected-error @+1 {{its region must yield an 'i1', not 'i32'}}
  %0 = coll.sort %s : !coll.seq<i32> by (%a, %b) { coll.result %a : i32 }
  return
}

// -----

func.func @f(%s: !coll.seq<i32>) {
  // expected-error @+1 {{needs a region that takes one or two of 'i32'}}
  %0 = coll.sort %s : !coll.seq<i32> by (%a, %b, %c) { coll.result %a : i32 }
  return
}

// -----

func.func @f(%s: !coll.seq<i32>) {
  // expected-error @+1 {{must end its region with a 'coll.result' of one value}}
  %0 = coll.sort %s : !coll.seq<i32> by (%a) { coll.result }
  return
}

// -----

func.func @f(%s: !coll.seq<i32>) {
  // expected-error @+1 {{cannot be stable; only a sort can}}
  %0:2 = coll.heap.pop stable %s : !coll.seq<i32>
  return
}

// -----

func.func @f(%s: !coll.seq<i32>) {
  // expected-error @+1 {{@g is not a 'func.func'}}
  %0 = coll.sort %s : !coll.seq<i32> by @g()
  return
}

// -----

func.func @f(%s: !coll.seq<i32>) {
  // expected-error @+1 {{as 'memref<?xi32>' or '!llvm.ptr', but not as 'memref<4xi32>'}}
  coll.view %s as %m : !coll.seq<i32> -> memref<4xi32> { coll.result }
  return
}

// -----

func.func @f(%s: !coll.seq<!coll.assoc<i8, none>>) {
  // expected-error @+1 {{needs a seq of scalars}}
  coll.view %s as %m : !coll.seq<!coll.assoc<i8, none>> -> !llvm.ptr { coll.result }
  return
}

// -----

func.func @f(%s: !coll.seq<i32>) {
  // expected-error @+1 {{yields its buffer, which is not valid after it}}
  %0 = coll.view %s as %m : !coll.seq<i32> -> !llvm.ptr -> (!llvm.ptr) { coll.result %m : !llvm.ptr }
  return
}

// -----

func.func @f(%s: !coll.seq<i32>) {
  // expected-error @+1 {{must end its region with a 'coll.result' of ('i8')}}
  %0:2 = coll.modify %s as %m : !coll.seq<i32> -> !llvm.ptr -> (i8) { coll.result }
  return
}

// -----

func.func @f(%x: i64) {
  // expected-error @+1 {{needs an '!llvm.ptr', but found 'i64'}}
  %0 = coll.opaque.new %x : i64 -> !coll.opaque<size = 1>
  return
}

// -----

func.func private @g(i8) -> i8
func.func @f(%s: !coll.seq<i32>, %z: i8) {
  // expected-error @+1 {{needs @g to have the type '(i8, i8) -> i8'}}
  %0 = coll.fold %i, %x in %s iter_args(%a = %z) -> (i8) combine @g : !coll.seq<i32> { coll.yield %a : i8 }
  return
}

// -----

func.func @f(%s: !coll.seq<i32>) {
  // expected-error @+1 {{is only for a fold}}
  %0 = coll.update %i, %x in %s combine @f : !coll.seq<i32> { coll.yield %x : i32 }
  return
}
