// RUN: %front-end %s -o %t.bc
// RUN: mem-opt %t.bc --mem-annotate=whole-program --remarks-filter=mem-annotate -o %t.mlir 2> %t.remarks
// RUN: FileCheck %s < %t.mlir
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: mem-opt %t.bc --mem-annotate --emit-llvm | FileCheck %s --check-prefix=PART
// RUN: mem-opt %t.bc --mem-annotate=whole-program --emit-llvm | opt -O2 -S | FileCheck %s --check-prefix=FAST

#include <stdlib.h>
#define NI __attribute__((noinline))

// CHECK-LABEL: func @apart(
// CHECK-SAME:    %arg0: !llvm.ptr {llvm.noalias{{.*}} %arg1: !llvm.ptr {llvm.noalias
// CHECK-SAME:    memory_effects<other = read, argMem = readwrite
// Outside code may pass one array twice.
// PART:          @apart(ptr noundef %0, ptr noundef %1,
// FAST-LABEL:  void @apart(
// FAST-NOT:      found.conflict
// FAST-NOT:      diff.check
// FAST:          store <
NI void apart(int *to, int *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

// CHECK-LABEL: func @loaded(
// CHECK:         llvm.load {{.*}} noalias_scopes = [[SCOPE:\[#[a-z_0-9]+\]]]
// CHECK:         llvm.store {{.*}}{alias_scopes = [[SCOPE]]
struct planes {
  char *to, *from;
};
NI void loaded(struct planes *p, int n) {
  for (int i = 0; i < n; i++)
    p->to[i] = p->from[i];
}

// CHECK-LABEL: func @may_overlap(
// CHECK-NOT:     alias
// CHECK:         llvm.return
NI void may_overlap(int *to, int *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

// CHECK-LABEL: func @also_by_global(
// CHECK-NOT:     alias
// CHECK-NOT:     memory_effects
// CHECK:         llvm.return
int *global;
NI int also_by_global(int *p) {
  *p = 1;
  *global = 2;
  return *p;
}

// CHECK-LABEL: func @frees(
// CHECK-SAME:    %arg0: !llvm.ptr {llvm.noundef}
// CHECK-NOT:     llvm.call @free{{.*}}scopes
// CHECK:         llvm.return
NI void frees(int **blocks, int *sum, int n) {
  for (int i = 0; i < n; i++) {
    *sum += *blocks[i];
    free(blocks[i]);
  }
  free(blocks);
}

// CHECK-LABEL: func @only_reads(
// CHECK-SAME:    memory_effects<other = read, argMem = read,
// CHECK:         llvm.call %{{.*}}memory_effects<other = read, argMem = read,
int get(void) { return *global; }
int (*getter)(void) = get;
NI int only_reads(void) { return getter(); }

// CHECK-LABEL: func @crowded(
// CHECK-NOT:     alias
// CHECK:         llvm.return
// REMARK:      Function=crowded {{.*}} would not fit in registers
#define FOUR(k) (c[k] ^ i) * (c[k + 1] ^ i) + (c[k + 2] ^ i) * (c[k + 3] ^ i)
#define SIXTEEN(k) FOUR(k) + FOUR(k + 4) + FOUR(k + 8) + FOUR(k + 12)
NI void crowded(int *to, int *c, int n) {
  for (int i = 0; i < n; i++)
    to[i] = SIXTEEN(0) + SIXTEEN(16) + SIXTEEN(32) + SIXTEEN(48);
}

// A loop with a call gets scopes, unless the loop round it needs all the
// registers that calls preserve.
static int calls;
NI void count(void) { ++calls; }
// CHECK-LABEL: func @with_a_call(
// CHECK:         alias_scopes
NI void with_a_call(int *to, int *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = *from, count();
}
// CHECK-LABEL: func @in_a_full_loop(
// CHECK-NOT:     alias_scopes
// CHECK:         llvm.return
NI void in_a_full_loop(int *to, int *from, int n) {
  unsigned a = 0, b = 1, c = 2, d = 3, e = 4, f = 5;
  while (a < 9) {
    for (int i = 0; i < n; i++)
      to[i] = *from, count();
    a += b, b += c, c += d, d += e, e += f, f += a;
  }
}

int main(int n, char **argv) {
  int *a = calloc(n, 256), *b = calloc(n, 256), sum = 0;
  global = a;
  apart(a, b, n);
  apart(b, a, n + 1);
  may_overlap(a + 1, a, n);
  crowded(a, b, n);
  with_a_call(a, b, n);
  in_a_full_loop(a, b, n);
  loaded(&(struct planes){(char *)a, (char *)b}, n);
  int **blocks = malloc(sizeof *blocks);
  *blocks = calloc(1, sizeof(int));
  frees(blocks, &sum, 1);
  return also_by_global(a) + only_reads() + sum;
}
