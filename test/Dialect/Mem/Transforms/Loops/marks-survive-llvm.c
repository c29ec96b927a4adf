// What LLVM does to a loop before it vectorizes must not make a mark false.

// RUN: %front-end %s -o - | opt -passes=simplifycfg -o %t.bc
// RUN: mem-opt %t.bc --mem-optimize --emit-llvm -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: opt %t.ll -passes='loop(loop-rotate),loop-unroll,instcombine<no-verify-fixpoint>,loop-vectorize' \
// RUN:   -force-vector-width=4 -enable-interleaved-mem-accesses -o %t.vector.bc
// RUN: lli %t.vector.bc | FileCheck %s --check-prefix=OUTPUT

// RUN: mem-opt %t.bc --mem-structurize --mem-mark-parallel-loops --mem-destructurize --emit-llvm \
// RUN:   | FileCheck %s

#include <stdio.h>

// An inner loop that only reads does not stand in the way.
// CHECK-LABEL: @sums_rows(
// CHECK:         store {{.*}} !llvm.access.group
void sums_rows(int n, int *restrict sums, const int *a) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i * n + j];
    sums[i] = sum;
  }
}

// Unrolled, the accesses have a stride of two, and are interleaved.
// CHECK-LABEL: @reads_back(
// CHECK-NOT:     !llvm.access.group
void reads_back(int *a, int *restrict out, int row) {
#pragma clang loop unroll_count(2)
  for (long i = 0; i < 512; i++) {
    a[i] = i;
    out[i] = a[i + 512L * row];
  }
}

// One branch closes both loops, and only the outer is independent.
void inner_is_dependent(long n, int *a, unsigned char distance) {
  long i = -1, j;
outer:
  if (++i >= n)
    return;
  j = 0;
inner:
  a[i * 1000 + j + distance] = a[i * 1000 + j] + 1;
  if (++j < 600)
    goto inner;
  goto outer;
}

// The same, and only the inner is independent.
void outer_is_dependent(long n, long m, int *a) {
  long i = -1, j;
outer:
  if (++i >= n)
    return;
  j = 0;
inner:
  a[(i + 1) * m + j] = a[i * m + j] + 1;
  if (++j < m)
    goto inner;
  goto outer;
}

// CHECK-LABEL: @main(
int x[2000], y[2000], z[2000], w[2000];
int main(int argc, char **argv) {
  reads_back(x, y, argc - 1);
  inner_is_dependent(argc + 1, z, argc);
  outer_is_dependent(argc + 99, argc, w);
  // OUTPUT: 100 101 600 100
  printf("%d %d %d %d\n", y[100], y[101], z[1600], w[100]);
}
