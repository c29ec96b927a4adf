// A replaced malloc returns zeros. One block never gets its field, and an
// exception skips the store to another's.
// RUN: %with-each-compiler '$CXX -O2 -fno-builtin -DPART2 -c $SRC -o b.o && $CXX -O2 $SRC b.o && ./a.out'
// CHECK: 0 3 0

#include <cstdio>
#include <cstdlib>
#ifdef PART2
extern "C" void *__libc_calloc(size_t, size_t);
void *malloc(size_t size) noexcept { return __libc_calloc(1, size); }
#else
#define NOINLINE __attribute__((noinline))
struct Pair {
  int first, second;
};
static Pair *pairs[2];
NOINLINE static void make(int n) {
  (pairs[0] = (Pair *)malloc(sizeof(Pair)))->second = n;
  *(pairs[1] = (Pair *)malloc(sizeof(Pair))) = {3, n};
}
NOINLINE static int getFirst(int i) { return pairs[i]->first; }

NOINLINE static void check(int n) {
  if (n == 1)
    throw n;
}
NOINLINE static void init(Pair *pair, int n) {
  check(n);
  pair->second = 3;
}
NOINLINE static int getSecond(Pair *pair) { return pair->second; }

int main(int argc, char **) {
  make(argc);
  Pair *skipped = (Pair *)malloc(sizeof *skipped);
  try {
    init(skipped, argc);
  } catch (int) {
  }
  printf("%d %d %d\n", getFirst(argc - 1), getFirst(argc), getSecond(skipped));
}
#endif
