// A table of flags is reset with assign(size, 0) in each round.
// SIZE: 200000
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
int main(int, char **argv) {
  long n = atol(argv[1]), sum = 0;
  c::vector<char> seen;
  for (long r = 0; r < 5000; ++r) {
    seen.assign(n, 0);
    for (int i = 0; i < 10; ++i)
      sum += seen[rnd() % n]++;
  }
  printf("%ld\n", sum);
}
