// A map is merged in iteration order into another one of the same size, both
// about half full (globals).
// SIZE: 600000
#ifdef STD
#include <unordered_map>
#include <unordered_set>
#include <vector>
namespace c = std;
#else
#include <memopt/collections.hpp>
namespace c = memopt;
#endif
#include <cstdio>
#include <cstdlib>
static unsigned long state = 1;
static unsigned long rnd() {
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 24;
}
c::unordered_map<long, long> a, b;
int main(int, char **argv) {
  long n = atol(argv[1]), sum = 0;
  for (long i = 0; i < n; ++i)
    a[rnd()] = i;
  for (long i = 0; i < n; ++i)
    b[rnd()] = i;
  for (auto &[k, v] : a)
    b[k] += v;
  for (auto &[k, v] : b)
    sum += v;
  printf("%ld\n", sum);
}
