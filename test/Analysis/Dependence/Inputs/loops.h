// Loops that can run backwards, and data for them to work on.

#include <stdio.h>
#include <stdlib.h>

// With -DREVERSIBLE, the loop on this line runs backwards.
static int chosen;
static void choose_loop(char **argv) { chosen = atoi(argv[1]); }

#ifdef REVERSIBLE
#define FOR(type, i, first, limit)                                             \
  for (type up = first, i;                                                     \
       up < (limit) &&                                                         \
       (i = chosen == __LINE__ ? (limit) - 1 - (up - (first)) : up, 1);        \
       up++)
#else
#define FOR(type, i, first, limit) for (type i = first; i < (limit); i++)
#endif

static void show_bytes(const void *start, size_t size) {
  unsigned hash = 0;
  while (size--)
    hash = hash * 31 + ((const unsigned char *)start)[size];
  printf("%u\n", hash);
}

static void scramble(int *start, size_t count) {
  static unsigned state;
  while (count--)
    start[count] = (state = state * 1103515245 + 12345) >> 22;
}

#define SHOW(array) show_bytes(array, sizeof array)
#define SCRAMBLE(array) scramble((int *)array, sizeof array / sizeof(int))
