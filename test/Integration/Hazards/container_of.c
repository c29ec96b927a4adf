// RUN: %check-same-behavior
// RUN: %check-rewrites

// Hazard: a pointer to a member is turned back into one to its struct, at a
// different distance for each list, and also from a member that is an array.
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#define NI __attribute__((noinline))
#define OWNER(p, member)                                                       \
  ((struct item *)((char *)(p) - offsetof(struct item, member)))
struct link {
  struct link *next;
};
struct item {
  int *target, count;
  struct link by_age, by_size;
  char name[8];
};
NI static void visit(struct link *list) {
  for (; list; list = list->next)
    *OWNER(list, by_size)->target += ++OWNER(list, by_size)->count;
}
NI static void visit_old(struct link *one) { OWNER(one, by_age)->count *= 2; }
NI static void by_name(char *name) { OWNER(name, name)->count += 100; }

// Safe: the callee reaches another member of the struct.
NI static void count_one(struct link *one) { ++OWNER(one, by_size)->count; }
static int other_member(struct item *own, char v) {
  own->name[0] = v;
  count_one(&own->by_size);
  // SAFE-DAG: line [[@LINE+1]]: Forwarded
  int kept = own->name[0];
  return kept + own->count;
}

int main(void) {
  printf("%d\n", other_member(&(struct item){0}, 3));

  int total = 0;
  struct item *a = calloc(1, sizeof *a), b = {&total, 5};
  a->target = &total;
  a->by_size.next = &b.by_size;
  a->count = 1;
  visit(&a->by_size);
  // UNSAFE-NOT: line [[@LINE+1]]: Forwarded
  int first = a->count + b.count;
  visit_old(&b.by_age);
  by_name(a->name);
  printf("%d %d %d %d\n", first, a->count, b.count, total);
  free(a);
}
