// Opportunity: strlen(key) is called again for every byte, because the store to
// out[] might change the key. Needs: key and out are different allocations;
// then hoisting a read-only library call out of the loop.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 4096, vReps = 400, vKey = 23;

static NOINLINE void kernel(unsigned char *out, const unsigned char *in, int n,
                            const char *key) {
#ifdef IDEAL
  if (n <= 0)
    return;
  size_t len = strlen(key);
  for (int i = 0; i < n; i++)
    out[i] = in[i] ^ key[i % len];
#else
  for (int i = 0; i < n; i++)
    out[i] = in[i] ^ key[i % strlen(key)];
#endif
}

int main(void) {
  int n = vN, reps = vReps, k = vKey;
  unsigned sum = 0;
  unsigned char *in = malloc(n), *out = malloc(n);
  char *key = malloc(k + 1);
  if (!in || !out || !key)
    abort();
  for (int i = 0; i < n; i++)
    in[i] = i * 7;
  for (int i = 0; i < k; i++)
    key[i] = 'a' + i % 26;
  key[k] = 0;
  for (int r = 0; r < reps; r++) {
    key[r % k] = 'A' + r % 26;
    kernel(out, in, n, key);
    sum = sum * 31 + out[(11 * r) % n];
  }
  printf("%u\n", sum);
  free(in);
  free(out);
  free(key);
  return 0;
}
