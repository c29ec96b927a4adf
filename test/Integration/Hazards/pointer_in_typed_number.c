// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: memcpy moves an address between a pointer and a long, whose own
// accesses are typed; and the distance between two objects comes back from
// text.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NI __attribute__((noinline))
static int inward, outward, distant, anchor, decoy;
static unsigned long in_cell, out_cell;
static int *in_pointer = &decoy, *out_pointer = &outward;
NI static unsigned long via_text(unsigned long n) {
  char text[32];
  snprintf(text, sizeof text, "%lu", n);
  return strtoul(text, NULL, 10);
}
NI static void copy(void *to, const void *from, size_t n) {
  memcpy(to, from, n);
}
NI static void write_in(void) { *in_pointer = 2; }
static unsigned long small_cell;
NI static int *read_small(int c) {
  int *p = &decoy;
  if (c)
    memcpy(&p, &small_cell, sizeof p);
  return p;
}

// Safe: only the address of another static is in the number.
static int own, other, *other_pointer;
static unsigned long other_cell;
NI static void write_other(void) { *other_pointer = 2; }
static int never_in_a_number(int v) {
  other_cell = (uintptr_t)&other;
  memcpy(&other_pointer, &other_cell, sizeof other_cell);
  own = v;
  write_other();
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = own;
  return kept + other;
}

int main(int argc, char **argv) {
  printf("%d\n", never_in_a_number(3));

  in_cell = small_cell = via_text((uintptr_t)&inward);
  memcpy(&in_pointer, &in_cell, sizeof in_cell);
  inward = 1;
  write_in();
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int first = inward;
  int *again = read_small(argc);
  inward = 3;
  *again = 4;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int second = inward;

  copy(&out_cell, &out_pointer, sizeof out_cell);
  int *out = (int *)via_text(out_cell);
  outward = 5;
  *out = 6;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int third = outward;

  int *far = (int *)((uintptr_t)&anchor +
                     via_text((uintptr_t)&distant - (uintptr_t)&anchor));
  distant = 7;
  *far = 8;
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  printf("%d %d %d %d\n", first, second, third, distant);
}
