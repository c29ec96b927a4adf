// RUN: %check-same-behavior
// RUN: %check-rewrites
// REQUIRES: x86_64

// Hazard: a global is reached by another name: an alias, the bounds of its
// section, and module assembly.
#include <stdio.h>
static int real = 1;
extern int other __attribute__((alias("real")));
__attribute__((section("hazard_set"), used)) static int member = 2;
extern int __start_hazard_set[];
int counter = 3;
__asm__(".pushsection .text\nbump: incl counter(%rip)\nret\n.popsection");
void bump(void);
__attribute__((noinline)) static void poke(int *p) { *p += 10; }

// Safe: this static has no other name.
static int own;
static int one_name(int v) {
  own = v;
  other += 10;
  __start_hazard_set[0] += 10;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return own;
}

int main(void) {
  printf("%d\n", one_name(4));

  real = 4;
  poke(&other);
  member = 5;
  poke(__start_hazard_set);
  counter = 6;
  bump();
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d %d\n", real, member, counter);
}
