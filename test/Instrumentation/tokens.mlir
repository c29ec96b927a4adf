// The tokens of an encoded function are checked as they are written.
// DEFINE: %{run} = mem-opt --mem-instrument --emit-llvm -o %t.ll && clang -w %t.ll -o %t
// RUN: cat %s | %{run} && %t

// RUN: sed '/wrong load/s/%%a1<0>/%%b1<1>/' %s | %{run}
// RUN: not --crash %t 2>&1 | FileCheck %s --check-prefix=LOAD
// RUN: sed '/wrong call/s/%%b1 = .*(%%b0<1>)/%%b1 = mem.store %%one, %%b writes(%%b0<1>) : i32 mem.call @set()/' %s | %{run}
// RUN: not --crash %t 2>&1 | FileCheck %s --check-prefix=CALL

// RUN: sed 's/global "b"\]$/global "other"]/' %s | mem-opt --mem-instrument -o /dev/null 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: warning: the partitions of 'main' are not those that the analyses find now

// RUN: not mem-opt %s --mem-instrument --mem-instrument 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: error: the module is instrumented already
// RUN: echo 'target triple = "wasm32-unknown-wasi"' | not mem-opt --mem-instrument 2>&1 | FileCheck %s --check-prefix=TARGET
// TARGET: error: cannot instrument code for 'wasm32-unknown-wasi'

llvm.mlir.global internal @a(0 : i32) : i32
llvm.mlir.global internal @b(0 : i32) : i32

llvm.func internal @set() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %b = llvm.mlir.addressof @b : !llvm.ptr
  // CALL: :[[@LINE+3]]:3: error: mem-instrument: the store in 'set' writes global "b" at offset 0, but the call of 'set' in 'main' does not consume the token of partition 1
  // CALL-NEXT: :[[@LINE-6]]:1: note: the object is allocated here
  // CALL-NEXT: note: the access is within this call
  llvm.store %one, %b : i32, !llvm.ptr
  llvm.return
}

llvm.func @main() -> i32 {
  %a0, %b0, %io = mem.entry [global "a"], [global "b"]
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.mlir.addressof @a : !llvm.ptr
  %b = llvm.mlir.addressof @b : !llvm.ptr
  %a1 = mem.store %one, %a writes(%a0<0>) : i32
  %b1 = mem.call @set() writes(%b0<1>) : () -> () // wrong call
  // LOAD: :[[@LINE+2]]:8: error: mem-instrument: the load in 'main' reads global "a" at offset 0, but it does not hold the token of partition 0
  // LOAD-NEXT: :[[@LINE-21]]:1: note: the object is allocated here
  %x = mem.load %a reads(%a1<0>) : i32 // wrong load
  %y = mem.load %b reads(%b1<1>) : i32
  %zero = llvm.sub %x, %y : i32
  mem.return %zero reads(%a1<0>, %b1<1>) io(%io) : i32
}
