// RUN: %check-same-behavior %S/Inputs/private_vtable_escapes.ext.cpp
// RUN: %check-rewrites

// Hazard: an object gets a private copy of its vtable, but another file casts
// it to a final class, which clang does by comparing the vtable's address. And
// a private copy of an inline function must share its static variable.
#include "Inputs/private_vtable_escapes.h"
#include <stdio.h>
#define NI __attribute__((noinline))

struct Meter {
  virtual int read(int) { return 0; }
};
struct Doubler : Meter {
  int read(int x) override { return 2 * x; }
};
// Safe: no other file sees this object.
NI static int total(Meter *meter, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    // SAFE-DAG: line [[@LINE+1]]: Direct
    sum += meter->read(i);
  return sum;
}

NI static int sides(Shape *shape) {
  // UNSAFE-NOT: line [[@LINE+1]]: Direct
  return shape->sides();
}

int main() {
  Doubler doubler;
  Square square;
  // SAFE-DAG: line [[@LINE+1]]: Private
  int first = next_ticket(), second = ticket_elsewhere(), third = next_ticket();
  printf("%d %d %d\n", total(&doubler, 5), sides(&square), is_square(&square));
  printf("%d %d %d\n", first, second, third);
}
