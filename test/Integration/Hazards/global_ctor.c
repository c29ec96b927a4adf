// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: constructors and destructors have no caller in the module. They set
// pointers before main, so initializers are stale on entry, and they read
// main's last stores after it returns.
#include <stdio.h>
static int first, second, last_word;
static int *chosen = &first;
static int level = 1;
__attribute__((constructor(200))) static void early(void) {
  level = level * 10 + 2;
}
__attribute__((constructor(300))) static void late(void) {
  level = level * 10 + 3;
  chosen = &second;
}
__attribute__((destructor)) static void finish(void) {
  printf("%d\n", last_word);
}

// Safe: no constructor or destructor touches these.
static int own_level = 1, own_word;
static int only_from_main(void) {
  // SAFE-DAG: line [[@LINE+1]]: Unread
  own_word = 77;
  // SAFE-DAG: line [[@LINE+1]]: Constant
  return own_level;
}

int main(void) {
  second = 1;
  // UNSAFE-NOT: line [[@LINE+1]]: Constant
  *chosen = 2;
  printf("%d %d %d\n", level, first, second);
  printf("%d\n", only_from_main());
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  last_word = 77;
  return 0;
}
