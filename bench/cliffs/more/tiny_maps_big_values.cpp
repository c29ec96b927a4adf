// Many maps hold one 256-byte record each.
// SIZE: 500000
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
struct Record {
  long f[32];
};
int main(int, char **argv) {
  long n = atol(argv[1]), sum = 0;
  c::vector<c::unordered_map<long, Record>> v(n);
  for (long i = 0; i < n; ++i)
    v[i][rnd()].f[i % 32] = i;
  for (auto &m : v)
    for (auto &[k, r] : m)
      for (long x : r.f)
        sum += x;
  printf("%ld\n", sum);
}
