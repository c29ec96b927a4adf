// RUN: %check-same-behavior %S/Inputs/known_value_is_stale.ext.c
// RUN: %check-rewrites

// Hazard: a store seems to write what is already there, but does not. The
// location changed on one path, in a callee or in the last iteration; or the
// values only compare equal, in part or as floats; or the address moved.
#include <math.h>
#include <stdio.h>
#include <string.h>
#define NI __attribute__((noinline))
struct pen {
  unsigned colour, width, *target;
};
union word {
  unsigned whole;
  unsigned char byte[4];
};
void call_outside(void (*)(void));
static volatile unsigned one = 1, three = 3;
static struct pen pen;
static void recolour(void) { pen.colour = 77; }
NI static void plot(struct pen *p) { *p->target += 10; }
NI static void restore_after_callee(struct pen *p) {
  unsigned colour = p->colour, width = p->width;
  plot(p);
  // UNSAFE-NOT: line [[@LINE+1]]: Redundant
  p->colour = colour;
  p->width = width;
}
NI static void restore_after_callback(struct pen *p) {
  unsigned colour = p->colour;
  call_outside(recolour);
  p->colour = colour;
}
NI static void tested_then_changed(unsigned *p, unsigned *q) {
  unsigned v = *p;
  if (one)
    *q = 5;
  if (v == 0)
    *p = 0;
}
NI static unsigned reset_each_iteration(unsigned *p, unsigned *q) {
  unsigned r = 0;
  *p = 1;
  for (unsigned i = 0; i < three; i++) {
    *p = 1;
    r = r * 10 + (*q += 2);
  }
  return r;
}
NI static void signed_zero(double *p) {
  if (*p == 0.0)
    *p = 0.0;
}
NI static void low_byte(union word *w) {
  if (w->byte[0] == 0)
    w->whole = 0;
}
NI static void restore_after_byte(union word *w, unsigned char *c) {
  unsigned whole = w->whole;
  *c = 0xee;
  // UNSAFE-NOT: line [[@LINE+1]]: Redundant
  w->whole = whole;
}
// The value was loaded from a[i], but in the iteration before.
NI static void shift(unsigned *a, unsigned n) {
  unsigned carried = a[0];
  for (unsigned i = 0; i < n; i++) {
    unsigned here = a[i];
    // UNSAFE-NOT: line [[@LINE+1]]: Redundant
    a[i] = carried;
    carried = here;
  }
}
NI static void zero_after_short_fill(unsigned *a, unsigned n) {
  memset(a, 0, n * sizeof *a);
  // UNSAFE-NOT: line [[@LINE+1]]: Redundant
  a[3] = 0;
}
// Safe: the callee writes another object.
NI static void count(unsigned *calls) { ++*calls; }
NI static unsigned restore_after_count(void) {
  static unsigned calls;
  unsigned width = pen.width;
  count(&calls);
  // SAFE-DAG: line [[@LINE+1]]: Redundant
  pen.width = width;
  return calls + width;
}
int main(void) {
  printf("%u\n", restore_after_count());
  pen = (struct pen){three, one, one ? &pen.width : &pen.colour};
  restore_after_callee(&pen);
  restore_after_callback(&pen);
  printf("%u %u\n", pen.colour, pen.width);
  unsigned cells[2] = {0, 0};
  tested_then_changed(&cells[1], &cells[one]);
  printf("%u\n", cells[1]);
  printf("%u\n", reset_each_iteration(&cells[1], &cells[one]));
  double d = -0.0 * one;
  signed_zero(&d);
  union word u = {one << 8}, w = {three};
  low_byte(&u);
  restore_after_byte(&w, &w.byte[three]);
  printf("%d %u %u\n", !!signbit(d), u.whole, w.whole);
  unsigned a[4] = {1, 2, 3, 4};
  shift(a, three + 1);
  printf("%u %u %u %u\n", a[0], a[1], a[2], a[3]);
  zero_after_short_fill(a, three);
  printf("%u\n", a[3]);
}
