// Opportunity: each byte of a varint reloads the writer and stores its length.
// Needs: the bytes are not the header; then only the growth sees it in memory.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 3000, vReps = 100;
struct writer {
  uint8_t *bytes;
  size_t length, capacity;
};

static NOINLINE void writer_grow(struct writer *w) {
  w->capacity = w->length + w->length / 2 + 64;
  w->bytes = realloc(w->bytes, w->capacity);
  if (!w->bytes)
    abort();
}

#ifdef IDEAL
static NOINLINE void encode(struct writer *w, const uint32_t *ids, int n) {
  if (n <= 0)
    return;
  uint8_t *bytes = w->bytes;
  size_t length = w->length, capacity = w->capacity;
  for (int i = 0; i < n; i++) {
    uint32_t v = ids[i];
    do {
      if (length == capacity) {
        w->length = length;
        writer_grow(w);
        bytes = w->bytes, capacity = w->capacity;
      }
      bytes[length++] = (v & 127) | (v > 127 ? 128 : 0);
      v >>= 7;
    } while (v);
  }
  w->length = length;
}
#else
static void put_byte(struct writer *w, uint8_t byte) {
  if (w->length == w->capacity)
    writer_grow(w);
  w->bytes[w->length++] = byte;
}

static NOINLINE void encode(struct writer *w, const uint32_t *ids, int n) {
  for (int i = 0; i < n; i++) {
    uint32_t v = ids[i];
    do {
      put_byte(w, (v & 127) | (v > 127 ? 128 : 0));
      v >>= 7;
    } while (v);
  }
}
#endif

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  uint32_t *ids = malloc(n * sizeof *ids);
  if (!ids)
    abort();
  for (int i = 0; i < n; i++)
    ids[i] = (i * 2654435761u) >> i % 24;
  for (int r = 0; r < reps; r++) {
    struct writer w = {0};
    encode(&w, ids, n - r % 9);
    sum = sum * 31 + w.length + w.bytes[sum % w.length];
    free(w.bytes);
  }
  printf("%u\n", sum);
  free(ids);
  return 0;
}
