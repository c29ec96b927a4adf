// The steps of docs/miscompiles.md, on a program that one rewrite breaks.
// RUN: clang -g -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - | opt -passes=sroa -o %t.bc

// RUN: mem-opt %t.bc --mem-optimize -debug-counter=memopt-rewrite=0-999999 -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALL
// ALL: memopt-rewrite 0: mem-forward-loads on mem.load in 'harmless'
// ALL: memopt-rewrite 1: mem-forward-loads on mem.load in 'pun' at {{.*}}bisect.c:[[# @LINE + 36]]:
// ALL: mem-annotate on llvm.func in 'main'

// RUN: env SOURCE=%t.bc %S/Inputs/try_rewrites.sh 999999
// RUN: env SOURCE=%t.bc reduce-chunk-list %S/Inputs/try_rewrites.sh 0-7 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FOUND
// FOUND: Minimal Chunks = 1{{$}}

// RUN: mem-cc -O2 -c %s -o %t.o -mllvm -debug-counter=memopt-rewrite=0 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ONE --implicit-check-not=memopt-rewrite
// ONE: memopt-rewrite 0: mem-

// RUN: mem-cc -O2 -flto %s -o %t -mllvm -opt-disable=mem-optimize -mllvm -debug-counter=memopt-rewrite=0 \
// RUN:   -Wl,-plugin-opt=-opt-bisect-limit=-1 2>&1 | FileCheck %s --check-prefix=PASS
// PASS-NOT: memopt-rewrite
// PASS: BISECT: running pass ({{[0-9]+}}) mem-optimize

// A program on collections is right with any subset of the passes.
// RUN: mem-opt %root/examples/coll/records.mlir --coll-optimize --coll-lower --emit-llvm -o %t.all.ll
// RUN: mem-opt %root/examples/coll/records.mlir --coll-optimize --coll-lower --emit-llvm -o %t.some.ll \
// RUN:   -debug-counter=memopt-rewrite=1:10 2>&1 | FileCheck %s --check-prefix=COLL
// RUN: clang -w %t.all.ll -o %t.all && %t.all > %t.expected
// RUN: clang -w %t.some.ll -o %t.some && %t.some | diff - %t.expected
// COLL: memopt-rewrite 1: coll-dead-fields
// COLL-NEXT: memopt-rewrite 10: coll-select

#include <stdio.h>

__attribute__((noinline)) int harmless(int *p) {
  *p = 7;
  return *p;
}

__attribute__((noinline)) int pun(int *whole, float *real) {
  *whole = 1;
  *real = 0;
  return *whole;
}

int main(void) {
  int x;
  int punned = pun(&x, (float *)&x);
  printf("%d %d\n", punned, harmless(&x));
}
