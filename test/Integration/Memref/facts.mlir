// What is proved of memrefs reaches LLVM, whether the optimizer runs before the lowering or after.

// DEFINE: %{lower} = --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RUN: mem-opt %s --mem-annotate | FileCheck %s
// RUN: mem-opt %s --mem-annotate --mem-annotate | FileCheck %s

// Only without the facts does the vectorizer check for an overlap at run time.
// DEFINE: %{vectorize} = llvm-extract --func=add | opt -O3 -S -force-vector-width=4
// RUN: mem-opt %s %{lower} --emit-llvm | %{vectorize} | FileCheck %s --check-prefix=UNKNOWN
// RUN: mem-opt %s --mem-optimize %{lower} --emit-llvm | %{vectorize} \
// RUN:   | FileCheck %s --check-prefix=KNOWN --implicit-check-not=vector.memcheck
// RUN: mem-opt %s %{lower} --mem-optimize=entry-points=entry,exported -o %t
// RUN: mem-opt %t --emit-llvm | %{vectorize} \
// RUN:   | FileCheck %s --check-prefix=KNOWN --implicit-check-not=vector.memcheck
// UNKNOWN: vector.memcheck
// KNOWN: fadd <4 x float>

// RUN: FileCheck %s --check-prefix=LOWERED < %t
// LOWERED:     llvm.func @add({{.*}}llvm.noalias
// LOWERED:       llvm.store {{.*}} alias_scopes

// The two aligned allocations do not escape, and stay apart though one struct returns both.
// RUN: mem-opt %s %{lower} --mem-print-mod-ref=entry-points=entry,exported -o /dev/null \
// RUN:   | FileCheck %s --check-prefix=SETS
// SETS: function @add: reads {heap "make.0{{[^"]*}}", heap "make.1{{[^"]*}}"} writes {heap "make.1{{[^"]*}}"}

// CHECK-LABEL: func private @add(
// CHECK-NEXT:    %[[APART:.*]]:2 = memref.distinct_objects %arg0, %arg1
// CHECK-NOT:     distinct_objects
// CHECK:         memref.load %[[APART]]#0
// CHECK:         memref.store %{{.*}}, %[[APART]]#1
func.func private @add(%a: memref<?xf32>, %b: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%i] : memref<?xf32>
    %y = memref.load %b[%i] : memref<?xf32>
    %z = arith.addf %x, %y : f32
    memref.store %z, %b[%i] : memref<?xf32>
  }
  return
}

// Outside code may pass one buffer twice.
// CHECK-LABEL: func @exported(
// CHECK-NOT:     distinct_objects
func.func @exported(%a: memref<?xf32>, %b: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%i] : memref<?xf32>
    memref.store %x, %b[%i] : memref<?xf32>
  }
  return
}

func.func private @make(%n: index) -> (memref<?xf32>, memref<?xf32>) {
  %a = memref.alloc(%n) {alignment = 64} : memref<?xf32>
  %b = memref.alloc(%n) {alignment = 64} : memref<?xf32>
  return %a, %b : memref<?xf32>, memref<?xf32>
}

func.func @entry(%n: index, %x: f32) -> f32 {
  %a, %b = call @make(%n) : (index) -> (memref<?xf32>, memref<?xf32>)
  %c0 = arith.constant 0 : index
  memref.store %x, %a[%c0] : memref<?xf32>
  call @add(%a, %b, %n) : (memref<?xf32>, memref<?xf32>, index) -> ()
  %r = memref.load %b[%c0] : memref<?xf32>
  return %r : f32
}
