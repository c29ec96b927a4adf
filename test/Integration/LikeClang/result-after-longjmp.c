// A variable keeps its value if the call that is to assign it jumps away.
// RUN: %with-each-compiler '$CC -O2 $SRC && ./a.out'
// CHECK: {{^}}1{{$}}

#include <setjmp.h>
#include <stdio.h>
struct s {
  int v[32];
};
static jmp_buf env;
__attribute__((noinline)) static void check(int x) {
  if (x == 7)
    longjmp(env, 1);
}
__attribute__((noinline)) struct s parse(int k) {
  struct s t;
  for (int i = 0; i < 32; i++) {
    check(k + i);
    t.v[i] = 100 + i;
  }
  struct s *p = &t;
  return *p;
}
__attribute__((noinline)) static void init(struct s *p, int k) {
  for (int i = 0; i < 32; i++)
    p->v[i] = k;
}
int main(int c, char **v) {
  struct s s;
  init(&s, c);
  if (!setjmp(env))
    s = parse(c); /* the assignment never happens */
  printf("%d\n", s.v[c]);
}
