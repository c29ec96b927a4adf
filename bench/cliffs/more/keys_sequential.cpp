// Consecutive ids that start at 10^9 are inserted and looked up in order.
// SIZE: 5000000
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
  for (long i = 0; i < n; ++i)
    m[1000000000 + i] = i;
  for (int r = 0; r < 10; ++r)
    for (long i = 0; i < n; ++i)
      sum += m.find(1000000000 + i)->second;
  printf("%ld\n", sum);
}
