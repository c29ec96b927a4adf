// RUN: %check-same-behavior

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
int main(void) {
  second = 1;
  *chosen = 2;
  printf("%d %d %d\n", level, first, second);
  last_word = 77;
  return 0;
}
