// RUN: mem-opt %s --convert-llvm-to-mem --mem-structurize | FileCheck %s
// RUN: mem-opt %s --mem-structurize --convert-llvm-to-mem | FileCheck %s
// RUN: mem-opt %s --convert-llvm-to-mem --mem-structurize --mem-structurize | FileCheck %s
// RUN: mem-opt %s --convert-llvm-to-mem --mem-structurize --cse --canonicalize \
// RUN:   --mem-destructurize --convert-mem-to-llvm --emit-llvm | FileCheck %s --check-prefix=BACK
// RUN: mem-opt %s --mem-structurize --cse --canonicalize --mem-destructurize --emit-llvm \
// RUN:   | FileCheck %s --check-prefix=BACK

#ends = #llvm.loop_annotation<mustProgress = true>
#unrolled = #llvm.loop_annotation<unroll = <count = 4 : i32>, mustProgress = true>

llvm.mlir.global internal @a(0 : i32) : i32
llvm.mlir.global internal @b(0 : i32) : i32
llvm.func @use(i32)
llvm.func @abort()

// The region reads one partition and writes another, and yields only that.
// CHECK-LABEL: func @only_its_tokens(
// CHECK:         %[[AFTER:.+]] = scf.if %arg0 -> (!mem.state<[[B:[0-9]]]>) {
// CHECK:           %[[STORED:.+]] = mem.store {{.*}} writes(%[[BEFORE:.+]]<[[B]]>)
// CHECK-NEXT:      scf.yield %[[STORED]]
// CHECK:           scf.yield %[[BEFORE]]
// CHECK-NEXT:    } {branch_weights = array<i32: 3, 7>}
// CHECK:         mem.return {{.*}}%[[AFTER]]<[[B]]>
// BACK-LABEL: @only_its_tokens(
// BACK:         br i1 %0, {{.*}} !prof ![[THREE_SEVEN:[0-9]+]]
llvm.func @only_its_tokens(%c: i1, %v: i32) {
  %a = llvm.mlir.addressof @a : !llvm.ptr
  %b = llvm.mlir.addressof @b : !llvm.ptr
  llvm.store %v, %a : i32, !llvm.ptr
  llvm.cond_br %c weights([3, 7]), ^then, ^done
^then:
  %x = llvm.load %a : !llvm.ptr -> i32
  llvm.store %x, %b : i32, !llvm.ptr
  llvm.return
^done:
  llvm.return
}

// The exit is the true edge, so the test and the weights are turned round.
// CHECK-LABEL: func @tests_first(
// CHECK:         scf.while
// CHECK:           llvm.icmp "ne"
// CHECK-NEXT:      scf.condition
// CHECK:           mem.call @use
// CHECK:         attributes {branch_weights = array<i32: 3, 7>, loop_annotation =
// BACK-LABEL: @tests_first(
// BACK:         br i1 {{.*}} !prof ![[THREE_SEVEN]]
// BACK:         br label {{.*}} !llvm.loop ![[UNROLLED:[0-9]+]]
llvm.func @tests_first(%p: !llvm.ptr, %v: i32) {
  llvm.br ^head(%v : i32)
^head(%unused: i32):
  %x = llvm.load %p : !llvm.ptr -> i32
  %stop = llvm.icmp "eq" %x, %v : i32
  llvm.cond_br %stop weights([7, 3]), ^done, ^body
^body:
  llvm.call @use(%x) : (i32) -> ()
  llvm.br ^head(%x : i32) {loop_annotation = #unrolled}
^done:
  llvm.return
}

// CHECK-LABEL: func @two_exits(
// CHECK:         scf.while
// CHECK:         attributes {loop_annotation =
// BACK-LABEL: @two_exits(
// BACK:         !llvm.loop ![[UNROLLED]]
llvm.func @two_exits(%p: !llvm.ptr, %c: i1, %v: i32) -> i32 {
  llvm.br ^head
^head:
  %x = llvm.load volatile %p : !llvm.ptr -> i32
  %stop = llvm.icmp "eq" %x, %v : i32
  llvm.cond_br %stop, ^done(%v : i32), ^body
^body:
  llvm.cond_br %c, ^head, ^done(%x : i32) {loop_annotation = #unrolled}
^done(%r: i32):
  llvm.return %r : i32
}

// One of its cycles promises nothing, so the loop may not end.
// CHECK-LABEL: func @back_edges_disagree(
// CHECK:         mem.spin
// CHECK-NOT:     loop_annotation
// BACK-LABEL: @back_edges_disagree(
// BACK-NOT:     assume
// BACK:         br i1
// BACK-NOT:     !llvm.loop
llvm.func @back_edges_disagree(%c: i1, %d: i1) {
  llvm.br ^head
^head:
  llvm.cond_br %c, ^head, ^other {loop_annotation = #ends}
^other:
  llvm.cond_br %d, ^head, ^done
^done:
  llvm.return
}

// CHECK-LABEL: func @endless(
// CHECK:         scf.while
// CHECK:           mem.spin
// BACK-LABEL: @endless(
// BACK:       {{^}}[[HEAD:[0-9]+]]: {{.*}} preds = {{.*}}%[[HEAD]]
llvm.func @endless(%c: i1, %v: i32) -> i32 {
  llvm.cond_br %c, ^spin, ^done
^spin:
  llvm.br ^spin
^done:
  llvm.return %v : i32
}

// CHECK-LABEL: func @irreducible(
// CHECK-NOT:     ^bb1
// CHECK:         scf.while
// CHECK-COUNT-2: mem.call @use
// CHECK-NOT:     {{mem.call|\^bb1|poison : !mem}}
// CHECK:         mem.return
llvm.func @irreducible(%c: i1, %d: i1, %v: i32) {
  llvm.cond_br %c, ^left, ^right
^left:
  llvm.call @use(%v) : (i32) -> ()
  llvm.br ^right
^right:
  llvm.call @use(%v) : (i32) -> ()
  llvm.cond_br %d, ^left, ^done
^done:
  llvm.return
}

// A check that aborts is no exit of its loop.
// CHECK-LABEL: func @dead_end(
// CHECK:         scf.for
// CHECK-NEXT:      scf.if
// CHECK-NEXT:        mem.call @abort
// CHECK-NEXT:        llvm.intr.assume
// BACK-LABEL: @dead_end(
// BACK:         call void @abort()
// BACK-NEXT:    unreachable
llvm.func @dead_end(%n: i32, %c: i1) {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^head(%one : i32)
^head(%i: i32):
  %more = llvm.icmp "slt" %i, %n : i32
  llvm.cond_br %more, ^body, ^done
^body:
  llvm.cond_br %c, ^fail, ^latch
^fail:
  llvm.call @abort() : () -> ()
  llvm.unreachable
^latch:
  %next = llvm.add %i, %one : i32
  llvm.br ^head(%next : i32)
^done:
  llvm.return
}

// Stock passes would cut a wide case to 32 bits.
// CHECK-LABEL: func @wide_switch(
// CHECK:         llvm.mlir.constant(4294967297 : i64)
// CHECK:         scf.index_switch {{.*}}{branch_weights = array<i32: 5, 6, 8>}
// CHECK-NEXT:    case 0 {
// BACK-LABEL: @wide_switch(
// BACK:         icmp eq i64 %0, 4294967297
// BACK:         ], !prof ![[CASES:[0-9]+]]
llvm.func @wide_switch(%x: i64, %v: i32) {
  llvm.switch %x : i64, ^done [1: ^low, 4294967297: ^high] {branch_weights = array<i32: 5, 6, 8>}
^low:
  llvm.call @use(%v) : (i32) -> ()
  llvm.br ^done
^high:
  llvm.call @abort() : () -> ()
  llvm.br ^done
^done:
  llvm.return
}

// BACK-DAG: ![[THREE_SEVEN]] = !{!"branch_weights", i32 3, i32 7}
// BACK-DAG: ![[CASES]] = !{!"branch_weights", i32 5, i32 6, i32 8}
// BACK-DAG: ![[UNROLLED]] = distinct !{![[UNROLLED]], !{{[0-9]+}}, ![[FOUR:[0-9]+]]}
// BACK-DAG: ![[FOUR]] = !{!"llvm.loop.unroll.count", i32 4}
