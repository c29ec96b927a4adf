// RUN: %front-end %s -o %t.bc
// RUN: mem-opt %t.bc --mem-mark-parallel-loops --emit-llvm | FileCheck %s
// RUN: mem-opt %t.bc --mem-optimize --mem-optimize --emit-llvm | FileCheck %s
// RUN: mem-opt %t.bc --convert-llvm-to-mem --mem-structurize --mem-mark-parallel-loops \
// RUN:   --canonicalize --mem-destructurize --convert-mem-to-llvm --emit-llvm | FileCheck %s

// LLVM's own analysis cannot tell that the two halves are apart.
// RUN: mem-opt %t.bc --mem-optimize --emit-llvm | opt -passes='print<loops>' -disable-output 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LLVM
// LLVM:      function 'halves'
// LLVM-NEXT: Parallel Loop

// CHECK-LABEL: @halves(
// CHECK:         load {{.*}} !llvm.access.group ![[GROUP:[0-9]+]]
// CHECK:         store {{.*}} !llvm.access.group ![[GROUP]]
// CHECK:         !llvm.loop ![[LOOP:[0-9]+]]
void halves(int n, int *a) {
#pragma clang loop unroll_count(3)
  for (int i = 0; i < n; i++)
    a[i + n] = a[i] + 1;
}

// An access is in the group of each loop round it.
// CHECK-LABEL: @nest(
// CHECK:         store {{.*}} !llvm.access.group ![[BOTH:[0-9]+]]
void nest(int n, int *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] += j;
}

// CHECK-LABEL: @dependent(
// CHECK-NOT:     !llvm.access.group
void dependent(int n, int *a, int *b) {
  for (int i = 0; i < n; i++)
    a[i] = b[i];
}

void reduces(int n, int *restrict counts, const int *keys) {
  for (int i = 0; i < n; i++)
    counts[keys[i]]++;
}

void index_wraps(unsigned n, int *a) {
  for (unsigned i = 0; i < n; i++)
    a[2 * i] += i;
}

void narrow_index_wraps(int n, int *a) {
  unsigned char k = 0;
  for (int i = 0; i < n; i++, k++)
    a[k] = i;
}

// Independent, but the vectorizer would lift the last load above the store.
void interleaved(int n, int *a, int *restrict out, int odd) {
  for (int i = 0; i < n; i++) {
    int even = a[2 * i];
    a[2 * i + (odd & 1)] = even + 5;
    out[i] = a[2 * i + 1];
  }
}

// Independent, but rotation would put the load and the store in different
// iterations.
void across_the_test(int n, int *a) {
  for (int i = 0, x; x = a[i], i < n; i++)
    a[i] = x + 1;
}

// Independent, but all iterations use one slot.
void with_own_array(int n, int *a) {
  for (int i = 0; i < n; i++) {
    int own[2];
    own[i & 1] = i;
    own[~i & 1] = n;
    a[i] = own[n & 1];
  }
}

// CHECK:     attributes #0
// CHECK-DAG: ![[LOOP]] = distinct !{![[LOOP]], !{{[0-9]+}}, ![[UNROLL:[0-9]+]], ![[LIST:[0-9]+]]}
// CHECK-DAG: ![[UNROLL]] = !{!"llvm.loop.unroll.count", i32 3}
// CHECK-DAG: ![[LIST]] = !{!"llvm.loop.parallel_accesses", ![[GROUP]]}
// CHECK-DAG: ![[BOTH]] = !{!{{[0-9]+}}, !{{[0-9]+}}}
