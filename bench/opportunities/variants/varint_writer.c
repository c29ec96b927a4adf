// Opportunity: each byte of a varint reloads the writer's cursor and limit, and
// stores its cursor.
// Needs: the bytes are a heap block apart from the header, which only the
// growth looks at; then the header stays in registers.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vIds = 5000, vReps = 80;

struct writer {
  unsigned char *begin, *cursor, *end;
};

static NOINLINE void expand(struct writer *w) {
  size_t used = w->cursor - w->begin, capacity = used + used / 2;
  unsigned char *block = realloc(w->begin, capacity);
  if (!block)
    abort();
  *w = (struct writer){block, block + used, block + capacity};
}

#ifdef IDEAL
static NOINLINE void write_postings(struct writer *w, const unsigned *ids,
                                    int n) {
  if (n <= 0)
    return;
  unsigned char *cursor = w->cursor, *end = w->end;
  unsigned previous = 0;
  for (int i = 0; i < n; i++) {
    unsigned gap = ids[i] - previous;
    previous += gap;
    do {
      if (cursor == end) {
        w->cursor = cursor;
        expand(w);
        cursor = w->cursor, end = w->end;
      }
      *cursor++ = (gap & 127) | (gap > 127 ? 128 : 0);
    } while (gap >>= 7);
  }
  w->cursor = cursor;
}
#else
static void put_byte(struct writer *w, unsigned char byte) {
  if (w->cursor == w->end)
    expand(w);
  *w->cursor++ = byte;
}

static NOINLINE void write_postings(struct writer *w, const unsigned *ids,
                                    int n) {
  unsigned previous = 0;
  for (int i = 0; i < n; i++) {
    unsigned gap = ids[i] - previous;
    previous += gap;
    do
      put_byte(w, (gap & 127) | (gap > 127 ? 128 : 0));
    while (gap >>= 7);
  }
}
#endif

int main(void) {
  int n = vIds, reps = vReps;
  unsigned x = 9, id = 0, sum = 0, *ids = malloc(n * sizeof *ids);
  if (!ids)
    abort();
  for (int i = 0; i < n; i++) {
    x = x * 1664525 + 1013904223;
    ids[i] = id += 1 + (x >> (14 + i % 14));
  }
  for (int r = 0; r < reps; r++) {
    unsigned char *block = malloc(256);
    if (!block)
      abort();
    struct writer w = {block, block, block + 256};
    write_postings(&w, ids + r % 100, n - r % 100);
    size_t size = w.cursor - w.begin;
    for (size_t i = 0; i < size; i += 97)
      sum = sum * 31 + w.begin[i];
    sum += size;
    free(w.begin);
  }
  printf("%u\n", sum);
  free(ids);
  return 0;
}
