// RUN: %check-same-behavior -fno-strict-aliasing
// RUN: %check-rewrites

// Hazard: a search that may be skipped picks an element, and its bound lets it
// end one past the array, in the next field.
#include <stdio.h>
#define NI __attribute__((noinline))
struct histogram {
  long bucket[8], count;
};
#define SEARCH(index, value, last)                                             \
  int index = 0;                                                               \
  if (value > 1)                                                               \
    do                                                                         \
      value /= 2;                                                              \
  while (index++ < (last) - 1)

NI long within(struct histogram *h, long value) {
  h->count = 5;
  SEARCH(b, value, 7);
  h->bucket[b]++;
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  return h->count;
}

NI long one_past(struct histogram *h, long value) {
  h->count = 5;
  SEARCH(b, value, 8);
  ((long *)h)[b]++;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  return h->count;
}

NI long skipped_past(struct histogram *h, long value) {
  h->count = 5;
  int b = 8;
  if (value > 1)
    b = value & 7;
  ((long *)h)[b]++;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  return h->count;
}

int main(void) {
  struct histogram h = {0};
  for (volatile long value = 1; value < 5000; value *= 3)
    printf("%ld %ld %ld\n", within(&h, value), one_past(&h, value),
           skipped_past(&h, value));
}
