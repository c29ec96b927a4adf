#include <stdlib.h>
extern int allocations, last_word;
void notify();
void *operator new(size_t size) {
  ++allocations;
  notify();
  return malloc(size);
}
void operator delete(void *p) noexcept {
  last_word = *static_cast<int *>(p);
  free(p);
}
