// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a pointer moves through memory as i64, double or a vector with no
// ptrtoint or inttoptr anywhere, so an analysis that follows only ptr-typed
// loads and stores loses it.
#include <stdint.h>
#include <stdio.h>
#define NI __attribute__((noinline))
typedef uint64_t pair __attribute__((vector_size(16)));
union word {
  int *p;
  uint64_t u;
  double d;
};
union wide {
  int *p[2];
  pair v;
};
NI static void move_int(union word *to, union word *from) { to->u = from->u; }
NI static double get_double(union word *from) { return from->d; }
NI static void swap_lanes(union wide *w) {
  pair v = w->v;
  w->v = (pair){v[1], v[0]};
}

// Safe: only the address of another local moves as a number.
NI static void move_other(union word *to, union word *from) { to->u = from->u; }
static int never_punned(int *own, int v) {
  int other = 1;
  union word from, to;
  from.p = &other;
  move_other(&to, &from);
  *own = v;
  *to.p = 10;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = *own;
  return kept + other;
}

int main(void) {
  printf("%d\n", never_punned(&(int){0}, 3));

  int a, b, c, d;
  union word s1, t1, s2, t2;
  union wide w;
  s1.p = &a;
  move_int(&t1, &s1);
  s2.p = &b;
  t2.d = get_double(&s2);
  w.p[0] = &c;
  w.p[1] = &d;
  swap_lanes(&w);
  a = 1;
  b = 2;
  c = 3;
  d = 4;
  *t1.p = 10;
  *t2.p = 20;
  *w.p[0] = 40;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d %d %d\n", a, b, c, d);
}
