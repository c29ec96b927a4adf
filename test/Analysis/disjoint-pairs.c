// RUN: %front-end %s -o %t.bc
// RUN: memopt-test-disjoint-pairs %t.bc | FileCheck %s

// Both tell the store from the load of `other`. Only the caller shows that it
// is not to `from`, and nothing can that it is not to `to[i]`.
// CHECK: {"llvm":1,"ours":2,"pairs":3}
static int first[4], second[4];
static int copy(int *to, int *from, float *other, int i) {
  *to = *from;
  return to[i] + *other;
}
int run(float *other, int i) { return copy(first, second, other, i); }
