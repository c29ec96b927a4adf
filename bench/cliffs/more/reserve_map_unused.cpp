// A map is reserved for the worst case and gets 1,000 keys.
// SIZE: 20000000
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
  long f[8];
};
int main(int, char **argv) {
  long n = atol(argv[1]), sum = 0;
  c::unordered_map<long, Record> m;
  m.reserve(n / 4);
  for (long i = 0; i < 1000; ++i)
    m[rnd() * 0x9e3779b97f4a7c15].f[i % 8] = i;
  for (auto &[k, r] : m)
    for (long x : r.f)
      sum += x;
  printf("%ld\n", sum);
}
