// A table is searched under the lock that a replaced operator new takes.
// RUN: %with-each-compiler '$CXX -O2 -DPART2 -c $SRC -o b.o && $CXX -O2 $SRC b.o && ./a.out'
// CHECK: 1200 400

#ifdef PART2
#include <cstdlib>
#include <new>
void noteNew(void *, size_t);
void noteDelete(void *);
void *operator new(size_t n) {
  void *p = malloc(n);
  noteNew(p, n);
  return p;
}
void operator delete(void *p) noexcept {
  noteDelete(p);
  free(p);
}
void operator delete(void *p, size_t) noexcept { operator delete(p); }
#else
#include <cstdint>
#include <cstdio>
#include <map>
#include <mutex>
static std::map<uintptr_t, size_t> blocks;
static std::mutex lock;
static thread_local bool inside;
static bool on;
void noteNew(void *p, size_t n) {
  if (!on || inside)
    return;
  std::lock_guard g(lock);
  inside = true;
  blocks[(uintptr_t)p] = n;
  inside = false;
}
void noteDelete(void *p) {
  if (!on || inside)
    return;
  std::lock_guard g(lock);
  inside = true;
  blocks.erase((uintptr_t)p);
  inside = false;
}
static size_t sizeOf(void *p) {
  std::lock_guard g(lock);
  auto it = blocks.find((uintptr_t)p);
  return it == blocks.end() ? 0 : it->second;
}
int *volatile kept[100];
int main() {
  on = true;
  for (auto &p : kept)
    p = new int;
  size_t sum = 0;
  for (int r = 0; r < 3; ++r)
    for (auto &p : kept)
      sum += sizeOf(p);
  on = false;
  size_t leaked = 0;
  for (auto &b : blocks)
    leaked += b.second;
  printf("%zu %zu\n", sum, leaked);
}
#endif
