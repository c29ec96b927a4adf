// A replaced operator new counts its calls, and clang leaves these in.
// RUN: %with-each-compiler '$CXX -O2 -DPART2 -c $SRC -o b.o && $CXX -O2 $SRC b.o && ./a.out'
// CHECK: 6 4

#include <cstdio>
#include <cstdlib>
extern int allocations;
#ifdef PART2
int allocations;
void *operator new(std::size_t size) {
  allocations++;
  return std::malloc(size);
}
#else
static volatile int rounds = 4;
[[gnu::noinline]] static void add(int *to, int n) { to[n % 2] += n; }
[[gnu::noinline]] static int count() {
  int sum = 0;
  for (int i = 0; i < rounds; i++) {
    int *pair = new int[2]();
    add(pair, i);
    sum += pair[0] + pair[1];
    delete[] pair;
  }
  return sum;
}
int main() {
  int sum = count();
  std::printf("%d %d\n", sum, allocations);
}
#endif
