#include "private_vtable_escapes.h"
int ticket_elsewhere() { return next_ticket(); }
// This is the test that clang makes of a `dynamic_cast` when it optimizes.
bool is_square(Shape *shape) {
  Square own;
  return *reinterpret_cast<void **>(shape) == *reinterpret_cast<void **>(&own);
}
