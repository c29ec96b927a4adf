// A sliding window inserts the next id and erases the oldest.
// SIZE: 1000000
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
int main(int, char **argv) {
  long n = atol(argv[1]), sum = 0;
  c::unordered_map<long, long> m;
  for (long i = 0; i < 20 * n; ++i) {
    m[i] = i;
    if (i >= n)
      sum += m.erase(i - n);
  }
  printf("%ld\n", sum);
}
