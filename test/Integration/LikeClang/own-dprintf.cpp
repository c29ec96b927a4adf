// The runtime of lifted containers does not report through the program's
// dprintf.
// RUN: %with-each-compiler '$CXX -O2 -I%root/runtime/include $SRC && { ./a.out; echo "status $?"; }'
// CHECK-NOT: debug {{.*}}
// CHECK: status 134

#include <cstdio>
#include <memopt/collections.hpp>
extern "C" int dprintf(int level, const char *, ...) {
  std::printf("debug message at level %d\n", level);
  return std::fflush(stdout);
}
int main(int argc, char **) {
  memopt::vector<long> v(long(argc) << 55);
  v[argc] = 1;
  std::printf("%ld\n", v[2 * argc - 1]);
}
