// Chunks of 4 KB are appended to a byte buffer with insert(end(), p, p + size).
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
static unsigned long state = 1;
static unsigned long rnd() {
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 24;
}
int main(int, char **argv) {
  long n = atol(argv[1]), sum = 0;
  c::vector<char> buffer;
  static char chunk[4096];
  for (char &x : chunk)
    x = rnd();
  for (long r = 0; r < n / 4; ++r) {
    if (r % 16 == 0)
      buffer.clear();
    buffer.insert(buffer.end(), chunk, chunk + 4000 + r % 96);
    sum += buffer[rnd() % buffer.size()];
  }
  printf("%ld\n", sum);
}
