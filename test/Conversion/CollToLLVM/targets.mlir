// Lowering follows the module's triple and data layout, or says that it cannot.

// RUN: mem-opt %s --split-input-file --coll-lower --verify-diagnostics | FileCheck %s

// CHECK: llvm.data_layout = "e-m:e{{.*}}-n32:64-S128{{.*}}", llvm.target_triple = "aarch64-linux-gnu"
// CHECK-NOT: asm{{.*}}syscall
module attributes {llvm.target_triple = "aarch64-linux-gnu"} {
  func.func @f(%m: !coll.assoc<i8, i8>, %k: i8) -> i8 {
    %x = coll.read %m[%k] : !coll.assoc<i8, i8>
    return %x : i8
  }
}

// -----

// expected-error @+1 {{only for a little-endian target with 64-bit pointers and indices, and not for 'powerpc64-linux-gnu'}}
module attributes {llvm.target_triple = "powerpc64-linux-gnu"} {}

// -----

// expected-error @+1 {{and not for 'i686-linux-gnu'}}
module attributes {llvm.target_triple = "i686-linux-gnu"} {}
