"""What several files of tests share."""

import pytest

import memopt

SHOP = """\
#include <stdlib.h>
struct item { int price; int *stock; };
static int sold;
int limit;
void report(int);

static void sell(struct item *item) { --*item->stock; ++sold; }

int shop(int n) {
  int local = n;
  int *cell = malloc(sizeof *cell);
  *cell = n;
  struct item item = {3, cell};
  for (int i = 0; i < n; i++)
    sell(&item);
  limit = 7;
  report(*cell);
  return item.price + sold + limit + local;
}

void sums(int *a, int n) {
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}
"""


@pytest.fixture(scope="session")
def shop() -> memopt.Module:
    return memopt.Module.from_c(SHOP, flags=["-g"], name="shop.c")
