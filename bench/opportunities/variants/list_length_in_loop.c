// Opportunity: a list is measured again for each element of an array, since the
// array's stores may change its links. Needs: a function of the program that
// only reads, and memory that the loop does not write.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 2048, vReps = 200, vItems = 12;
struct item {
  struct item *next;
  int weight;
};

static NOINLINE int total(const struct item *list) {
  int sum = 0;
  for (; list != NULL; list = list->next)
    sum += list->weight;
  return sum;
}

static NOINLINE void kernel(int *shares, int n, const struct item *list) {
#ifdef IDEAL
  int all = n > 0 ? total(list) : 1;
#define total(list) all
#endif
  for (int i = 0; i < n; i++)
    shares[i] = (shares[i] + 100 * i) / total(list);
}

int main(void) {
  int n = vN, reps = vReps, items = vItems;
  unsigned sum = 0;
  int *shares = calloc(n, sizeof *shares);
  struct item *list = NULL;
  for (int i = 0; i < items; i++) {
    struct item *first = malloc(sizeof *first);
    if (!first || !shares)
      abort();
    *first = (struct item){list, i + 1};
    list = first;
  }
  for (int r = 0; r < reps; r++) {
    list->weight = r + 1;
    kernel(shares, n, list);
    sum = sum * 31 + shares[r * 7 % n];
  }
  printf("%u\n", sum);
}
