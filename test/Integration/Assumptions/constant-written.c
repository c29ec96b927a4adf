// Another file writes a variable that this one declares constant.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#ifdef OTHER_FILE
int limit;
void raise_limit(void) { limit++; }
#else
extern const int limit;
void raise_limit(void);
int main(void) {
  int before = limit;
  raise_limit();
  return report(limit != before);
}
#endif
