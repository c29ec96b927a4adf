// Opportunity: each order fills in a diagnostic that only a rejection reads.
// Needs: no call in between sees it; then the fill and the stores sink.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 4000, vReps = 80;
struct order {
  unsigned id, item, quantity;
};
struct diagnostic {
  const char *stage;
  unsigned line, id, quantity, limit;
  char note[72];
};
static unsigned log_hash;

static NOINLINE void report(struct diagnostic *d, const char *why) {
  for (int i = 0; why[i] && i < 71; i++)
    d->note[i] = why[i];
  for (const char *c = d->note; *c; c++)
    log_hash = log_hash * 33 + *c;
  log_hash += d->stage[0] + d->line + d->id + d->quantity - d->limit;
}

static NOINLINE unsigned limit_for(unsigned item) { return 990 + item % 32; }

static NOINLINE unsigned price(const struct order *o, unsigned line) {
  unsigned id = o->id, item = o->item, quantity = o->quantity;
#ifdef IDEAL
  if (quantity == 0) {
    struct diagnostic d = {.stage = "parse", .line = line, .id = id};
    report(&d, "empty order");
    return 0;
  }
  unsigned limit = limit_for(item);
  if (quantity > limit) {
    struct diagnostic d = {"stock", line, id, quantity, limit, ""};
    report(&d, "over the limit");
    return 0;
  }
#else
  struct diagnostic d = {.stage = "parse", .line = line, .id = id};
  if (quantity == 0) {
    report(&d, "empty order");
    return 0;
  }
  d.stage = "stock";
  d.quantity = quantity;
  d.limit = limit_for(item);
  if (quantity > d.limit) {
    report(&d, "over the limit");
    return 0;
  }
#endif
  return quantity * (item % 97 + 1);
}

int main(void) {
  int n = vN, reps = vReps;
  unsigned sum = 0;
  struct order *orders = malloc(n * sizeof *orders);
  if (!orders)
    abort();
  for (int i = 0; i < n; i++) {
    unsigned x = i * 2654435761u;
    orders[i] = (struct order){7000 + i, x >> 5 & 4095, x >> 22};
  }
  for (int r = 0; r < reps; r++)
    for (int i = 0; i < n; i++)
      sum = sum * 31 + price(&orders[i], i + r);
  printf("%u %u\n", sum, log_hash);
  free(orders);
  return 0;
}
