// RUN: mem-opt %s --coll-simplify | FileCheck %s

// CHECK-LABEL: func @forwards(
// CHECK-SAME:    %[[X:[^:]+]]: i64
// CHECK-NEXT:    llvm.return %[[X]]
llvm.func @forwards(%x: i64) -> i64 {
  %empty = coll.new : !coll.assoc<i64, i64>
  %map = coll.insert %empty[%x], %x : !coll.assoc<i64, i64>
  %y = coll.read %map[%x] : !coll.assoc<i64, i64>
  llvm.return %y : i64
}

// CHECK-LABEL: func @not_without_collections(
// CHECK:         llvm.add
llvm.func @not_without_collections(%x: i64) {
  %unused = llvm.add %x, %x : i64
  llvm.return
}

// CHECK-LABEL: func @invariant_argument(
// CHECK-SAME:    %[[SEQ:[^:]+]]: !coll.seq<i64>
// CHECK-NOT:     ^{{.*}}!coll.seq
// CHECK:         return %[[SEQ]]
func.func @invariant_argument(%seq: !coll.seq<i64>, %again: i1) -> !coll.seq<i64> {
  cf.br ^outer(%seq : !coll.seq<i64>)
^outer(%a: !coll.seq<i64>):
  cf.br ^inner(%a : !coll.seq<i64>)
^inner(%b: !coll.seq<i64>):
  cf.cond_br %again, ^inner(%b : !coll.seq<i64>), ^latch
^latch:
  cf.cond_br %again, ^outer(%b : !coll.seq<i64>), ^exit
^exit:
  return %b : !coll.seq<i64>
}

// CHECK-LABEL: func @not_a_changed_argument(
// CHECK:       ^{{.*}}(%[[OLD:.*]]: !coll.seq<i64>):
// CHECK:         coll.insert %[[OLD]]
func.func @not_a_changed_argument(%seq: !coll.seq<i64>, %again: i1) -> !coll.seq<i64> {
  cf.br ^loop(%seq : !coll.seq<i64>)
^loop(%old: !coll.seq<i64>):
  %new = coll.insert %old[end] : !coll.seq<i64>
  cf.cond_br %again, ^loop(%new : !coll.seq<i64>), ^exit
^exit:
  return %new : !coll.seq<i64>
}

func.func private @outside(!llvm.ptr)

// CHECK-LABEL: func @copy_in_a_local(
// CHECK-SAME:    %{{.*}}: !coll.seq<i64>, %{{.*}}: i64, %[[Y:[^:]+]]: i64
// CHECK-NOT:     llvm.
// CHECK:         return %[[Y]]
func.func @copy_in_a_local(%seq: !coll.seq<i64>, %x: i64, %y: i64) -> i64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %local = llvm.alloca %one x !llvm.struct<(i64, i64)> : (i32) -> !llvm.ptr
  %byOffset = llvm.getelementptr %local[8] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %y, %byOffset : i64, !llvm.ptr
  llvm.store %x, %local : i64, !llvm.ptr
  cf.br ^later
^later:
  %byField = llvm.getelementptr %local[0, 1]
      : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i64, i64)>
  %z = llvm.load %byField : !llvm.ptr -> i64
  return %z : i64
}

// CHECK-LABEL: func @not_if_it_escapes_or_may_change(
// CHECK-COUNT-3: llvm.load
func.func @not_if_it_escapes_or_may_change(%seq: !coll.seq<i64>, %x: i64, %y: i64, %byte: i8, %c: i1)
    -> (i64, i64, i64) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %escapes = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  %patched = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  %maybe = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  llvm.store %x, %escapes : i64, !llvm.ptr
  call @outside(%escapes) : (!llvm.ptr) -> ()
  llvm.store %x, %patched : i64, !llvm.ptr
  llvm.store %byte, %patched : i8, !llvm.ptr
  llvm.store %x, %maybe : i64, !llvm.ptr
  scf.if %c {
    llvm.store %y, %maybe : i64, !llvm.ptr
  }
  %0 = llvm.load %escapes : !llvm.ptr -> i64
  %1 = llvm.load %patched : !llvm.ptr -> i64
  %2 = llvm.load %maybe : !llvm.ptr -> i64
  return %0, %1, %2 : i64, i64, i64
}

// The counter and the seq only serve themselves. What the call takes stays.
// CHECK-LABEL: func @idle_cycle(
// CHECK-NOT:     {{coll.insert|arith.addi}}
// CHECK:       ^{{.*}}(%[[POINTER:[^:]+]]: !llvm.ptr):
// CHECK-NEXT:    call @outside(%[[POINTER]])
// CHECK-NOT:     {{coll.insert|arith.addi}}
// CHECK:         return
func.func @idle_cycle(%seq: !coll.seq<i64>, %x: i64, %start: !llvm.ptr) {
  cf.br ^loop(%seq, %start, %x : !coll.seq<i64>, !llvm.ptr, i64)
^loop(%old: !coll.seq<i64>, %pointer: !llvm.ptr, %count: i64):
  call @outside(%pointer) : (!llvm.ptr) -> ()
  %new = coll.insert %old[end], %count : !coll.seq<i64>
  %more = arith.addi %count, %x : i64
  %next = llvm.getelementptr %pointer[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %way = llvm.load %next : !llvm.ptr -> i32
  llvm.switch %way : i32, ^exit [
    1: ^loop(%new, %next, %more : !coll.seq<i64>, !llvm.ptr, i64),
    2: ^loop(%old, %pointer, %more : !coll.seq<i64>, !llvm.ptr, i64)]
^exit:
  return
}
