// RUN: %check-same-behavior
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.expected
// RUN: %front-end %s | mem-opt --mem-optimize --emit-llvm -o %t.ll
// RUN: clang -O2 %t.ll -o %t.fast && %t.fast | diff - %t.expected

// Hazard: a function that writes only its copy of an argument does not "only
// read" to LLVM, which would inline it without the copy. Nor may one whose
// result nothing reads, since LLVM requires that it may write the result.
#include <stdio.h>
#define NI __attribute__((noinline))
struct big {
  int values[12];
};
static volatile int two = 2, three = 3;
static int bump(struct big copy, int written, int read) {
  copy.values[written] += 100;
  return copy.values[read];
}
NI static void set(int *to) { *to = 50; }
static int bump_in_callee(struct big copy, int written, int read) {
  set(&copy.values[written]);
  return copy.values[read];
}
NI static struct big make(int seed) {
  struct big made;
  made.values[0] = seed;
  made.values[5] = 9;
  return made;
}
NI static void show(struct big *all) { printf("%d\n", all->values[two]); }
int main(void) {
  struct big all;
  for (int i = 0; i < 12; ++i)
    all.values[i] = i * three;
  printf("%d\n", bump(all, two, two));
  show(&all);
  printf("%d\n", bump_in_callee(all, two, two));
  show(&all);
  struct big made = make(two);
  printf("%d\n", made.values[5]);
  return 0;
}
