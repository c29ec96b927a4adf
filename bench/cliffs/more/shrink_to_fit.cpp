// Each of many rows is filled, cut to ten elements, and given shrink_to_fit().
// SIZE: 3000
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
  c::vector<c::vector<long>> rows(n);
  for (auto &row : rows) {
    for (long i = 0; i < 20000; ++i)
      row.push_back(rnd() % 1000);
    row.resize(10);
    row.shrink_to_fit();
  }
  for (auto &row : rows)
    for (long x : row)
      sum += x;
  printf("%ld\n", sum);
}
