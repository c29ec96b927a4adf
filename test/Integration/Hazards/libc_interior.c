// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: strchr, strtol's endptr and strtok give back pointers into their
// argument; strtok(NULL) also reads and writes a buffer it was handed in an
// earlier call.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) static void fill(char *to,
                                           const char *volatile from) {
  strcpy(to, from);
}

// Safe: the result points into another buffer.
static int other_buffer(char *own, char v) {
  char text[] = "key=val";
  char *eq = strchr(text, '=');
  own[3] = v;
  *eq = '+';
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  char kept = own[3];
  return kept + text[3];
}

int main(void) {
  printf("%d\n", other_buffer((char[4]){0}, '-'));

  char a[16], b[16], c[16], *end;
  fill(a, "key=val");
  fill(b, "123xyz");
  fill(c, "ab,cdXef");
  char *eq = strchr(a, '=');
  a[3] = '-';
  *eq = '+';
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  char r1 = a[3];
  long n = strtol(b, &end, 10);
  b[3] = 'p';
  *end = 'q';
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  char r2 = b[3];
  strtok(c, ",");
  c[5] = ',';
  char *second = strtok(NULL, ",");
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int r3 = c[5];
  c[3] = 'y';
  *second = 'z';
  printf("%c %ld %c %d %c\n", r1, n, r2, r3, c[3]);
}
