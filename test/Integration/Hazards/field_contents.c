// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a field that has one store of a constant may hold something else: the
// zero of calloc, an initializer, bytes that a copy or the library wrote. And
// one that no load names may be read by a copy, by realloc, by value or as
// bytes.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NI __attribute__((noinline))
struct record {
  int mode, hidden;
  long more[3];
};
static volatile int zero = 0, one = 1;
#define MAYBE_SET(p)                                                           \
  if (zero)                                                                    \
  (p)->mode = 3
NI static int by_value(struct record r) { return r.hidden; }

// Safe: nothing touches these fields but the accesses that name them.
static int only_by_name(void) {
  struct record *own = malloc(sizeof *own);
  own->mode = 3;
  MAYBE_SET(own);
  // SAFE-DAG: line [[@LINE+1]]: Unread by mem-simplify-objects
  own->hidden = 5 * one;
  // SAFE-DAG: line [[@LINE+1]]: Constant
  int mode = own->mode;
  free(own);
  return mode;
}

int main(void) {
  printf("%d\n", only_by_name());

  struct record *zeroed = calloc(1, sizeof *zeroed);
  MAYBE_SET(zeroed);
  static struct record initialized = {2};
  MAYBE_SET(&initialized);
  struct record *copy = malloc(sizeof *copy), *text = malloc(sizeof *text);
  MAYBE_SET(copy);
  MAYBE_SET(text);
  memcpy(copy, &initialized, one * sizeof *copy);
  strcpy((char *)text, one ? "abcd" : "efghi");
  struct record *patched = malloc(sizeof *patched);
  patched->mode = 3;
  ((char *)patched)[one] = 1;
  // UNSAFE-NOT: line [[@LINE+1]]: Constant
  printf("%d %d %d %d %d\n", zeroed->mode, initialized.mode, copy->mode,
         text->mode, patched->mode);

  struct record *grown = malloc(sizeof *grown),
                *passed = malloc(sizeof *passed);
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  grown->hidden = 5 * one;
  grown = realloc(grown, 4096 * sizeof *grown);
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  passed->hidden = 6 * one;
  struct record *compared = calloc(2, sizeof *compared);
  // UNSAFE-NOT: line [[@LINE+1]]: Unread
  compared[one].hidden = one;
  printf("%d %d %d\n", grown->hidden, by_value(*passed),
         !memcmp(compared, compared + 1, sizeof *compared));
}
