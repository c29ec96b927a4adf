// The program's own function has a name and a prototype of the library.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#include <string.h>
#ifdef OTHER_FILE
int calls;
size_t strlen(const char *text) {
  calls++;
  return 3;
}
#else
extern int calls;
static const char *volatile text = "abc";
int main(void) {
  calls = 0;
  int length = strlen(text);
  return report(length == 3 && calls);
}
#endif
