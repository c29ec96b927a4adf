// RUN: %check-same-behavior
// RUN: %check-rewrites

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
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  return *error;
}

// Safe: the pointer cannot lead to errno.
static int not_errno(int *error, int v) {
  *error = v;
  double root = sqrt(negative);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return *error + (isnan(root) != 0);
}

int main(void) {
  printf("%d\n", not_errno(&(int){0}, 3));

  errno = 0;
  long n = strtol("99999999999999999999999", NULL, 10);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int parsed = errno;
  errno = 0;
  double root = sqrt(negative);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int rooted = errno;
  printf("%ld %d %d %d %d\n", n, parsed, isnan(root) != 0, rooted,
         through(&errno));
}
