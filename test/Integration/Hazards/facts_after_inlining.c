// RUN: %check-same-behavior
// RUN: %check-rewrites
// The facts go in before LLVM has inlined or unrolled anything.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.expected
// RUN: %front-end %s | mem-opt --mem-annotate --emit-llvm -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: clang -O3 -funroll-loops %t.ll -o %t.fast && %t.fast | diff - %t.expected

// Hazard: two pointers are distinct within each call or iteration, but swap
// between them; or they are distinct objects at one address.
#include <stdio.h>
#include <stdlib.h>
static volatile int rounds = 8;

// CHECK-DAG: define {{.*}} @step(ptr noalias {{.*}}, ptr noalias
// SAFE-DAG: line [[@LINE+1]]: Annotated {{.*}} noalias arguments: 2
static void step(int *to, const int *from) {
  for (int i = 0; i < 4; i++)
    to[i] = from[i] + from[3 - i] + i;
}

// CHECK-DAG: define {{.*}} @swapping(ptr noundef %0, ptr noundef %1,
static int swapping(int *p, int *q, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    *p = *q + i;
    sum += *q;
    int *old = p;
    p = q;
    q = old;
  }
  return sum;
}

// CHECK-DAG: define {{.*}} @overlapping(ptr noundef %0, ptr noundef %1,
static void overlapping(int *to, const int *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

__attribute__((noinline)) static int peek(const int *p) { return *p; }
// SAFE-DAG: line [[@LINE+1]]: Annotated {{.*}} scopes: {{[1-9]}}
static int reuse(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int *first = malloc(sizeof *first);
    *first = i;
    sum += peek(first);
    free(first);
    int *second = malloc(sizeof *second);
    *second = sum;
    sum += peek(second);
    free(second);
  }
  return sum;
}

int main(void) {
  int a[4] = {1, 2, 3, 4}, b[4], row[9] = {1}, other[9] = {0}, x = 1, y = 2;
  for (int i = 0; i < rounds; i++) {
    step(b, a);
    step(a, b);
  }
  overlapping(other, row, rounds);
  overlapping(row + 1, row, rounds);
  printf("%d %d %d %d %d\n", a[0], b[3], row[8] + other[0],
         swapping(&x, &y, rounds) + swapping(&x, &x, rounds), reuse(rounds));
}
