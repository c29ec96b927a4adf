// RUN: %front-end %s | mem-opt --convert-llvm-to-mem --mem-forward-loads --convert-mem-to-llvm --emit-llvm | FileCheck %s

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

void outside(void);
struct pair {
  int a, b;
};
int exported;
static int mine, other;
static void set_other(int v) { other = v; }
static void set_mine(int v) { mine = v; }
__attribute__((noinline)) static int get_mine(void) { return mine; }

// CHECK-LABEL: @from_store(
// CHECK-NOT:     load
// CHECK:         ret i32 %1
int from_store(int *p, int v) {
  *p = v;
  return *p;
}

// CHECK-LABEL: @not_past_may_alias(
// CHECK:         load i32
int not_past_may_alias(int *p, int *q) {
  *p = 1;
  *q = 2;
  return *p;
}

// CHECK-LABEL: @from_load(
// CHECK:         %[[X:.+]] = load
// CHECK-NOT:     load
// CHECK:         mul nsw i32 %[[X]], %[[X]]
int from_load(int *v, int i, int j) { return v[i + j] * v[i + j]; }

// CHECK-LABEL: @past_other_fields_and_elements(
// CHECK-NOT:     load
// CHECK:         ret i32 1
int past_other_fields_and_elements(int (*v)[2], long i, long j) {
  v[i][0] = 1;
  v[i + 1][0] = 2;
  v[j][1] = 3;
  return v[i][0];
}

// CHECK-LABEL: @not_past_unknown_element(
// CHECK:         load i32
int not_past_unknown_element(int *v, long i, long j) {
  v[i] = 1;
  v[j] = 2;
  return v[i];
}

// CHECK-LABEL: @past_other_types(
// CHECK-NOT:     load
// CHECK:         ret i32 1
int past_other_types(struct pair *p, struct pair *q, float *f) {
  p->a = 1;
  q->b = 2;
  *f = 3;
  return p->a;
}

// CHECK-LABEL: @not_past_char(
// CHECK:         load i32
int not_past_char(struct pair *p, char *c) {
  p->a = 1;
  *c = 2;
  return p->a;
}

// CHECK-LABEL: @not_past_type_of_field(
// CHECK:         load i32
int not_past_type_of_field(struct pair *p, int *i) {
  p->b = 1;
  *i = 2;
  return p->b;
}

// CHECK-LABEL: @past_restrict(
// CHECK-NOT:     load
// CHECK:         ret i32 1
int past_restrict(int *restrict p, int *q) {
  *p = 1;
  *q = exported = 2;
  return *p;
}

// CHECK-LABEL: @not_past_copy_of_restrict(
// CHECK:         load i32
int not_past_copy_of_restrict(int *restrict p, int *volatile *box) {
  *box = p;
  *p = 1;
  **box = 2;
  return *p;
}

// CHECK-LABEL: @through_merge(
// CHECK:         %[[X:.+]] = load
// CHECK-NOT:     load
// CHECK:         %[[MERGED:.+]] = phi i32 {{.*}}[ 5,
// CHECK-NOT:     load
// CHECK:         ret i32 %[[MERGED]]
int through_merge(int *p) {
  if (*p)
    *p = 5;
  return *p;
}

// CHECK-LABEL: @known_on_all_paths_but_one(
// CHECK:         %[[X:.+]] = load i32
// CHECK:         %[[MERGED:.+]] = phi i32 {{.*}}%[[X]]
// CHECK-NEXT:    ret i32 %[[MERGED]]
int known_on_all_paths_but_one(int *p, int c) {
  if (c)
    *p = 5;
  return *p;
}

// CHECK-LABEL: @not_unknown_on_two_paths(
// CHECK-NOT:     phi
// CHECK:         %[[X:.+]] = load i32
// CHECK-NEXT:    ret i32 %[[X]]
int not_unknown_on_two_paths(int *p, int *q, int c) {
  switch (c) {
  case 1:
    *p = 5;
    break;
  case 2:
    *q = 6;
  }
  return *p;
}

// The call may exit because `p` is null.
// CHECK-LABEL: @not_moved_above_call(
// CHECK-NOT:     load
// CHECK:         call
// CHECK:         load i32
static void check(int *p) {
  while (!p)
    for (;;) {
    }
}
int not_moved_above_call(int *p, int c) {
  if (c)
    *p = 5;
  check(p);
  return *p;
}

// CHECK-LABEL: @two_iterations_back(
// CHECK-NOT:     load
// CHECK:         ret void
void two_iterations_back(long *v, long n) {
  v[0] = v[1] = 1;
  for (long i = 2; i < n; i++)
    v[i] = v[i - 1] + v[i - 2];
}

// CHECK-LABEL: @two_addresses_from_one_block(
// CHECK-NOT:     load
// CHECK:         ret i32
int two_addresses_from_one_block(struct pair *p, int c) {
  p->a = 1;
  p->b = 2;
  return *(c ? &p->a : &p->b);
}

// CHECK-LABEL: @through_copies(
// CHECK-NOT:     load
// CHECK:         ret i32 %2
int through_copies(struct pair *p, struct pair *q, int v) {
  struct pair between;
  p->b = v;
  between = *p;
  p->b = 0;
  memmove(q, &between, sizeof *q);
  return q->b;
}

// CHECK-LABEL: @copy_of_constant(
// CHECK:         ret i32 30
int copy_of_constant(int *v) {
  static const int start[] = {10, 20, 30, 40, 50};
  memcpy(v, start, sizeof start);
  return v[2];
}

// The type of the load says nothing of the source.
// CHECK-LABEL: @not_source_by_type_of_load(
// CHECK:         load i32
int not_source_by_type_of_load(int *to, void *from, float *f) {
  *(int *)from = 1;
  *f = 2;
  memcpy(to, from, 8);
  return *to;
}

// CHECK-LABEL: @not_part_of_copy(
// CHECK:         load i64
long not_part_of_copy(long *to, long *from) {
  *from = 1;
  memcpy(to, from, 5);
  return *to;
}

// CHECK-LABEL: @merged_address(
// CHECK-NOT:     load
// CHECK:         ret i32
int merged_address(struct pair *p, int c) {
  int *field;
  if (c)
    *(field = &p->a) = 1;
  else
    *(field = &p->b) = 2;
  return *field;
}

// CHECK-LABEL: @round_loop(
// CHECK-NOT:     load
// CHECK:         ret void
void round_loop(long *v, long n) {
  v[0] = 1;
  for (long i = 1; i < n; i++)
    v[i] = v[i - 1] * 3;
}

// CHECK-LABEL: @not_address_of_earlier_iteration(
// CHECK:         load i32
int not_address_of_earlier_iteration(int *v, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int *p = v + i * i;
    sum += *p;
    *p = 0;
  }
  return sum;
}

// CHECK-LABEL: @past_call(
// CHECK-NOT:     load
// CHECK:         ret i32 1
int past_call(void) {
  mine = 1;
  set_other(2);
  return mine;
}

// CHECK-LABEL: @not_past_call_that_writes(
// CHECK:         load i32
int not_past_call_that_writes(void) {
  mine = 1;
  set_mine(2);
  return mine;
}

// CHECK-LABEL: @not_past_outside_code(
// CHECK:         load i32
int not_past_outside_code(void) {
  mine = 1;
  outside();
  return mine;
}

// CHECK-LABEL: @private_heap_past_outside_code(
// CHECK-NOT:     load
// CHECK:         ret i32 1
int private_heap_past_outside_code(void) {
  int *p = malloc(sizeof *p);
  *p = 1;
  outside();
  return *p;
}

// CHECK-LABEL: @not_past_acquire(
// CHECK:         load atomic
// CHECK:         load i32, ptr @mine
int not_past_acquire(atomic_int *flag) {
  mine = 1;
  atomic_load_explicit(flag, memory_order_acquire);
  return mine;
}

// CHECK-LABEL: @not_volatile(
// CHECK:         load volatile
// CHECK:         load i32
int not_volatile(int *p) {
  *p = 1;
  int x = *(volatile int *)p;
  return x + *p;
}

// CHECK-LABEL: @part_of_store(
// CHECK:         lshr i64 %1, 32
// CHECK:         bitcast i32 %{{.+}} to float
// CHECK-NOT:     load
// CHECK:         ret float
union bits {
  long whole;
  float halves[2];
  void *pointer;
};
float part_of_store(union bits *u, long v) {
  u->whole = v;
  return u->halves[1];
}

// CHECK-LABEL: @not_wider_than_store(
// CHECK:         load i64
long not_wider_than_store(union bits *u) {
  u->halves[0] = 1;
  return u->whole;
}

// CHECK-LABEL: @not_pointer_from_number(
// CHECK:         load ptr
void *not_pointer_from_number(union bits *u, long v) {
  u->whole = v;
  return u->pointer;
}

// CHECK-LABEL: @from_memset(
// CHECK-NOT:     load
// CHECK:         ret i32 16843009
int from_memset(struct pair *p) {
  memset(p, 1, sizeof *p);
  return p->b;
}

// CHECK-LABEL: @not_memset_of_unknown_length_or_byte(
// CHECK-COUNT-2: load i32
int not_memset_of_unknown_length_or_byte(struct pair *p, size_t n) {
  memset(p, 1, n);
  int x = p->b;
  memset(p, n, sizeof *p);
  return x + p->b;
}

// CHECK-LABEL: @from_calloc(
// CHECK-NOT:     load
// CHECK:         ret i32 0
int from_calloc(long i) {
  int *v = calloc(i + 1, sizeof *v);
  return v[i];
}

// CHECK-LABEL: @past_malloc_and_free(
// CHECK-NOT:     load
// CHECK:         ret i32 1
int past_malloc_and_free(struct pair *p) {
  p->a = 1;
  free(malloc(4));
  return p->a;
}

// CHECK-LABEL: @not_errno_past_malloc(
// CHECK:         load i32
int not_errno_past_malloc(void **out) {
  errno = 0;
  *out = malloc(4);
  return errno;
}

// CHECK-LABEL: @not_past_free_that_may_alias(
// CHECK:         load i64
long not_past_free_that_may_alias(long *p, void *q) {
  *p = 1;
  free(q);
  return *p;
}

// CHECK-LABEL: @reading_calls(
// CHECK:         call i32 @get_mine
// CHECK-NOT:     call
// CHECK:         store
// CHECK:         call i32 @get_mine
int reading_calls(void) {
  mine = get_mine() + get_mine();
  return get_mine();
}

// CHECK-LABEL: @not_optnone(
// CHECK:         load i32
__attribute__((optnone)) int not_optnone(void) {
  exported = 1;
  return exported;
}

// The two accesses of `exported` have a partition of their own, which a store
// through an unknown pointer must take too.
// CHECK-LABEL: @not_past_unknown_pointer(
// CHECK:         load i32
int not_past_unknown_pointer(int **p) {
  exported = 1;
  **p = 2;
  return exported;
}

// Each function hands on its argument, and the last writes behind it.
static void set_behind(int **p) { **p = 2; }
static void hand_on(int **p) { set_behind(p); }
// CHECK-LABEL: @not_past_write_behind_argument(
// CHECK:         call {{.*}}@hand_on
// CHECK-NEXT:    load i32
int not_past_write_behind_argument(void) {
  int local = 1, *pointer = &local;
  hand_on(&pointer);
  return local;
}

// CHECK-LABEL: @not_past_pointer_that_realloc_moved(
// CHECK:         store i32 2
// CHECK-NEXT:    load i32
int not_past_pointer_that_realloc_moved(void) {
  int local = 1, **block = malloc(sizeof *block);
  *block = &local;
  block = realloc(block, 2 * sizeof *block);
  **block = 2;
  return local;
}
