// Opportunity: a diagnostic is filled in for each transfer, but only the few
// rejected ones report it.
// Needs: the check in between cannot see the record; then its fill and its
// stores move to the two error paths.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vTransfers = 3000, vReps = 60;

struct transfer {
  unsigned account, amount;
};
struct diagnostic {
  const char *stage;
  int line, code;
  unsigned account, amount;
  char detail[80];
};
static unsigned log_digest;

static NOINLINE void report(const struct diagnostic *d) {
  char text[160];
  snprintf(text, sizeof text, "%s:%d: E%d %u %u %s", d->stage, d->line, d->code,
           d->account, d->amount, d->detail);
  for (const char *c = text; *c; c++)
    log_digest = log_digest * 33 + *c;
}

static NOINLINE int account_is_open(const unsigned *limits, unsigned account) {
  return limits[account] != 0;
}

static NOINLINE unsigned validate(const struct transfer *t, int line,
                                  const unsigned *limits) {
  unsigned account = t->account, amount = t->amount;
#ifndef IDEAL
  struct diagnostic d = {"validate", line, 0, account, amount, ""};
#endif
  if (!account_is_open(limits, account)) {
#ifdef IDEAL
    struct diagnostic d = {"validate", line, 0, account, amount, ""};
#endif
    d.code = 1;
    report(&d);
    return 0;
  }
  if (amount > limits[account]) {
#ifdef IDEAL
    struct diagnostic d = {"validate", line, 0, account, amount, ""};
#endif
    d.code = 2;
    snprintf(d.detail, sizeof d.detail, "limit is %u", limits[account]);
    report(&d);
    return 0;
  }
  return amount;
}

int main(void) {
  int n = vTransfers, reps = vReps;
  unsigned x = 5, sum = 0, *limits = malloc(1024 * sizeof *limits);
  struct transfer *batch = malloc(n * sizeof *batch);
  if (!limits || !batch)
    abort();
  for (int a = 0; a < 1024; a++)
    limits[a] = a == 77 ? 0 : 9970 + a % 40;
  for (int i = 0; i < n; i++) {
    x = x * 1664525 + 1013904223;
    batch[i] = (struct transfer){x >> 22, (x >> 4) % 10000};
  }
  for (int r = 0; r < reps; r++)
    for (int i = 0; i < n; i++)
      sum = sum * 31 + validate(&batch[i], r * n + i, limits);
  printf("%u %u\n", sum, log_digest);
  free(batch);
  free(limits);
  return 0;
}
