// Opportunity: each parcel's tariff is copied to a local, which two pricing
// helpers only read.
// Needs: nothing writes the table while the copy lives, and no one compares
// addresses; then the helpers get the original.
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
static volatile int vParcels = 2000, vReps = 60;

struct tariff {
  unsigned base, fuel_percent, per_kg[12], zone_fee[24], free_cover, cover_rate;
};
struct parcel {
  unsigned carrier, kg, zone, value;
};

static NOINLINE unsigned freight(const struct tariff *t, const struct parcel *p,
                                 unsigned *kg_by_zone) {
  kg_by_zone[p->zone] += p->kg;
  unsigned band = p->kg < 48 ? p->kg / 4 : 11;
  unsigned cents = t->base + t->per_kg[band] * p->kg + t->zone_fee[p->zone];
  return cents + cents * t->fuel_percent / 100;
}

static NOINLINE unsigned insurance(const struct tariff *t, unsigned value) {
  return value > t->free_cover ? (value - t->free_cover) * t->cover_rate / 1000
                               : 0;
}

static NOINLINE unsigned invoice(const struct tariff *tariffs,
                                 const struct parcel *parcels, int n,
                                 unsigned *kg_by_zone) {
  unsigned total = 0;
  for (int i = 0; i < n; i++) {
    const struct parcel *p = &parcels[i];
#ifdef IDEAL
    const struct tariff *t = &tariffs[p->carrier];
    total += freight(t, p, kg_by_zone);
    if (p->value)
      total += insurance(t, p->value);
#else
    struct tariff t = tariffs[p->carrier];
    total += freight(&t, p, kg_by_zone);
    if (p->value)
      total += insurance(&t, p->value);
#endif
  }
  return total;
}

int main(void) {
  int n = vParcels, reps = vReps;
  struct tariff *tariffs = malloc(6 * sizeof *tariffs);
  struct parcel *parcels = malloc(n * sizeof *parcels);
  if (!tariffs || !parcels)
    abort();
  for (unsigned c = 0; c < 6; c++) {
    tariffs[c] = (struct tariff){.base = 300 + 25 * c,
                                 .fuel_percent = 4 + c,
                                 .free_cover = 1000 * c,
                                 .cover_rate = 9 - c};
    for (unsigned b = 0; b < 12; b++)
      tariffs[c].per_kg[b] = 90 - 5 * b + c;
    for (unsigned z = 0; z < 24; z++)
      tariffs[c].zone_fee[z] = z * (11 + c);
  }
  unsigned x = 1, sum = 0, kg_by_zone[24] = {0};
  for (int i = 0; i < n; i++) {
    x = x * 1664525 + 1013904223;
    parcels[i] = (struct parcel){(x >> 8) % 6, (x >> 12) % 60, (x >> 18) % 24,
                                 x >> 31 ? x % 20000 : 0};
  }
  for (int r = 0; r < reps; r++) {
    tariffs[r % 6].base += 5;
    sum = sum * 31 + invoice(tariffs, parcels, n, kg_by_zone);
  }
  for (int z = 0; z < 24; z++)
    sum = sum * 31 + kg_by_zone[z];
  printf("%u\n", sum);
  free(parcels);
  free(tariffs);
  return 0;
}
