// RUN: %check-same-behavior %S/Inputs/allocation_promises.ext.cpp
// RUN: %check-rewrites

// Hazard: a slot that replaces an allocation must be as aligned as it was, and
// zeroed anew each time if it was. A direct call of a replaced operator new,
// and a class's own operator new, have effects and may not be omitted.
#include <new>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <vector>
#define NI __attribute__((noinline))
extern long allocations, deallocations; // Counted by the replaced operators.
using Pair = long __attribute__((vector_size(16)));
struct alignas(256) Line {
  long v[4];
};
struct Counts {
  long v[8];
};
static long pooled;
struct Pooled {
  long v[8];
  static void *operator new(size_t n) { return pooled += 1, malloc(n); }
  static void operator delete(void *p) { pooled += 100, free(p); }
};
static volatile int four = 4;
NI static long misalignment(const void *p, size_t to) {
  return (uintptr_t)p % to;
}
NI static long bump(long *v, int i) { return ++v[i & 1]; }
NI static void set(long *v, long to) { v[0] = v[1] = to; }
// On x86-64 these accesses fault unless the address is a multiple of 16.
NI static long twice(void *p) {
  *(volatile Pair *)p = Pair{four, four + 1};
  Pair v = *(volatile Pair *)p;
  return v[0] + v[1];
}
NI static long aligned(int pick) {
  volatile char odd[3] = {1, 2, 3};
  // UNSAFE-NOT: line [[@LINE+1]]: OnStack
  Line *line = new Line;
  long r = misalignment(line, 256) + odd[pick % 3];
  delete line;
  char *bytes = new char[24], *raw = (char *)malloc(24);
  r += twice(bytes) + twice(raw);
  free(raw);
  delete[] bytes;
  return r;
}
NI static long zeroed_each_time() {
  long r = 0;
  for (int i = 0; i < four; i++) {
    Counts *a = new Counts();
    long *b = (long *)calloc(8, sizeof *b);
    std::vector<long> c(2 + (i & 3));
    r = r * 10 + bump(a->v, i) + bump(b, i) + bump(c.data(), i);
    free(b);
    delete a;
  }
  return r;
}
NI static long with_effects() {
  long r = 0;
  for (int i = 0; i < four; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: OnStack
    long *direct = (long *)::operator new(64);
    set(direct, i);
    r += bump(direct, i);
    ::operator delete(direct);
    Pooled *own = new Pooled;
    set(own->v, i);
    r += bump(own->v, i);
    delete own;
  }
  return r;
}
// Safe: a new-expression of a class without an operator of its own.
NI static long omitted() {
  // SAFE-DAG: line [[@LINE+1]]: OnStack
  Counts *counts = new Counts();
  long r = bump(counts->v, four);
  delete counts;
  return r;
}
int main() {
  printf("%ld\n", omitted());
  printf("%ld %ld\n", aligned(four), zeroed_each_time());
  long made = allocations, freed = deallocations, r = with_effects();
  printf("%ld %ld %ld %ld\n", r, allocations - made, deallocations - freed,
         pooled);
}
