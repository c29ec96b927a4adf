// RUN: %check-same-behavior %S/Inputs/no_builtin.ext.c -fno-builtin

// Hazard: with -fno-builtin, a function with a library name may do anything.
#include <stdio.h>
unsigned long strlen(const char *);
int calls;
int main(void) {
  calls = 0;
  unsigned long n = strlen("abc");
  int counted = calls;
  printf("%lu %d\n", n, counted);
}
