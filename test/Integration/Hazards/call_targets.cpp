// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: an indirect call that is made direct must still pick the right
// target, pass a struct as before, and unwind to the same handler.
#include <cstdio>
#define NI __attribute__((noinline))
namespace {
struct Big {
  long parts[5];
};
volatile int one = 1;
NI long sum(Big big) { return big.parts[0] += big.parts[4]; }
NI long fail(Big big) { throw big.parts[1]; }
NI long twice(Big big) { return 2 * big.parts[2]; }
NI long guarded(long (*run)(Big), const Big &big) {
  try {
    return run(big) + big.parts[0];
  } catch (long thrown) {
    return -thrown;
  }
}
struct Shape {
  virtual long area() const = 0;
};
struct Square : Shape {
  NI long area() const override { return 4; }
};
struct Circle : Shape {
  NI long area() const override { return 3; }
};
NI long measure(const Shape &shape) { return shape.area(); }

// Safe: neither target throws.
NI long second(Big big) { return big.parts[1]; }
NI long third(Big big) { return big.parts[2]; }
NI long quietly(long (*run)(Big), const Big &big) {
  try {
    // SAFE-DAG: line [[@LINE+1]]: Direct
    return run(big) + big.parts[0];
  } catch (long thrown) {
    return -thrown;
  }
}

} // namespace
int main() {
  Big own{{one, 2, 3, 4, 5}};
  std::printf("%ld %ld\n", quietly(second, own), quietly(third, own));

  Big big{{one, 2, 3, 4, 5}};
  std::printf("%ld %ld\n", guarded(sum, big), guarded(fail, big));
  long (*table[])(Big) = {sum, twice};
  // SAFE-DAG: line [[@LINE+1]]: Direct
  std::printf("%ld %ld\n", table[one](big), table[one - 1](big));
  std::printf("%ld %ld\n", measure(Square()), measure(Circle()));
}
