// The C containers, lifted, against the same with other compilers.
// RUN: %check-lifted %s -fcoll-require-lift | FileCheck %s
// RUN: mem-cc -O1 -fexceptions -fcoll-require-lift %s -o %t.out && %t.out | FileCheck %s

#include <memopt/collections.h>

typedef struct {
  int x, y;
} Point;
typedef struct {
  double mass;
  long tags[3];
} Body;

MEMOPT_VECTOR(Ints, int)
MEMOPT_VECTOR(Bodies, Body)
MEMOPT_VECTOR_OF(Rows, Ints)
MEMOPT_MAP(Counts, Point, long)
MEMOPT_MAP_OF(Graph, uint64_t, Ints)
MEMOPT_SET(Reals, float)

__attribute__((noinline)) static long sum(const Ints *values) {
  long total = 0;
  for (size_t i = 0; i < Ints_size(values); ++i)
    total = total * 10 + *Ints_get(values, i);
  return total;
}

__attribute__((noinline)) static void count(Ints *values, int end) {
  for (int i = 1; i <= end; ++i) {
    Ints_push_back(values, i);
    fflush(stdout);
  }
}

__attribute__((noinline)) static long weigh(Body body) {
  return (long)body.mass + body.tags[1];
}

static void vectors(void) {
  Ints a = {0}, b;
  Ints_init(&b);
  Ints_reserve(&a, 2);
  count(&a, 5);
  Ints_insert(&a, 1, 9);
  Ints_erase(&a, 3);
  Ints_pop_back(&a);
  Ints_copy(&b, &a);
  Ints_resize(&b, 6);
  *Ints_back(&b) = *Ints_front(&a);
  // CHECK: 1924 192401 1 0
  printf("%ld %ld %d %d\n", sum(&a), sum(&b), Ints_at(&a, 3) != NULL,
         Ints_at(&a, 4) != NULL);

  Rows rows = {0};
  Ints_move(Rows_emplace_back(&rows), &b);
  Ints_swap(Rows_emplace(&rows, 0), &a);
  count(Rows_get(&rows, 0), 2);
  // CHECK: 192412 192401 1
  printf("%ld %ld %d\n", sum(Rows_front(&rows)), sum(Rows_back(&rows)),
         Ints_empty(&b));
  Rows_destroy(&rows);
  Ints_destroy(&a);
  Ints_destroy(&b);

  Bodies bodies = {0};
  Bodies_push_back(&bodies, (Body){2.5, {1, 20, 3}});
  // CHECK: 22
  printf("%ld\n", weigh(*Bodies_get(&bodies, 0)));
  Bodies_destroy(&bodies);
}

static void tables(void) {
  Counts counts = {0};
  for (int i = 0; i < 100; ++i)
    *Counts_get(&counts, (Point){i % 2, i % 5}) += 1;
  long *found = Counts_find(&counts, (Point){1, 1});
  if (found)
    *found += 5;
  bool isNew = Counts_insert(&counts, (Point){7, 7}, 1),
       wasThere = Counts_erase(&counts, (Point){0, 0});
  long total = 0;
  for (memopt_cursor at = Counts_first(&counts); at != -1;
       at = Counts_next(&counts, at))
    total += Counts_key(&counts, at).x * *Counts_value(&counts, at);
  // CHECK: 62 10 1 1 1
  printf("%ld %zu %d %d %d\n", total, Counts_size(&counts), isNew, wasThere,
         !Counts_find(&counts, (Point){0, 0}));
  Counts_destroy(&counts);

  Graph graph = {0};
  count(Graph_get(&graph, 1ULL << 40), 3);
  count(Graph_get(&graph, 2), 1);
  Graph_erase_at(&graph, Graph_first(&graph));
  Reals reals = {0};
  Reals_insert(&reals, 0.0F);
  Reals_insert(&reals, __builtin_nanf(""));
  // CHECK: 1 0 1
  printf("%zu %d %d\n", Graph_size(&graph), Reals_insert(&reals, -0.0F),
         Reals_contains(&reals, -__builtin_nanf("1")));
  Reals_destroy(&reals);
  Graph_destroy(&graph);
}

int main(void) {
  vectors();
  tables();
  return 0;
}
