// RUN: %check-same-behavior
// RUN: %check-rewrites
// REQUIRES: x86_64

// Hazard: inline asm (x86-64) accesses memory through a register operand with a
// memory clobber, through an "m" operand without one, by symbol name, and can
// return a pointer it was given.
#include <stdio.h>
__attribute__((used)) static int named __asm__("hazard_named");

// Safe: the assembly is given only another local.
static int no_operand(int *own, int v) {
  int other = 1;
  *own = v;
  __asm__ volatile("addl $10, (%0)" : : "r"(&other) : "memory", "cc");
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = *own;
  return kept + other;
}

int main(void) {
  printf("%d\n", no_operand(&(int){0}, 3));

  int a = 1, b = 2, c, *p;
  __asm__ volatile("addl $10, (%0)" : : "r"(&a) : "memory", "cc");
  __asm__("addl $20, %0" : "+m"(b) : : "cc");
  named = 3;
  __asm__ volatile("addl $30, hazard_named(%%rip)" : : : "memory", "cc");
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int n = named;
  __asm__("movq %1, %0" : "=r"(p) : "r"(&c));
  c = 4;
  *p = 44;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d %d %d\n", a, b, n, c);
}
