// The functions of an opaque type are called as often as the meaning needs.

// RUN: %run-coll %s %S/Inputs/objects.cpp | FileCheck %s --match-full-lines
// RUN: %run-coll %s %S/Inputs/objects.cpp --coll-optimize --coll-lower=remarks=false \
// RUN:   | FileCheck %s --match-full-lines

!object = !coll.opaque<size = 8, copy = "objectCopy", move = "objectMove",
                       destroy = "objectDestroy", less = "isLess">
!objects = !coll.seq<!object>
!set = !coll.assoc<!object, none>

func.func private @print(i64)
func.func private @objectMake(i64) -> !llvm.ptr
func.func private @objectFree(!llvm.ptr)
func.func private @objectHash(!llvm.ptr) -> i64
func.func private @objectSet(!llvm.ptr, i64)
func.func private @objectReport()

func.func @isLess(%a: !llvm.ptr, %b: !llvm.ptr) -> i1 {
  %x = func.call @objectHash(%a) : (!llvm.ptr) -> i64
  %y = func.call @objectHash(%b) : (!llvm.ptr) -> i64
  %less = arith.cmpi sgt, %x, %y : i64
  return %less : i1
}

func.func private @show(%object: !object) {
  coll.view %object as %address : !object -> !llvm.ptr {
    %number = func.call @objectHash(%address) : (!llvm.ptr) -> i64
    func.call @print(%number) : (i64) -> ()
    coll.result
  }
  return
}

func.func @main() -> i32 {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = arith.constant 100 : i64
  %empty = coll.new : !objects
  %all = scf.for %i = %zero to %count step %one iter_args(%s = %empty) -> !objects : i64 {
    %address = func.call @objectMake(%i) : (i64) -> !llvm.ptr
    %object = coll.opaque.new move %address : !llvm.ptr -> !object
    func.call @objectFree(%address) : (!llvm.ptr) -> ()
    %longer = coll.insert %s[end], %object : !objects
    scf.yield %longer : !objects
  }
  // Growing, sorting and changing in place call none of them.
  %sorted = coll.sort %all : !objects
  %rest, %old = coll.take %sorted[%first] : !objects
  // CHECK: 99
  func.call @show(%old) : (!object) -> ()
  %new = coll.modify %old as %address : !object -> !llvm.ptr {
    func.call @objectSet(%address, %one) : (!llvm.ptr, i64) -> ()
    coll.result
  }
  %changed = coll.write %rest[%first], %new : !objects
  // CHECK-NEXT: 0 copies, 100 moves, 0 destructions
  func.call @objectReport() : () -> ()

  // Only a key that is new is copied. The seq is then dead.
  %none = coll.new : !set
  %set = coll.fold %i, %object in %changed iter_args(%s = %none) -> (!set) : !objects {
    %more = coll.insert %s[%object] : !set
    coll.yield %more : !set
  }
  // CHECK-NEXT: 99 copies, 0 moves, 100 destructions
  func.call @objectReport() : () -> ()
  %cursor = coll.cursor.first %set : !set
  %least = coll.cursor.key %set[at %cursor] : !set
  // CHECK-NEXT: 98
  func.call @show(%least) : (!object) -> ()
  // CHECK-NEXT: 0 copies, 0 moves, 99 destructions
  func.call @objectReport() : () -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}
