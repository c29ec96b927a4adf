// RUN: %check-same-behavior

// Hazard: malloc, strtol and sqrt write errno, which the program reaches
// directly and through a pointer.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
static volatile size_t huge = (size_t)-1 / 2;
static volatile double negative = -1;
static void *volatile kept;
__attribute__((noinline)) int through(int *error) {
  *error = 0;
  kept = malloc(huge);
  return *error;
}
int main(void) {
  errno = 0;
  long n = strtol("99999999999999999999999", NULL, 10);
  int parsed = errno;
  errno = 0;
  double root = sqrt(negative);
  int rooted = errno;
  printf("%ld %d %d %d %d\n", n, parsed, isnan(root) != 0, rooted,
         through(&errno));
}
