// RUN: %check-same-behavior

// Hazard: pointers reach a callee only via va_arg: from the register save area,
// the stack overflow area, a va_copy handed to another function, and inside a
// struct passed in memory.
#include <stdarg.h>
#include <stdio.h>
#define NI __attribute__((noinline))
struct big {
  long pad[3];
  int *p;
};
static volatile int seven = 7;
NI static void add_each(int n, va_list ap) {
  for (int i = 0; i < n; i++)
    *va_arg(ap, int *) += 10 * (i + 1);
  *va_arg(ap, struct big).p += 500;
}
NI static void twice(int n, ...) {
  va_list ap, again;
  va_start(ap, n);
  va_copy(again, ap);
  add_each(n, ap);
  add_each(n, again);
  va_end(again);
  va_end(ap);
}
int main(void) {
  int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
  struct big s = {{0}, &h};
  twice(seven, &a, &b, &c, &d, &e, &f, &g, s);
  printf("%d %d %d %d %d %d %d %d\n", a, b, c, d, e, f, g, h);
}
