// RUN: %check-same-behavior %S/Inputs/replaced_new.ext.cpp

// Hazard: another file replaces operator new and delete, with ones that count
// in a global, call back, and look at the block that they free.
#include <new>
#include <stdio.h>
int allocations, last_word;
static int notified;
void notify() { ++notified; }
int main() {
  allocations = notified = 0;
  int *p = static_cast<int *>(::operator new(sizeof(int)));
  int counted = allocations, told = notified;
  *p = 42;
  ::operator delete(p);
  printf("%d %d %d\n", counted, told, last_word);
}
