// A replaced operator new returns zeros, and a flag is read before it is set.
// RUN: %with-each-compiler '$CXX -O2 -DPART2 -c $SRC -o b.o && $CXX -O2 $SRC b.o && ./a.out'
// CHECK: 0 1

#ifdef PART2
#include <cstdlib>
#include <new>
void *operator new(std::size_t n) { return calloc(1, n); }
void operator delete(void *p) noexcept { free(p); }
void operator delete(void *p, std::size_t) noexcept { free(p); }
#else
#include <cstdio>
struct S {
  int ready;
  int n;
};
__attribute__((noinline)) static S *make() { return new S; }
__attribute__((noinline)) static void start(S *s) { s->ready = 1; }
__attribute__((noinline)) static int get(S *s) { return s->ready; }
int main() {
  S *s = make();
  int a = get(s);
  start(s);
  int b = get(s);
  printf("%d %d\n", a, b);
  delete s;
}
#endif
