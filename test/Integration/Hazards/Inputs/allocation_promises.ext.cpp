#include <new>
#include <stdlib.h>
long allocations, deallocations;
void *operator new(size_t n) {
  allocations++;
  if (void *p = malloc(n ? n : 1))
    return p;
  throw std::bad_alloc();
}
void operator delete(void *p) noexcept {
  deallocations++;
  free(p);
}
void operator delete(void *p, size_t) noexcept { operator delete(p); }
