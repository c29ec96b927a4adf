// RUN: %check-same-behavior
// RUN: %check-rewrites
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.expected
// RUN: %front-end %s | mem-opt --mem-optimize --emit-llvm -o %t.ll
// RUN: FileCheck %s < %t.ll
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
  // SAFE-DAG: line [[@LINE+1]]: Unread
  made.values[0] = seed;
  made.values[5] = 9;
  return made;
}
NI static void show(struct big *all) { printf("%d\n", all->values[two]); }

// Safe: it takes an address, and has no copy. No remark reports this fact.
// CHECK: define {{.*}} @only_reads({{.*}}) #[[FACTS:[0-9]+]]
// CHECK: attributes #[[FACTS]] = {{.*}} memory({{(argmem: )?}}read)
static int only_reads(const struct big *all, int read) {
  return all->values[read];
}

int main(void) {
  printf("%d\n", only_reads(&(struct big){{1, 2, 3}}, two));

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
