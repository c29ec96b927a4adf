// A sieve keeps its flags in a vector<bool>.
// SIZE: 200000000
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
  c::vector<bool> out(n);
  for (long i = 2; i < n; ++i)
    if (!out[i]) {
      ++sum;
      for (long j = i * i; j < n; j += i)
        out[j] = true;
    }
  printf("%ld\n", sum);
}
