// RUN: %check-same-behavior %S/Inputs/replaced_new.ext.cpp
// RUN: %check-rewrites

// Hazard: another file replaces operator new and delete, with ones that count
// in a global, call back, and look at the block that they free.
#include <new>
#include <stdio.h>
#include <stdlib.h>
int allocations, last_word;
static int notified;
void notify() { ++notified; }

// Safe: malloc and free are taken to share nothing with their caller.
static int own_count;
static int with_malloc(int v) {
  own_count = v;
  int *p = static_cast<int *>(malloc(sizeof(int)));
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int counted = own_count;
  // SAFE-DAG: line [[@LINE+1]]: Unread
  *p = 42;
  free(p);
  return counted;
}

int main() {
  printf("%d\n", with_malloc(3));

  allocations = notified = 0;
  int *p = static_cast<int *>(::operator new(sizeof(int)));
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int counted = allocations, told = notified;
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  *p = 42;
  ::operator delete(p);
  printf("%d %d %d\n", counted, told, last_word);
}
