// RUN: %check-same-behavior
// RUN: %check-rewrites
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.expected
// RUN: mem-cc -O3 %s -o %t.fast && %t.fast | diff - %t.expected

// Hazard: a store that is put off until its variable has ended lands in the
// next variable that has the same stack slot.
#include <stdio.h>
#define NI __attribute__((noinline))
static volatile int one = 1, count = 40;
static int other[8], total;
NI static void rarely(void) { total += other[0]; }
NI static int run(int useLocal, int length, int index) {
  int sum = 0;
  for (int i = 0; i < length; ++i) {
    {
      int local[8];
      int *chosen = useLocal ? local : other;
      // UNSAFE-NOT: line [[@LINE+1]]: Promoted
      local[1] = i;
      if (__builtin_expect(i == 1000, 0))
        sum += local[index];
      *chosen = i + 100;
    }
    {
      volatile int next[8];
      next[index - 1] = 7;
      if (__builtin_expect(i == 20, 0))
        rarely();
      sum += next[index - 1];
    }
  }
  return sum;
}

// Safe: the variable lives until after the loop.
NI static int outlives_loop(int length, int index) {
  int sum = 0, local[8] = {0};
  for (int i = 0; i < length; ++i) {
    // SAFE-DAG: line [[@LINE+1]]: Promoted
    local[1] = i;
    if (i > 999 && i % 2 && i % 7 == 6)
      sum += local[index];
  }
  return sum + local[index];
}

int main(void) {
  printf("%d\n", outlives_loop(count, one));

  printf("%d\n", run(one, count, one));
  printf("%d %d\n", run(!one, count, one), total);
  return 0;
}
