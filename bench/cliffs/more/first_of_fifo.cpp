// A set of active ids, which drains in the order of arrival, is asked for any
// element.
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
  c::unordered_set<long> active;
  for (long i = 0; i < n; ++i)
    active.insert(i);
  for (long i = 0; i < n; ++i) {
    sum += *active.begin() >= i;
    active.erase(i);
  }
  printf("%ld\n", sum);
}
