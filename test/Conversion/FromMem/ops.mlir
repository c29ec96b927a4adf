// RUN: mem-opt %s --split-input-file --convert-mem-to-llvm --verify-diagnostics | FileCheck %s

llvm.func @g() -> i32
llvm.func @personality(...) -> i32

// CHECK-LABEL: func @invoke_passes_its_result(
// CHECK:         %[[X:.+]] = llvm.invoke @g() to ^bb1 unwind ^bb3
// CHECK:       ^bb1:
// CHECK-NEXT:    llvm.br ^bb2(%[[X]] : i32)
llvm.func @invoke_passes_its_result() -> i32 attributes {personality = @personality} {
  %io0 = mem.entry
  %x, %io1 = mem.invoke @g() io(%io0) : () -> i32
  mem.invoke_br ^exit(%x : i32), ^pad
^exit(%r: i32):
  mem.return %r io(%io1) : i32
^pad:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  mem.resume %e io(%io1) : !llvm.struct<(ptr, i32)>
}

// -----

llvm.func @f() {
  %io0 = mem.entry
  // expected-error @below {{stands for the unknown op 'llvm.nothing'}}
  %io1 = mem.opaque "llvm.nothing"() io(%io0) : () -> ()
  mem.return io(%io1)
}

// -----

llvm.func @f() {
  %io0 = mem.entry
  // expected-error @below {{cannot stand for 'llvm.return'}}
  %io1 = mem.opaque "llvm.return"() io(%io0) : () -> ()
  mem.return io(%io1)
}

// -----

llvm.func @f() {
  %io0 = mem.entry
  // expected-error @below {{has properties that do not fit}}
  %io1 = mem.opaque "llvm.fence"() io(%io0) <{ordering = "soon"}> : () -> ()
  mem.return io(%io1)
}

// -----

llvm.func @f() {
  %io = mem.entry
  // expected-error @below {{takes or makes a token, but is no op that can carry one}}
  %x = builtin.unrealized_conversion_cast %io : !mem.io to i32
  mem.return io(%io)
}
