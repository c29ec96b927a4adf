// RUN: mem-opt %s --convert-llvm-to-mem --mem-simplify | FileCheck %s
// RUN: mem-opt %s --mem-optimize -o /dev/null

llvm.func @use(i32)

// CHECK-LABEL: func @into_regions(
// CHECK-NOT:     mem.load
// CHECK:         mem.call @use(%arg1)
llvm.func @into_regions(%p: !llvm.ptr, %v: i32, %c: i1) {
  llvm.store %v, %p : i32, !llvm.ptr
  scf.if %c {
    %x = llvm.load %p : !llvm.ptr -> i32
    llvm.call @use(%x) : (i32) -> ()
  }
  llvm.return
}

// CHECK-LABEL: func @out_of_switch(
// CHECK:         %s0_{{.+}}, %[[R:.+]] = scf.index_switch
// CHECK:           scf.yield %{{.+}}, %arg1
// CHECK:           scf.yield %{{.+}}, %arg2
// CHECK-NOT:     mem.load
// CHECK:         mem.return %[[R]]
llvm.func @out_of_switch(%p: !llvm.ptr, %v: i32, %w: i32) -> i32 {
  %i = arith.index_cast %v : i32 to index
  scf.index_switch %i
  case 0 {
    llvm.store %v, %p : i32, !llvm.ptr
    scf.yield
  }
  default {
    llvm.store %w, %p : i32, !llvm.ptr
  }
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.return %x : i32
}

// CHECK-LABEL: func @partly_redundant(
// CHECK:         } else {
// CHECK-NEXT:      mem.load
// CHECK-NOT:     mem.load
// CHECK:         mem.return
llvm.func @partly_redundant(%p: !llvm.ptr, %v: i32, %c: i1) -> i32 {
  scf.if %c {
    llvm.store %v, %p : i32, !llvm.ptr
  }
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.return %x : i32
}

// What the first region computes is out of scope after it.
// CHECK-LABEL: func @round_while(
// CHECK-NOT:     mem.load
// CHECK:         mem.return
llvm.func @round_while(%p: !llvm.ptr, %v: i32) -> i32 {
  llvm.store %v, %p : i32, !llvm.ptr
  scf.while : () -> () {
    %x = llvm.load %p : !llvm.ptr -> i32
    %y = llvm.mul %x, %x : i32
    llvm.store %y, %p : i32, !llvm.ptr
    %more = llvm.icmp "ne" %y, %v : i32
    scf.condition(%more)
  } do {
    %x = llvm.load %p : !llvm.ptr -> i32
    %y = llvm.add %x, %v : i32
    llvm.store %y, %p : i32, !llvm.ptr
    scf.yield
  }
  %r = llvm.load %p : !llvm.ptr -> i32
  llvm.return %r : i32
}

// CHECK-LABEL: func @not_element_of_earlier_iteration(
// CHECK:         scf.for
// CHECK:           mem.load
// CHECK:           mem.store
// CHECK:           scf.yield
llvm.func @not_element_of_earlier_iteration(%p: !llvm.ptr, %low: i64, %high: i64, %step: i64) {
  scf.for %i = %low to %high step %step : i64 {
    %at = llvm.getelementptr %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
    %x = llvm.load %at : !llvm.ptr -> i64
    %y = llvm.add %x, %x : i64
    llvm.store %y, %at : i64, !llvm.ptr
  }
  llvm.return
}

// CHECK-LABEL: func @overwritten_in_both_regions(
// CHECK-NOT:     mem.store
// CHECK:         scf.if
llvm.func @overwritten_in_both_regions(%p: !llvm.ptr, %v: i32, %w: i32, %c: i1) {
  llvm.store %v, %p : i32, !llvm.ptr
  scf.if %c {
    llvm.store %w, %p : i32, !llvm.ptr
  } else {
    llvm.store %v, %p : i32, !llvm.ptr
  }
  llvm.return
}

// Nothing is left for the regions to yield.
// CHECK-LABEL: func @overwritten_afterwards(
// CHECK:         {{^ *}}scf.for
// CHECK-NOT:       mem.store
// CHECK:         }
// CHECK:         mem.store
llvm.func @overwritten_afterwards(%p: !llvm.ptr, %low: i32, %high: i32, %step: i32) {
  scf.for %i = %low to %high step %step : i32 {
    llvm.store %i, %p : i32, !llvm.ptr
  }
  llvm.store %low, %p : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: func @not_overwritten_if_loop_does_not_run(
// CHECK:         mem.store %arg3
llvm.func @not_overwritten_if_loop_does_not_run(%p: !llvm.ptr, %low: i32, %high: i32, %step: i32) {
  llvm.store %step, %p : i32, !llvm.ptr
  scf.for %i = %low to %high step %step : i32 {
    llvm.store %i, %p : i32, !llvm.ptr
  }
  llvm.return
}

// CHECK-LABEL: func @hoisted_and_promoted(
// CHECK:         %[[RUNS:.+]] = llvm.icmp "slt" %arg2, %arg3
// CHECK:         scf.if %[[RUNS]]
// CHECK-COUNT-2:   mem.load
// CHECK:           %[[SUM:.+]] = scf.for {{.*}} -> (i32)
// CHECK-NOT:         mem.
// CHECK:           }
// CHECK-NEXT:      mem.store %[[SUM]], %arg0
llvm.func @hoisted_and_promoted(%p: !llvm.ptr {llvm.noalias}, %q: !llvm.ptr, %low: i32, %high: i32, %step: i32) {
  scf.for %i = %low to %high step %step : i32 {
    %x = llvm.load %p : !llvm.ptr -> i32
    %y = llvm.load %q : !llvm.ptr -> i32
    %z = llvm.add %x, %y : i32
    llvm.store %z, %p : i32, !llvm.ptr
  }
  llvm.return
}

// CHECK-LABEL: func @conditional_store(
// CHECK:         %[[R:.+]]:2 = scf.while
// CHECK-NOT:       mem.
// CHECK:         scf.if %[[R]]#1
// CHECK-NEXT:      mem.store %[[R]]#0, %arg0
llvm.func @conditional_store(%p: !llvm.ptr, %v: i32, %c: i1) attributes {passthrough = ["mustprogress"]} {
  scf.while : () -> () {
    %x = llvm.load %p : !llvm.ptr -> i32
    %less = llvm.icmp "slt" %x, %v : i32
    scf.if %less {
      %y = llvm.add %x, %x : i32
      llvm.store %y, %p : i32, !llvm.ptr
    }
    scf.condition(%c)
  } do {
    scf.yield
  }
  llvm.return
}
