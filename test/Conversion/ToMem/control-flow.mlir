// RUN: mem-opt %s --convert-llvm-to-mem | FileCheck %s
// RUN: mem-opt %s -o %t.before
// RUN: mem-opt %s --convert-llvm-to-mem | mem-opt --convert-mem-to-llvm -o %t.after
// RUN: mem-opt %t.before -o %t.reread
// RUN: diff %t.reread %t.after

#progress = #llvm.loop_annotation<mustProgress = true>
llvm.func @outside() -> i32
llvm.func @personality(...) -> i32

// CHECK-LABEL: func @loop_that_ends(
// CHECK:       ^bb1(%[[IN:[^:]+]]: !mem.state<0>):
// CHECK-NEXT:    %[[OUT:.+]] = mem.store %arg1, %arg0 writes(%[[IN]]<0>)
// CHECK-NEXT:    mem.cond_br %arg2, ^bb1(%[[OUT]] : !mem.state<0>), ^bb2 {branch_weights = array<i32: 9, 1>, loop_annotation =
llvm.func @loop_that_ends(%p: !llvm.ptr, %v: i32, %c: i1) {
  llvm.br ^loop
^loop:
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.cond_br %c weights([9, 1]), ^loop, ^exit {loop_annotation = #progress}
^exit:
  llvm.return
}

// CHECK-LABEL: func @irreducible(
// CHECK:       ^bb1(%{{[^:]+}}: !mem.state<0>, %{{[^:]+}}: !mem.io):
// CHECK:       ^bb2(%{{[^:]+}}: !mem.state<0>, %{{[^:]+}}: !mem.io):
// CHECK:         mem.spin
llvm.func @irreducible(%p: !llvm.ptr, %v: i32, %c: i1) {
  llvm.cond_br %c, ^first, ^second
^first:
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.br ^second
^second:
  llvm.cond_br %c, ^first, ^exit
^exit:
  llvm.return
}

// CHECK-LABEL: func @no_merge_for_a_dead_state(
// CHECK-NOT:     !mem.state
// CHECK:         mem.return
llvm.func @no_merge_for_a_dead_state(%v: i32, %c: i1) {
  %slot = llvm.alloca %v x i32 : (i32) -> !llvm.ptr
  llvm.cond_br %c, ^then, ^exit
^then:
  llvm.store %v, %slot : i32, !llvm.ptr
  llvm.br ^exit
^exit:
  llvm.return
}

// CHECK-LABEL: func @many_ways(
// CHECK:         llvm.switch %arg1 : i32, ^bb2(%arg1, %[[IN:[^ ]+]] : i32, !mem.state<0>) [
// CHECK-NEXT:      1: ^bb1,
// CHECK-NEXT:      2: ^bb2(%arg1, %[[IN]] : i32, !mem.state<0>)
// CHECK:         %[[OUT:.+]] = mem.store
// CHECK:         llvm.indirectbr
// CHECK-NEXT:      ^bb2(%arg1, %[[OUT]] : i32, !mem.state<0>)
llvm.func @many_ways(%p: !llvm.ptr, %v: i32) -> i32 {
  llvm.switch %v : i32, ^exit(%v : i32) [1: ^write, 2: ^exit(%v : i32)] {branch_weights = array<i32: 1, 2, 3>}
^write:
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.indirectbr %p : !llvm.ptr, [^exit(%v : i32)]
^exit(%r: i32):
  llvm.return %r : i32
^unreachable:
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.br ^exit(%v : i32)
}

// CHECK-LABEL: func @shared_landing_pad(
// CHECK:         %{{.+}}, %[[FIRST:.+]], %[[FIRST_IO:.+]] = mem.invoke @outside()
// CHECK-NEXT:    mem.invoke_br ^bb1, ^bb3(%arg0, %[[FIRST]], %[[FIRST_IO]] :
// CHECK:         %{{.+}}, %[[SECOND:.+]], %[[SECOND_IO:.+]] = mem.invoke @outside(%arg0) writes(%[[FIRST]]<0>)
// CHECK-NEXT:    mem.invoke_br ^bb2, ^bb3(%arg0, %[[SECOND]], %[[SECOND_IO]] :
// CHECK:       ^bb3(%{{.+}}: i32, %[[STATE:.+]]: !mem.state<0>, %[[IO:.+]]: !mem.io):
// CHECK:         mem.resume %{{.+}} reads(%[[STATE]]<0>) io(%[[IO]])
llvm.func @shared_landing_pad(%v: i32) -> i32 attributes {personality = @personality} {
  %x = llvm.invoke @outside() to ^next unwind ^pad(%v : i32) : () -> i32
^next:
  %y = llvm.invoke @outside() to ^exit unwind ^pad(%v : i32) ["tag"(%v : i32)] : () -> i32
^exit:
  llvm.return %y : i32
^pad(%last: i32):
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %e : !llvm.struct<(ptr, i32)>
}

// A region passes only what it writes.
// CHECK-LABEL: func @regions(
// CHECK:         scf.for {{.+}} -> (!mem.state<0>)
// CHECK:           scf.if %arg2 -> (!mem.state<0>)
// CHECK:             mem.store
// CHECK:           } else {
// CHECK:         scf.if %arg2 -> (i32)
// CHECK:           mem.load
// CHECK:         scf.while {{.+}} -> (i32, !mem.io)
// CHECK:           mem.spin
llvm.func @regions(%p: !llvm.ptr, %v: i32, %c: i1) -> i32 {
  scf.for %i = %v to %v step %v : i32 {
    scf.if %c {
      llvm.store %i, %p : i32, !llvm.ptr
    }
  }
  %x = scf.if %c -> i32 {
    %y = llvm.load %p : !llvm.ptr -> i32
    scf.yield %y : i32
  } else {
    scf.yield %v : i32
  }
  %z = scf.while (%k = %x) : (i32) -> i32 {
    scf.condition(%c) %k : i32
  } do {
  ^bb0(%k: i32):
    scf.yield %k : i32
  }
  llvm.return %z : i32
}
