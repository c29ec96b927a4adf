// RUN: mem-cc -O2 -Xclang -disable-llvm-passes -gline-tables-only -emit-llvm -c %s -o - | opt -passes='sroa,loop(loop-rotate)' -o %t.bc
// RUN: opt -load-pass-plugin %build/lib/libMemOptPasses.so -passes=mem-optimize -pass-remarks=mem -pass-remarks-missed=mem %t.bc -o /dev/null 2>&1 | FileCheck %s

#include <stdlib.h>

void outside(void);

int straight(int *p, int *q) {
  // CHECK-DAG: remarks.c:[[@LINE+1]]:6: store removed: nothing reads what it writes
  *p = 0;
  *p = 1;
  // CHECK-DAG: remarks.c:[[@LINE+1]]:11: load removed: its value is known from the store at {{.*}}remarks.c:[[@LINE-1]]:6
  int x = *p;
  *q = 2;
  // CHECK-DAG: remarks.c:[[@LINE+1]]:8: load stays: the store at {{.*}}remarks.c:[[@LINE-1]]:6 may write there
  x += *p;
  outside();
  // CHECK-DAG: remarks.c:[[@LINE+1]]:14: load stays: the call of 'outside' at {{.*}}remarks.c:[[@LINE-1]]:3 may write there
  return x + *p;
}

void loop(long *restrict total, short *step, int *p, int *out) {
  for (int i = 0; i < 8; i++) {
    // CHECK-DAG: remarks.c:[[@LINE+2]]:15: load moved out of its loop
    // CHECK-DAG: remarks.c:[[@LINE+1]]:12: location kept in a register through its loop
    *total += *step;
    // CHECK-DAG: remarks.c:[[@LINE+1]]:14: load stays in its loop: the store at {{.*}}remarks.c:[[@LINE+1]]:12 may write there
    out[i] = *p + 1;
  }
}

static int first(int *p) { return *p; }

int objects(int v, int **slot) {
  // CHECK-DAG: remarks.c:[[@LINE+1]]:12: object moved from the heap to the stack
  int *p = malloc(8);
  p[0] = v;
  // CHECK-DAG: remarks.c:[[@LINE+1]]:8: store removed: nothing reads its field
  p[1] = v;
  // CHECK-DAG: remarks.c:[[@LINE+1]]:12: object stays on the heap: it escapes
  int *q = malloc(8);
  *slot = q;
  return first(p);
}
