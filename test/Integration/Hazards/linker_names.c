// RUN: %check-same-behavior
// RUN: %check-rewrites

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

// Safe: this static is in no section of its own.
static int own_hits;
static int in_no_section(int v) {
  own_hits = v;
  reset();
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return own_hits;
}

int main(void) {
  printf("%d\n", in_no_section(5));

  hits = 5;
  reset();
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int left = hits;
  char **saved = environ;
  clear();
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int cleared = environ == NULL;
  environ = saved;
  printf("%d %d\n", left, cleared);
}
