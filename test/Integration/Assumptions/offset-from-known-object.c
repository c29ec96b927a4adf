// An index leads from a named variable to another.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#ifndef OTHER_FILE
char first[4], second[4];
static volatile long distance;
int main(void) {
  distance = (long)second - (long)first;
  second[0] = 1;
  first[distance] = 2;
  return report(second[0] == 2);
}
#endif
