// Dense keys are followed by ever larger sparse ones.
// SIZE: 3000000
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
    m[i] = i;
  for (long k = n; k < n * 1000000; k += k / 2)
    m[k] = 1;
  for (auto &[k, v] : m)
    sum += v;
  printf("%ld\n", sum);
}
