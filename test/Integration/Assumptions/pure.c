// A function that is declared pure writes a variable.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#ifdef OTHER_FILE
int calls;
int count(void) { return ++calls; }
#else
extern int calls;
__attribute__((pure)) int count(void);
int main(void) {
  calls = 0;
  int result = count();
  return report(result == calls);
}
#endif
