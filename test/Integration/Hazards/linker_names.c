// RUN: %check-same-behavior

// Hazard: two imports are one variable, and the bounds of a section lead to its
// members.
#include <stdio.h>
extern char **environ, **__environ;
__attribute__((section("counters"), used)) static int hits;
extern int __start_counters[], __stop_counters[];
__attribute__((noinline)) static void reset(void) {
  for (int *p = __start_counters; p < __stop_counters; p++)
    *p = 0;
}
__attribute__((noinline)) static void clear(void) { __environ = NULL; }
int main(void) {
  hits = 5;
  reset();
  int left = hits;
  char **saved = environ;
  clear();
  int cleared = environ == NULL;
  environ = saved;
  printf("%d %d\n", left, cleared);
}
