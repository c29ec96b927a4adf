// RUN: mem-opt %s --mem-merge-returns --verify-diagnostics | FileCheck %s --check-prefix=PLAIN
// RUN: mem-opt %s --convert-llvm-to-mem --mem-merge-returns --verify-diagnostics | FileCheck %s
// RUN: mem-opt %s --convert-llvm-to-mem --mem-merge-returns --convert-mem-to-llvm \
// RUN:   --verify-diagnostics | FileCheck %s --check-prefix=PLAIN

// PLAIN-LABEL: func @from_inner_loop(
// PLAIN-NOT:     llvm.return
// PLAIN:       ^bb5(%[[RESULT:.+]]: i32):
// PLAIN-NEXT:    llvm.return %[[RESULT]]

// CHECK-LABEL: func @from_inner_loop(
// CHECK:         %[[STORED:.+]] = mem.store
// CHECK-NEXT:    mem.br ^[[EXIT:bb[0-9]+]](%{{.+}}, %[[STORED]], %io :
// CHECK:         mem.br ^[[EXIT]](%arg1, %s0, %io :
// CHECK-NEXT:  ^[[EXIT]](%[[RESULT:.+]]: i32, %[[STATE:.+]]: !mem.state<0>, %[[IO:.+]]: !mem.io):
// CHECK-NEXT:    mem.return %[[RESULT]] reads(%[[STATE]]<0>) io(%[[IO]])
llvm.func @from_inner_loop(%p: !llvm.ptr, %v: i32, %c: i1) -> i32
    attributes {passthrough = ["mustprogress"]} {
  llvm.br ^outer
^outer:
  llvm.cond_br %c, ^inner, ^done
^inner:
  %loaded = llvm.load %p : !llvm.ptr -> i32
  %x = llvm.mul %loaded, %v : i32
  llvm.switch %x : i32, ^inner [0: ^outer, 1: ^found]
^found:
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.return %x : i32
^done:
  llvm.return %v : i32
}

// CHECK-LABEL: func @must_tail(
// CHECK:         mem.call @must_tail
// CHECK-NEXT:    mem.return
llvm.func @must_tail(%c: i1) {
  llvm.cond_br %c, ^again, ^done
^again:
  llvm.call musttail @must_tail(%c) : (i1) -> ()
  // expected-remark @+1 {{this return stays: it ends a musttail call}}
  llvm.return
^done:
  llvm.return
}

llvm.func @other_tokens(%c: i1) {
  %a, %io = mem.entry []
  llvm.cond_br %c, ^one, ^two
^one:
  mem.return reads(%a<0>) io(%io)
^two:
  // expected-remark @+1 {{this return stays: it takes other tokens than the first}}
  mem.return io(%io)
}
