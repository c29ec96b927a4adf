// RUN: clang -g -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - | opt -passes=sroa -o %t.bc
// RUN: mem-opt %t.bc --mem-print-loops -o /dev/null | FileCheck %s
// RUN: mem-opt %t.bc --convert-llvm-to-mem --mem-structurize --mem-print-loops -o /dev/null \
// RUN:   | FileCheck %s
// RUN: mem-opt %t.bc --mem-print-loops="json output=%t.json" -o /dev/null
// RUN: %python -m json.tool %t.json | FileCheck %s --check-prefix=JSON
// RUN: not mem-opt %t.bc --mem-print-loops=output=%t.missing/x 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ERROR
// ERROR: error: cannot write '{{.*}}missing/x': No such file

#include <string.h>

// CHECK-LABEL: function @prefix
// CHECK-NEXT:    reads a[0, 4*n) in {escaped external "*"}
// CHECK-NEXT:    writes a[4, 4*n) in
// CHECK-NEXT:    loop over i at {{.*}}print.c:[[# @LINE + 5]]:3: dependent
// CHECK-NEXT:      flow dependence from {{.*}}store at {{.*}}:10 to {{.*}}load at {{.*}}:13
// CHECK-NEXT:      each iteration reads a[4*i - 4, 4*i + 4)
// CHECK-NEXT:      each iteration writes a[4*i, 4*i + 4)
void prefix(int n, int *a) {
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}

static void clear(char *row, int n) { memset(row, 0, n); }

// CHECK-LABEL: function @rows
// CHECK-NEXT:    writes a[0, n*n)
// CHECK-NEXT:    loop over i at {{.*}}: independent
// CHECK-NEXT:      each iteration writes a[i*n, i*n + n)
void rows(int n, char *a) {
  for (int i = 0; i < n; i++)
    clear(a + i * n, n);
}

float sums[256];

// CHECK-LABEL: function @histogram
// CHECK:         loop over i at {{.*}}: reduction
// CHECK-NEXT:      floating add reduction in memory by llvm.fadd at
// CHECK:           reads keys[0, 4*n) in
// CHECK:           writes all of @sums in {escaped global "sums"}
void histogram(int n, const int *keys) {
  for (int i = 0; i < n; i++)
    sums[keys[i]] += 1;
}

// CHECK-LABEL: function @backwards
// CHECK-NEXT:    writes a[0, 8*n)
// CHECK-NEXT:    loop {{.*}}: independent
void backwards(int n, double *a) {
  for (int i = n - 1; i >= 0; i--)
    a[i] = i;
}

// CHECK-LABEL: function @by_pointer
// CHECK-NEXT:    writes all of {{.+}} in
// CHECK-NEXT:    loop at {{.*}}: independent
void by_pointer(int *first, int *end) {
  for (int *p = first; p != end; p++)
    *p = 0;
}

// CHECK-LABEL: function @length
// CHECK:         loop over n at {{.*}}: dependent
// CHECK-NEXT:      control dependence from
int length(const char *text) {
  int n = 0;
  while (text[n])
    n++;
  return n;
}

// JSON: "all_iterations": {
// JSON: "end": "4*n",
// JSON: "kind": "flow",
// JSON: "op": "llvm.store"
// JSON: "verdict": "dependent"
// JSON: "name": "prefix",
