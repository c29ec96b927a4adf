// The host of host.mlir. It knows every block, so it can clean up after a
// fault.

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <set>

static std::set<void *> blocks;
static jmp_buf recovery;

static void *track(void *block) { return *blocks.insert(block).first; }

extern "C" {
long work(long key);

void *arenamalloc(size_t bytes) { return track(malloc(bytes)); }

void *arenacalloc(size_t count, size_t size) {
  return track(calloc(count, size));
}

void *arenarealloc(void *block, size_t bytes) {
  blocks.erase(block);
  return track(realloc(block, bytes));
}

void arenafree(void *block) {
  blocks.erase(block);
  free(block);
}

void onFault(const char *location, const char *message) {
  printf("%s: %s, with %zu blocks left\n", location, message, blocks.size());
  longjmp(recovery, 1);
}
}

int main() {
  long result = work(0);
  printf("returned %ld, with %zu blocks left\n", result, blocks.size());
  if (setjmp(recovery) == 0)
    work(1);
  for (void *block : blocks)
    free(block);
}
