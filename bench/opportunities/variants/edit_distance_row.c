// Opportunity: each edit distance takes its working row from a checked
// allocator, though most words are short.
// Needs: seeing through both wrappers, and that the row does not escape; then a
// size test picks the stack or the heap.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vWords = 400, vReps = 50;

static NOINLINE void *alloc_array(size_t count, size_t size) {
  void *p = malloc(count * size);
  if (!p) {
    fputs("out of memory\n", stderr);
    exit(1);
  }
  return p;
}
static NOINLINE void release(void *p) { free(p); }

static NOINLINE unsigned distance(const char *a, const char *b) {
  size_t n = strlen(b);
#ifdef IDEAL
  unsigned small[32];
  unsigned *row = n < 32 ? small : alloc_array(n + 1, sizeof *row);
#else
  unsigned *row = alloc_array(n + 1, sizeof *row);
#endif
  for (size_t j = 0; j <= n; j++)
    row[j] = j;
  for (; *a; a++) {
    unsigned diagonal = row[0]++;
    for (size_t j = 1; j <= n; j++) {
      unsigned best = diagonal + (*a != b[j - 1]);
      diagonal = row[j];
      if (diagonal + 1 < best)
        best = diagonal + 1;
      if (row[j - 1] + 1 < best)
        best = row[j - 1] + 1;
      row[j] = best;
    }
  }
  unsigned result = row[n];
#ifdef IDEAL
  if (n >= 32)
#endif
    release(row);
  return result;
}

int main(void) {
  static const char *const typed[] = {"ls", "cat", "gti", "mkae", "cd"};
  int n = vWords, reps = vReps;
  char **words = alloc_array(n, sizeof *words);
  unsigned x = 7, sum = 0;
  for (int i = 0; i < n; i++) {
    int length = i % 100 == 99 ? 40 + i / 10 : 2 + i % 5;
    words[i] = alloc_array(length + 1, 1);
    for (int j = 0; j < length; j++) {
      x = x * 1664525 + 1013904223;
      words[i][j] = 'a' + (x >> 16) % 26;
    }
    words[i][length] = 0;
  }
  for (int r = 0; r < reps; r++)
    for (int i = 0; i < n; i++)
      sum = sum * 31 + distance(typed[r % 5], words[i]);
  printf("%u\n", sum);
  for (int i = 0; i < n; i++)
    release(words[i]);
  release(words);
  return 0;
}
