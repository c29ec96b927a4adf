// Opportunity: a tariff is copied to a local, which two helpers only read.
// Needs: the ledger written meanwhile is another object; then no copy is made.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 3000, vReps = 60;
struct tariff {
  unsigned base, free_minutes;
  unsigned per_hour[24], per_zone[14];
};
struct call {
  unsigned short plan, hour, zone, minutes;
};

static NOINLINE unsigned airtime(const struct tariff *t, const struct call *c) {
  if (c->minutes <= t->free_minutes)
    return 0;
  return (c->minutes - t->free_minutes) * t->per_hour[c->hour];
}

static NOINLINE unsigned roaming(const struct tariff *t, unsigned zone) {
  return t->base + t->per_zone[zone];
}

static NOINLINE void bill(unsigned *ledger, const struct tariff *plans,
                          const struct call *calls, int n) {
  for (const struct call *c = calls; c < calls + n; c++) {
#ifdef IDEAL
    const struct tariff *t = &plans[c->plan];
#else
    const struct tariff snapshot = plans[c->plan], *t = &snapshot;
#endif
    ledger[c->hour] += airtime(t, c);
    if (c->zone != 0)
      ledger[24] += roaming(t, c->zone);
  }
}

int main(void) {
  int n = vN, reps = vReps;
  struct tariff *plans = malloc(8 * sizeof *plans);
  struct call *calls = malloc(n * sizeof *calls);
  unsigned sum = 0, *ledger = calloc(25, sizeof *ledger);
  if (!plans || !calls || !ledger)
    abort();
  for (int p = 0; p < 8; p++) {
    plans[p].base = 10 + p;
    plans[p].free_minutes = 3 * p;
    for (int h = 0; h < 24; h++)
      plans[p].per_hour[h] = 2 + (h * 7 + p) % 9;
    for (int z = 0; z < 14; z++)
      plans[p].per_zone[z] = z * (20 - p);
  }
  for (int i = 0; i < n; i++) {
    unsigned x = i * 2654435761u;
    calls[i] = (struct call){x >> 29, (x >> 8) % 24, (x >> 13) % 14, x % 90};
  }
  for (int r = 0; r < reps; r++) {
    plans[r % 8].base++;
    bill(ledger, plans, calls, n - r % 5);
    sum = sum * 31 + ledger[r % 24] + ledger[24];
  }
  printf("%u\n", sum);
  free(ledger);
  free(calls);
  free(plans);
  return 0;
}
