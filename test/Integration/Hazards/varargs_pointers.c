// RUN: %check-same-behavior
// RUN: %check-rewrites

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

// Safe: only the address of another local is passed.
NI static void add_one(int n, ...) {
  va_list ap;
  va_start(ap, n);
  *va_arg(ap, int *) += n;
  va_end(ap);
}
static int not_passed(int *own, int v) {
  int other = 1;
  *own = v;
  add_one(10, &other);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = *own;
  return kept + other;
}

int main(void) {
  printf("%d\n", not_passed(&(int){0}, seven));

  int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
  struct big s = {{0}, &h};
  twice(seven, &a, &b, &c, &d, &e, &f, &g, s);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d %d %d %d %d %d %d\n", a, b, c, d, e, f, g, h);
}
