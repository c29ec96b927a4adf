// A once-huge set is erased down to ten keys and then traversed often.
// SIZE: 300000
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
  c::unordered_set<long> s;
  for (long i = 0; i < n; ++i)
    s.insert(i * 1000003);
  for (long i = 10; i < n; ++i)
    s.erase(i * 1000003);
  for (long r = 0; r < n / 2; ++r)
    for (long k : s)
      sum += k ^ r;
  printf("%ld\n", sum);
}
