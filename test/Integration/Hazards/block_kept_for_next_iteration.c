// RUN: %check-same-behavior
// RUN: %check-rewrites
// RUN: mem-cc -O2 -w %s -o %t.exe && valgrind -q --leak-check=full --error-exitcode=1 %t.exe
// REQUIRES: valgrind

// Hazard: a block that serves the next iteration too must be large enough, be
// zeroed again, and be freed on every way out of the loop. A slot that wrappers
// or a growing buffer use must never hold two objects at once.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NI __attribute__((noinline))
static volatile int rounds = 9, step = 700;
static jmp_buf env;
static long calls;

NI static void *xmalloc(size_t n) {
  void *p = malloc(n);
  if (!p)
    abort();
  calls++;
  return p;
}
NI static void xfree(void *p) { free(p); }
NI static long mark(char *p, size_t n, int v) {
  memset(p, v, n);
  return p[0] + p[n - 1];
}
NI static void jump_at(int i) {
  if (i == 5)
    longjmp(env, 1);
}

NI static long sizes_vary(void) {
  long r = 0;
  for (int i = 0; i < rounds; i++) {
    size_t n = 1 + i * 5 % 7 * step;
    // SAFE-DAG: line [[@LINE+1]]: Reused
    char *p = calloc(n, 1);
    r = r * 3 + p[n - 1] + p[n / 2];
    r += mark(p, n, i + 1);
    if (i == rounds - 2) {
      free(p);
      break;
    }
    free(p);
  }
  return r;
}

NI static long through_wrappers(void) {
  long r = 0;
  for (int i = 0; i < rounds; i++) {
    size_t n = 8 + i % 3 * step;
    // SAFE-DAG: line [[@LINE+2]]: OnStack
    // SAFE-DAG: line [[@LINE+1]]: Reused
    char *p = xmalloc(n);
    r += mark(p, n, i);
    xfree(p);
  }
  return r;
}

NI static void jumps_out(void) {
  for (int i = 0; i < rounds; i++) {
    // UNSAFE-NOT: line [[@LINE+1]]: Reused
    char *p = malloc(step + i);
    calls += mark(p, step + i, 1);
    free(p);
    jump_at(i);
  }
}

NI static long grows(void) {
  char *data = NULL;
  size_t size = 0;
  for (int i = 0; i < rounds; i++) {
    // SAFE-DAG: line [[@LINE+1]]: OnStack
    char *larger = malloc(2 * size + 4);
    mark(larger, 2 * size + 4, i);
    if (size)
      memcpy(larger + size, data, size);
    free(data);
    data = larger, size = 2 * size + 4;
  }
  long r = 0;
  for (size_t i = 0; i < size; i++)
    r = (r * 3 + data[i]) % 1000003;
  free(data);
  return r;
}

struct text {
  char *data;
  size_t size;
};
NI static void text_init(struct text *t, size_t n, int v) {
  t->data = malloc(t->size = n);
  mark(t->data, n, v);
}
NI static void text_drop(struct text *t) { free(t->data); }
NI static long two_at_once(void) {
  struct text last;
  long r = 0;
  text_init(&last, 4, 1);
  for (int i = 0; i < rounds; i++) {
    struct text next;
    // SAFE-DAG: line [[@LINE+1]]: OnStack
    text_init(&next, 5 + i, i + 2);
    r = r * 5 + last.data[last.size - 1] + next.data[0];
    text_drop(&last);
    last = next;
  }
  text_drop(&last);
  return r;
}

int main(void) {
  printf("%ld %ld\n", sizes_vary(), through_wrappers());
  printf("%ld %ld\n", grows(), two_at_once());
  if (!setjmp(env))
    jumps_out();
  printf("%ld\n", calls);
}
