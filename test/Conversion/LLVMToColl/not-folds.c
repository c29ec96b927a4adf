// Loops that stay loops over positions or cursors, although their containers
// are lifted. Each differs in one way from a loop of folds.c. loops.cpp has
// those with an invoke, a stale size, and a later use of the position.
// RUN: %lift-c=require-lift | FileCheck %s \
// RUN:   --implicit-check-not=coll.fold --implicit-check-not=coll.update

#include <memopt/collections.h>

MEMOPT_VECTOR(Ints, int)
MEMOPT_VECTOR_OF(Rows, Ints)
MEMOPT_SET(Set, long)
MEMOPT_VECTOR_OF(Sets, Set)
typedef struct {
  int bins[4];
} Histogram;
MEMOPT_VECTOR(Histograms, Histogram)

void use(long);
void use_buffer(void *);
bool ask(void);

//===----------------------------------------------------------------------===//
// The shape of the loop
//===----------------------------------------------------------------------===//

// The header has two back edges.
// CHECK-LABEL: func @two_back_edges(
void two_back_edges(void) {
  Ints v = {0};
  size_t i = 0;
again:
  if (i < Ints_size(&v)) {
    ++i;
    if (ask()) {
      use(1);
      goto again;
    }
    use(2);
    goto again;
  }
}

// The header has two entries.
// CHECK-LABEL: func @two_entries(
void two_entries(bool first) {
  Ints v = {0};
  size_t i = 0;
  if (first) {
    use(1);
    goto again;
  }
  use(2);
again:
  if (i < Ints_size(&v)) {
    use(*Ints_get(&v, i++));
    goto again;
  }
}

// The header ends in a switch.
// CHECK-LABEL: func @header_switches(
// CHECK:         llvm.switch
void header_switches(void) {
  Ints v = {0};
  for (size_t i = 0;; ++i) {
    switch (Ints_size(&v) - i) {
    case 0:
      return;
    case 1:
      use(1);
      break;
    case 7:
      use(7);
    }
  }
}

// The test comes after the body.
// CHECK-LABEL: func @tests_last(
void tests_last(void) {
  Ints v = {0};
  size_t i = 0;
  do
    use(*Ints_get(&v, i));
  while (++i < Ints_size(&v));
}

// The header leaves the loop when its test holds.
// CHECK-LABEL: func @leaves_if_true(
void leaves_if_true(void) {
  Ints v = {0};
  for (size_t i = 0;; ++i) {
    if (i != Ints_size(&v))
      return;
    use(*Ints_get(&v, i));
  }
}

// The header's test is not an exit.
// CHECK-LABEL: func @header_does_not_leave(
void header_does_not_leave(void) {
  Ints v = {0};
  for (size_t i = 0;; ++i) {
    if (i < Ints_size(&v))
      use(*Ints_get(&v, i));
    if (ask())
      return;
  }
}

// The header makes a call, which a fold would make once less.
// CHECK-LABEL: func @header_calls(
void header_calls(void) {
  Ints v = {0};
  for (size_t i = 0; use(0), i < Ints_size(&v); ++i)
    use(*Ints_get(&v, i));
}

// The header changes another container.
// CHECK-LABEL: func @header_changes_a_container(
size_t header_changes_a_container(void) {
  Ints v = {0}, other = {0};
  for (size_t i = 0; Ints_pop_back(&other), i < Ints_size(&v); ++i)
    use(*Ints_get(&v, i));
  return Ints_size(&other);
}

// A value of the header is used after the loop.
// CHECK-LABEL: func @header_value_used_later(
size_t header_value_used_later(void) {
  Ints v = {0};
  size_t twice;
  for (size_t i = 0; twice = 2 * i, i < Ints_size(&v); ++i)
    use(twice);
  return twice;
}

// The body allocates on the stack.
// CHECK-LABEL: func @body_allocates(
void body_allocates(size_t bytes) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i)
    use_buffer(__builtin_alloca(bytes));
}

// A fold has no place for a pragma.
// CHECK-LABEL: func @pragma(
// CHECK:         loop_annotation
void pragma(void) {
  Ints v = {0};
#pragma clang loop vectorize(enable)
  for (size_t i = 0; i < Ints_size(&v); ++i)
    use(*Ints_get(&v, i));
}

// The test is no comparison.
// CHECK-LABEL: func @two_conditions(
void two_conditions(size_t most) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v) && i < most; ++i)
    use(*Ints_get(&v, i));
}

// The body uses the result of the test.
// CHECK-LABEL: func @test_used_twice(
void test_used_twice(void) {
  Ints v = {0};
  bool more;
  long as_number;
  for (size_t i = 0; more = i < Ints_size(&v), as_number = more, more; ++i)
    use(as_number);
}

//===----------------------------------------------------------------------===//
// Counters
//===----------------------------------------------------------------------===//

// The test is on a widened copy of the counter.
// CHECK-LABEL: func @narrow_counter(
void narrow_counter(void) {
  Ints v = {0};
  for (unsigned i = 0; i < Ints_size(&v); ++i)
    use(*Ints_get(&v, i));
}

// The test is on a value that the loop does not change.
// CHECK-LABEL: func @tests_another_value(
void tests_another_value(size_t fixed) {
  Ints v = {0};
  for (size_t i = 0; fixed < Ints_size(&v); ++i)
    use(*Ints_get(&v, i));
}

// The bound is not a size.
// CHECK-LABEL: func @other_bound(
void other_bound(size_t count) {
  Ints v = {0};
  for (size_t i = 0; i < count; ++i)
    use(*Ints_get(&v, i));
}

// The bound is the size of a table, which has no positions.
// CHECK-LABEL: func @size_of_a_table(
void size_of_a_table(void) {
  Set s = {0};
  for (size_t i = 0; i < Set_size(&s); ++i)
    use(i);
}

// The counter starts at 1.
// CHECK-LABEL: func @starts_at_one(
void starts_at_one(void) {
  Ints v = {0};
  for (size_t i = 1; i < Ints_size(&v); ++i)
    use(*Ints_get(&v, i));
}

// The counter steps by 2.
// CHECK-LABEL: func @steps_by_two(
void steps_by_two(void) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); i += 2)
    use(*Ints_get(&v, i));
}

// The next counter is no sum.
// CHECK-LABEL: func @steps_down(
void steps_down(void) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); i -= 1)
    use(*Ints_get(&v, i));
}

// The next counter is one more than another value.
// CHECK-LABEL: func @jumps(
void jumps(void) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); i = (size_t)*Ints_get(&v, i) + 1)
    use(i);
}

// The counter reaches the size itself.
// CHECK-LABEL: func @includes_the_size(
void includes_the_size(void) {
  Ints v = {0};
  for (size_t i = 0; i <= Ints_size(&v); ++i)
    use(i);
}

// The next counter is used after the loop.
// CHECK-LABEL: func @next_position_used_later(
void next_position_used_later(void) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v);) {
    ++i;
    if (ask())
      return use(i);
  }
}

// Branches lie between the size and the loop, and one changes the vector.
// CHECK-LABEL: func @size_before_a_merge(
void size_before_a_merge(void) {
  Ints v = {0};
  size_t size = Ints_size(&v);
  if (ask())
    Ints_push_back(&v, 1);
  use(0);
  for (size_t i = 0; i < size; ++i)
    use(*Ints_get(&v, i));
}

// The size is read more than eight blocks before the loop.
// CHECK-LABEL: func @size_far_before(
void size_far_before(void) {
  Ints v = {0};
  size_t size = Ints_size(&v);
  if (ask() && ask() && ask() && ask() && ask() && ask() && ask() && ask())
    for (size_t i = 0; i < size; ++i)
      use(*Ints_get(&v, i));
}

// The row whose size is the bound changes from one iteration to the next.
// CHECK-LABEL: func @path_changes(
void path_changes(void) {
  Rows rows = {0};
  for (size_t i = 0; i < Ints_size(Rows_get(&rows, i)); ++i)
    use(i);
}

// A fold would copy each element's array.
// CHECK-LABEL: func @elements_with_arrays(
void elements_with_arrays(long bin) {
  Histograms v = {0};
  for (size_t i = 0; i < Histograms_size(&v); ++i)
    use(Histograms_get(&v, i)->bins[bin]);
}

//===----------------------------------------------------------------------===//
// Cursors
//===----------------------------------------------------------------------===//

// The cursor does not start at the first key.
// CHECK-LABEL: func @other_start(
void other_start(memopt_cursor start) {
  Set s = {0};
  for (memopt_cursor at = start; at != -1; at = Set_next(&s, at))
    use(Set_key(&s, at));
}

// The cursor does not step by `next`.
// CHECK-LABEL: func @other_step(
void other_step(void) {
  Set s = {0};
  for (memopt_cursor at = Set_first(&s); at != -1; at = Set_first(&s))
    use(Set_key(&s, at));
}

// The cursor skips every other key.
// CHECK-LABEL: func @skips(
void skips(void) {
  Set s = {0};
  for (memopt_cursor at = Set_first(&s); at != -1;
       at = Set_next(&s, Set_next(&s, at)))
    use(Set_key(&s, at));
}

// The test is not `!=`.
// CHECK-LABEL: func @other_test(
void other_test(void) {
  Set s = {0};
  for (memopt_cursor at = Set_first(&s); at > -1; at = Set_next(&s, at))
    use(Set_key(&s, at));
}

// The loop ends at a cursor that is not known.
// CHECK-LABEL: func @variable_end(
void variable_end(memopt_cursor end) {
  Set s = {0};
  for (memopt_cursor at = Set_first(&s); at != end; at = Set_next(&s, at))
    use(Set_key(&s, at));
}

// The loop ends at another constant than -1.
// CHECK-LABEL: func @other_end(
void other_end(void) {
  Set s = {0};
  for (memopt_cursor at = Set_first(&s); at != 5; at = Set_next(&s, at))
    use(Set_key(&s, at));
}

// The cursor starts in one set and steps through another.
// CHECK-LABEL: func @two_tables(
void two_tables(void) {
  Set a = {0}, b = {0};
  for (memopt_cursor at = Set_first(&a); at != -1; at = Set_next(&b, at))
    use(0);
}

// The same holds for two sets in one vector.
// CHECK-LABEL: func @two_paths(
void two_paths(size_t i, size_t j) {
  Sets sets = {0};
  Set *a = Sets_get(&sets, i), *b = Sets_get(&sets, j);
  for (memopt_cursor at = Set_first(a); at != -1; at = Set_next(b, at))
    use(0);
}

// The set changes between `first` and the loop.
// CHECK-LABEL: func @stale_first(
void stale_first(long key) {
  Set s = {0};
  memopt_cursor at = Set_first(&s);
  Set_erase(&s, key);
  for (; at != -1; at = Set_next(&s, at))
    use(Set_key(&s, at));
}

// The body uses the cursor itself, which a fold does not show.
// CHECK-LABEL: func @cursor_used(
void cursor_used(void) {
  Set s = {0};
  for (memopt_cursor at = Set_first(&s); at != -1; at = Set_next(&s, at))
    use(at);
}

// The body uses the next cursor.
// CHECK-LABEL: func @next_cursor_used(
void next_cursor_used(void) {
  Set s = {0};
  for (memopt_cursor at = Set_first(&s); at != -1;) {
    at = Set_next(&s, at);
    use(at);
  }
}

// The loop carries the next cursor in a second variable.
// CHECK-LABEL: func @next_cursor_carried(
memopt_cursor next_cursor_carried(memopt_cursor last) {
  Set s = {0};
  for (memopt_cursor at = Set_first(&s); at != -1; last = at = Set_next(&s, at))
    use(0);
  return last;
}

//===----------------------------------------------------------------------===//
// Changes
//===----------------------------------------------------------------------===//

// The loop writes the current element, and reads another.
// CHECK-LABEL: func @writes_and_reads_another(
size_t writes_and_reads_another(void) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i)
    *Ints_get(&v, i) = *Ints_get(&v, i / 2);
  return Ints_size(&v);
}

// The loop appends to its vector.
// CHECK-LABEL: func @appends(
size_t appends(void) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i)
    Ints_emplace_back(&v);
  return Ints_size(&v);
}

// An insertion at the current position is no change of that element.
// CHECK-LABEL: func @inserts_here(
size_t inserts_here(void) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i)
    Ints_emplace(&v, i);
  return Ints_size(&v);
}

// Nor is the removal of the current key.
// CHECK-LABEL: func @erases_here(
size_t erases_here(void) {
  Set s = {0};
  for (memopt_cursor at = Set_first(&s), next; at != -1; at = next) {
    next = Set_next(&s, at);
    Set_erase_at(&s, at);
  }
  return Set_size(&s);
}

// The loop replaces its whole vector.
// CHECK-LABEL: func @replaces(
size_t replaces(void) {
  Ints v = {0}, other = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i)
    Ints_copy(&v, &other);
  return Ints_size(&v);
}

// A callee changes the current element, and so takes the whole vector.
// CHECK-LABEL: func @changes_in_a_callee(
// CHECK:         call @bump.lifted(
__attribute__((noinline)) static void bump(int *p) { ++*p; }
size_t changes_in_a_callee(void) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i)
    bump(Ints_get(&v, i));
  return Ints_size(&v);
}

// A loop over one row writes to the same position of another.
// CHECK-LABEL: func @writes_another_row(
size_t writes_another_row(size_t from, size_t to) {
  Rows rows = {0};
  Ints *a = Rows_get(&rows, from), *b = Rows_get(&rows, to);
  for (size_t i = 0; i < Ints_size(a); ++i)
    *Ints_get(b, i) = 1;
  return Rows_size(&rows);
}
