// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a location that a loop keeps in a register must be in memory whenever
// anything can look: in a rare callee, which may also change it, at each way
// out of the loop, and when the callee throws, jumps or ends the program.
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#define NI __attribute__((noinline))
static long total;
static std::jmp_buf back;
static volatile int sixty = 60;
NI static void rare(int how) {
  std::printf("sees %ld\n", total);
  total += 1000;
  if (how == 1)
    throw how;
  if (how == 2)
    std::longjmp(back, 1);
  if (how == 3)
    std::exit(0);
}
NI static int run(int n, int how) {
  int i = 0;
  do {
    if (i % 3)
      total += i;
    if (i % 7 == 6 && i % 2 && i > 9)
      rare(how);
    // SAFE-DAG: line [[@LINE+1]]: Promoted
    total ^= 5;
    if (how == 4 && i == 20)
      return i;
  } while (++i < n);
  return -1;
}
NI static int caught(int n) {
  int i = 0;
  try {
    do {
      // SAFE-DAG: line [[@LINE+1]]: Promoted
      total += i;
      if (i % 7 == 6 && i % 2 && i > 9)
        throw i;
    } while (++i < n);
  } catch (int) {
    total *= 2;
  }
  return i;
}
int main() {
  std::atexit([] { std::printf("at exit %ld\n", total); });
  for (int how : {0, 4})
    std::printf("%d\n", run(sixty, how));
  try {
    run(sixty, 1);
  } catch (int) {
    std::printf("thrown %ld\n", total);
  }
  if (!setjmp(back))
    run(sixty, 2);
  std::printf("%d\n", caught(sixty));
  run(sixty, 3);
}
