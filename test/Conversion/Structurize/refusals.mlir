// RUN: mem-opt %s --split-input-file --mem-structurize --verify-diagnostics

llvm.func @personality(...) -> i32
llvm.func @callee()
llvm.func @invokes() attributes {personality = @personality} {
  // expected-remark @+1 {{'invokes' is not structured: it has an invoke}}
  llvm.invoke @callee() to ^done unwind ^pad : () -> ()
^pad:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %e : !llvm.struct<(ptr, i32)>
^done:
  llvm.return
}

// -----

llvm.func @jumps(%p: !llvm.ptr) {
  // expected-remark @+1 {{it has an indirectbr}}
  llvm.indirectbr %p : !llvm.ptr, [^done]
^done:
  llvm.return
}

// -----

llvm.func @tail(%c: i1) {
  llvm.cond_br %c, ^again, ^done
^again:
  // expected-remark @+1 {{it has a musttail call}}
  llvm.call musttail @tail(%c) : (i1) -> ()
  llvm.return
^done:
  llvm.return
}

// -----

llvm.func @late_slot(%n: i32) {
  llvm.br ^next
^next:
  %slot = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  // expected-remark @+1 {{it marks the lifetime of a slot from outside its entry block}}
  llvm.intr.lifetime.start %slot : !llvm.ptr
  llvm.return
}

// -----

llvm.func @stale(%p: !llvm.ptr, %v: i32) {
  %a, %io = mem.entry []
  // expected-note @+1 {{consumed by this op}}
  %b = mem.store %v, %p writes(%a<0>) : i32
  llvm.br ^next
^next:
  // expected-error @+1 {{uses a stale token}}
  mem.return reads(%a<0>) io(%io)
}
