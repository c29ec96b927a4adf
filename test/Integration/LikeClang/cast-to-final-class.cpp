// clang makes a dynamic_cast to a final class a comparison of vtables.
// RUN: %with-each-compiler '$CXX -O2 $SRC && ./a.out'
// CHECK: {{^}}21 10{{$}}

#include <cstdio>
struct B {
  virtual int f() const { return 1; }
};
struct D final : B {
  int f() const override { return 2; }
};
__attribute__((noinline)) static int test(const B *b) {
  return b->f() * 10 + (dynamic_cast<const D *>(b) != nullptr);
}
int main() {
  D d;
  B b;
  printf("%d %d\n", test(&d), test(&b));
}
