// RUN: %check-same-behavior %S/Inputs/no_builtin.ext.c -fno-builtin
// RUN: %check-rewrites

// Hazard: with -fno-builtin, a function with a library name may do anything.
#include <stdio.h>
unsigned long strlen(const char *);
int calls;

// Safe: no other file can reach a local whose address it never gets.
static unsigned long out_of_reach(int *own, int v) {
  *own = v;
  unsigned long n = strlen("abc");
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return n + *own;
}

int main(void) {
  printf("%lu\n", out_of_reach(&(int){0}, 3));

  calls = 0;
  unsigned long n = strlen("abc");
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int counted = calls;
  printf("%lu %d\n", n, counted);
}
