// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: printf stores through %n, and an address comes back from text: by %p,
// by a table of hex digits, and bit by bit through branches, where no data
// flows at all.
#include <stdio.h>
#include <string.h>
#define NI __attribute__((noinline))
NI static void encode(char *text, const unsigned char *bytes, int n) {
  for (int i = 0; i < n; i++) {
    *text++ = "0123456789abcdef"[bytes[i] >> 4];
    *text++ = "0123456789abcdef"[bytes[i] & 15];
  }
}
NI static void decode(unsigned char *bytes, const char *text, int n) {
  static const char digits[] = "0123456789abcdef";
  for (int i = 0; i < 2 * n; i++)
    for (int d = 0; d < 16; d++)
      if (digits[d] == text[i])
        bytes[i / 2] = i % 2 ? bytes[i / 2] << 4 | d : d;
}
NI static void copy_by_branches(unsigned char *to, const unsigned char *from,
                                int n) {
  for (int i = 0; i < n; i++)
    for (int v = 0; v < 256; v++)
      if (from[i] == v)
        to[i] = v;
}

// Safe: only the address of another local becomes text.
static int never_as_text(int *own, int v) {
  int other = 1;
  void *back;
  char text[64];
  snprintf(text, sizeof text, "%p", (void *)&other);
  sscanf(text, "%p", &back);
  *own = v;
  *(int *)back = 2;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = *own;
  return kept + other;
}

int main(void) {
  printf("%d\n", never_as_text(&(int){0}, 3));

  int count = 0, a, b, c, *pb = &b, *pc = &c, *qb, *qc;
  void *qa;
  char text[64], hex[64];
  snprintf(text, sizeof text, "abc%n", &count);
  snprintf(text, sizeof text, "%p", (void *)&a);
  sscanf(text, "%p", &qa);
  encode(hex, (unsigned char *)&pb, sizeof pb);
  decode((unsigned char *)&qb, hex, sizeof qb);
  copy_by_branches((unsigned char *)&qc, (unsigned char *)&pc, sizeof qc);
  a = b = c = 1;
  *(int *)qa = 2;
  *qb = 3;
  *qc = 4;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d %d %d\n", count, a, b, c);
}
