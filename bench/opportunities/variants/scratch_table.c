// Opportunity: each word gets a zeroed table from calloc, which is freed on two
// paths. Needs: heap to stack, with the zeroing kept.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 2048, vReps = 150;

static NOINLINE int mark(unsigned char *seen, unsigned digit) {
  return seen[digit]++;
}

static NOINLINE int first_repeat(unsigned word) {
#ifdef IDEAL
  unsigned char seen[16] = {0};
#define free(p)
#else
  unsigned char *seen = calloc(16, 1);
  if (!seen)
    return -2;
#endif
  for (int i = 0; word; i++, word >>= 4)
    if (mark(seen, word & 15)) {
      free(seen);
      return i;
    }
  free(seen);
  return -1;
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  for (int r = 0; r < reps; r++)
    for (int i = 0; i < n; i++)
      sum = sum * 31 + first_repeat((i + r) * 2654435761u);
  printf("%u\n", sum);
}
