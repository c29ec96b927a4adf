// RUN: %check-same-behavior %S/Inputs/partial_write_then_longjmp.ext.c
// RUN: %check-rewrites

// Hazard: a C callee cannot unwind, but it may still not return. After half of
// its writes it calls longjmp or exit, and the code that runs next reads a
// destination that was to get a copy, or zeros that were to be overwritten.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NI __attribute__((noinline))
struct big {
  long v[16];
};
void jump_if(jmp_buf, int);
enum { FINISH, JUMP, JUMP_OUTSIDE, EXIT };
static volatile int eight = 8;
static jmp_buf env;
static struct big *home, *other;
NI static void fill(struct big *b, long base, int how) {
  for (int i = 0; i < 16; i++) {
    if (i == eight && how == JUMP)
      longjmp(env, 1);
    if (i == eight && how == EXIT)
      exit(0);
    jump_if(env, i == eight && how == JUMP_OUTSIDE);
    b->v[i] = base + i;
  }
}
NI static void show(void) {
  printf("%ld %ld %ld\n", home->v[eight - 1], home->v[eight], other->v[eight]);
}
NI static struct big make(int how) {
  struct big r;
  fill(&r, 100, how);
  return r;
}
NI static void assign(int how) { *home = make(how); }
NI static void out_and_back(int how) {
  struct big work = *home;
  fill(&work, 200, how);
  // UNSAFE-NOT: line [[@LINE+1]]: CopyRemoved
  *home = work;
}
NI static void zero_then_fill(int how) {
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  memset(home, 0, sizeof *home);
  fill(home, 300, how);
}
NI static void both(int how) {
  struct big work = *home;
  // UNSAFE-NOT: line [[@LINE+1]]: {{Unread|Sunk}}
  memset(other, 0, sizeof *other);
  fill(&work, 400, how);
  *home = work;
  fill(other, 500, FINISH);
}
NI static void attempt(void (*step)(int), int how) {
  fill(home, 10, FINISH);
  fill(other, 30, FINISH);
  if (!setjmp(env))
    step(how);
  show();
}
// Safe: this callee always returns.
NI static void fill_all(struct big *b) {
  for (int i = 0; i < 16; i++)
    b->v[i] = eight + i;
}
NI static long zero_then_fill_all(void) {
  struct big b;
  // SAFE-DAG: line [[@LINE+1]]: Unread
  memset(&b, 0, sizeof b);
  fill_all(&b);
  return b.v[eight];
}
int main(void) {
  printf("%ld\n", zero_then_fill_all());
  home = malloc(sizeof *home);
  other = malloc(sizeof *other);
  for (int how = FINISH; how < EXIT; how++) {
    attempt(assign, how);
    attempt(out_and_back, how);
    attempt(zero_then_fill, how);
    attempt(both, how);
  }
  atexit(show);
  attempt(both, EXIT);
  return 1;
}
