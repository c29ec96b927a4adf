// A program replaces one function on the way from `delete` to the heap, and no
// function that allocates. It still sees its temporaries go.
// DEFINE: %{compile} = $CXX -O2 -DPART2 -c $SRC -o b.o
// DEFINE: %{run} = $CXX -O2 $SRC b.o && ./a.out
// RUN: %with-each-compiler '%{compile} -DPLAIN && %{run}'
// RUN: %with-each-compiler '%{compile} -DSIZED && %{run}'
// RUN: %with-each-compiler '%{compile} -DARRAY && %{run}'
// RUN: %with-each-compiler '%{compile} -DSIZED_ARRAY && %{run}'
// RUN: %with-each-compiler '%{compile} -DFREE && %{run}'
// CHECK: sum 300
// CHECK-NEXT: missed 0

#include <cstddef>
#include <cstdio>

extern long counted;
extern const long expected;

#ifdef PART2
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __libc_free(void *);
long counted;
static void release(void *p) {
  counted++;
  __libc_free(p);
}
#if defined(PLAIN)
const long expected = 300;
void operator delete(void *p) noexcept { release(p); }
#elif defined(SIZED)
const long expected = 100;
void operator delete(void *p, size_t) noexcept { release(p); }
#elif defined(ARRAY)
const long expected = 200;
void operator delete[](void *p) noexcept { release(p); }
#elif defined(SIZED_ARRAY)
const long expected = 100;
void operator delete[](void *p, size_t) noexcept { release(p); }
#else
const long expected = 300;
extern "C" void free(void *p) { release(p); }
#endif
#else
static volatile int rounds = 100;
struct Cell {
  int value = 0;
  ~Cell() { asm(""); }
};

[[gnu::noinline]] static int bump(int *p) { return ++*p; }

[[gnu::noinline]] static int onStack() {
  int *one = new int();
  Cell *cells = new Cell[2];
  int sum = bump(one) + bump(&cells[1].value);
  delete one;
  delete[] cells;
  return sum;
}

[[gnu::noinline]] static int reused(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int *large = new int[1000]();
    sum += bump(large + i);
    delete[] large;
  }
  return sum;
}

int main() {
  long before = counted;
  int sum = reused(rounds);
  for (int i = 0; i < rounds; i++)
    sum += onStack();
  long missed = expected - (counted - before);
  std::printf("sum %d\nmissed %ld\n", sum, missed);
}
#endif
