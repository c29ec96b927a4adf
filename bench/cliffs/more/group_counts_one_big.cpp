// Each group counts its distinct ids in a new local set, and the first group is
// large.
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
int main(int, char **argv) {
  long n = atol(argv[1]), sum = 0;
  c::vector<c::vector<int>> groups(n * 4);
  for (long i = 0; i < n * 4; ++i)
    groups[0].push_back(i), groups[i].push_back(rnd() % n);
  for (auto &group : groups) {
    c::unordered_set<int> distinct;
    for (int id : group)
      distinct.insert(id);
    sum += distinct.size();
  }
  printf("%ld\n", sum);
}
