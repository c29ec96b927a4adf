// A small program with loads, stores and an allocation that it does not need.
#include <stdio.h>
#include <stdlib.h>

struct shelf {
  int count, capacity;
};

static int restocks;
static int batch = 12; // Nothing ever writes it.

static void note_restock(void) { restocks++; }

static int take(struct shelf *shelf, int wanted) {
  if (shelf->count < wanted) {
    shelf->count += batch;
    note_restock(); // Writes only `restocks`, so `count` is still known.
    if (shelf->count > shelf->capacity)
      shelf->count = shelf->capacity;
  }
  shelf->count -= wanted;
  return shelf->count;
}

int main(void) {
  struct shelf shelf = {5, 15};
  int *lowest = malloc(sizeof *lowest); // Never escapes, so it needs no memory.
  if (!lowest)
    return 1;
  *lowest = shelf.capacity;
  for (int day = 0; day < 30; day++) {
    int left = take(&shelf, 1 + day % 7);
    if (left < *lowest)
      *lowest = left;
  }
  printf("%d restocks, %d left, %d at the lowest\n", restocks, shelf.count,
         *lowest);
  free(lowest);
}
