// Loops that become folds and updates.
// RUN: %lift-c=require-lift | FileCheck %s \
// RUN:   --implicit-check-not=coll.fold --implicit-check-not=coll.update

#include <memopt/collections.h>

MEMOPT_VECTOR(Ints, int)
MEMOPT_VECTOR_OF(Rows, Ints)
MEMOPT_MAP(Map, long, int)
MEMOPT_SET(Set, long)
typedef struct {
  int x, y;
} Point;
MEMOPT_VECTOR(Points, Point)

void use(long);

// A loop that only reads is a fold, whose accumulator is what the loop carries.
// CHECK-LABEL: func @sum(
// CHECK:         %[[TOTAL:.+]] = coll.fold %{{[^,]+}}, %[[X:[^ ]+]] in %{{.+}} iter_args(%[[SUM:[^ ]+]] = %arg0)
// CHECK-NOT:       coll.read
// CHECK:           %[[NEXT:.+]] = llvm.add %[[SUM]], %[[X]]
// CHECK:           coll.yield %[[NEXT]] : i32{{$}}
// CHECK:         llvm.return %[[TOTAL]]
int sum(int total) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i)
    total += *Ints_get(&v, i);
  return total;
}

// The counter is the fold's position.
// CHECK-LABEL: func @position(
// CHECK:         coll.fold %[[I:[^,]+]],
// CHECK:           %[[WORD:.+]] = arith.index_castui %[[I]] : index to i64
// CHECK:           llvm.call @use(%[[WORD]])
void position(void) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i)
    use(i);
}

// The test may be `!=`, and the size may be read before the loop.
// CHECK-LABEL: func @until_equal(
// CHECK:         coll.fold
void until_equal(void) {
  Ints v = {0};
  for (size_t i = 0, size = Ints_size(&v); i != size; ++i)
    use(*Ints_get(&v, i));
}

// The counter may be signed.
// CHECK-LABEL: func @signed_counter(
// CHECK:         coll.fold
void signed_counter(void) {
  Ints v = {0};
  for (long i = 0; i < (long)Ints_size(&v); ++i)
    use(*Ints_get(&v, i));
}

// A fold may read other elements, from the container outside it.
// CHECK-LABEL: func @reads_another_element(
// CHECK:         coll.fold {{.+}} in %[[V:[^ ]+]]
// CHECK:           coll.read %[[V]][
void reads_another_element(void) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i)
    use(*Ints_get(&v, i / 2));
}

// A loop with a cursor is a fold over keys and values.
// CHECK-LABEL: func @map(
// CHECK-NOT:     coll.cursor
// CHECK:         coll.fold %[[KEY:[^,]+]], %[[VALUE:[^ ]+]] in
// CHECK:           llvm.call @use(%[[KEY]])
// CHECK:           llvm.sext %[[VALUE]]
// CHECK-NOT:     coll.cursor
// CHECK:         llvm.return
void map(void) {
  Map m = {0};
  for (memopt_cursor at = Map_first(&m); at != -1; at = Map_next(&m, at)) {
    use(Map_key(&m, at));
    use(*Map_value(&m, at));
  }
}

// A fold over a set has only the key.
// CHECK-LABEL: func @set(
// CHECK:         coll.fold %[[KEY:[^ ,]+]] in
// CHECK:           llvm.call @use(%[[KEY]])
void set(void) {
  Set s = {0};
  for (memopt_cursor at = Set_first(&s); at != -1; at = Set_next(&s, at))
    use(Set_key(&s, at));
}

// A loop that changes only the current element is an update.
// CHECK-LABEL: func @scale(
// CHECK:         %[[SCALED:.+]] = coll.update %{{[^,]+}}, %[[X:[^ ]+]] in
// CHECK:           %[[PRODUCT:.+]] = llvm.mul %[[X]], %arg0
// CHECK:           coll.yield %[[PRODUCT]] : i32{{$}}
// CHECK:         coll.size %[[SCALED]] :
size_t scale(int factor) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i)
    *Ints_get(&v, i) *= factor;
  return Ints_size(&v);
}

// The values of a map are updated in the same way.
// CHECK-LABEL: func @set_values(
// CHECK:         coll.update
// CHECK:           coll.yield %arg0 : i32{{$}}
size_t set_values(int x) {
  Map m = {0};
  for (memopt_cursor at = Map_first(&m); at != -1; at = Map_next(&m, at))
    *Map_value(&m, at) = x;
  return Map_size(&m);
}

// An update yields the element first, and then its accumulators.
// CHECK-LABEL: func @update_and_carry(
// CHECK:         %{{[^,]+}}, %[[LAST:[^ ]+]] = coll.update %{{[^,]+}}, %[[X:[^ ]+]] in %{{.+}} iter_args(%[[BEFORE:[^ ]+]] = %arg0)
// CHECK:           coll.yield %[[BEFORE]], %[[X]] :
// CHECK:         llvm.return %[[LAST]]
int update_and_carry(int before) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i) {
    int old = *Ints_get(&v, i);
    *Ints_get(&v, i) = before;
    before = old;
  }
  return before;
}

// The fields of the current element are paths into that element.
// CHECK-LABEL: func @update_a_field(
// CHECK:         coll.update %{{[^,]+}}, %[[POINT:[^ ]+]] in
// CHECK:           %[[X:.+]] = coll.read %[[POINT]][0] :
// CHECK:           %[[CHANGED:.+]] = coll.write %[[POINT]][1], %[[X]] :
// CHECK:           coll.yield %[[CHANGED]] :
size_t update_a_field(void) {
  Points v = {0};
  for (size_t i = 0; i < Points_size(&v); ++i)
    Points_get(&v, i)->y = Points_get(&v, i)->x;
  return Points_size(&v);
}

// The current element may be a container that grows.
// CHECK-LABEL: func @grow_each_row(
// CHECK:         coll.update %{{[^,]+}}, %[[ROW:[^ ]+]] in
// CHECK:           %[[MORE:.+]] = coll.insert %[[ROW]][end], %arg0 : !coll.seq<i32>
// CHECK:           coll.yield %[[MORE]] :
size_t grow_each_row(int x) {
  Rows rows = {0};
  for (size_t i = 0; i < Rows_size(&rows); ++i)
    Ints_push_back(Rows_get(&rows, i), x);
  return Rows_size(&rows);
}

// Moving the current row away leaves an empty one.
// CHECK-LABEL: func @take_each_row(
// CHECK:         coll.update %{{[^,]+}}, %[[ROW:[^ ]+]] in
// CHECK:           %[[EMPTY:.+]] = coll.new : !coll.seq<i32>
// CHECK:           coll.yield %[[EMPTY]], %[[ROW]] :
size_t take_each_row(void) {
  Rows rows = {0};
  Ints last = {0};
  for (size_t i = 0; i < Rows_size(&rows); ++i)
    Ints_move(&last, Rows_get(&rows, i));
  return Ints_size(&last);
}

// Another container that the loop changes is an accumulator.
// CHECK-LABEL: func @into_another(
// CHECK:         %[[ALL:.+]] = coll.fold %{{[^,]+}}, %[[X:[^ ]+]] in %{{.+}} iter_args(%[[TO:[^ ]+]] =
// CHECK:           %[[MORE:.+]] = coll.insert %[[TO]][end], %[[X]] :
// CHECK:           coll.yield %[[MORE]] :
// CHECK:         coll.size %[[ALL]] :
size_t into_another(void) {
  Ints from = {0}, to = {0};
  for (size_t i = 0; i < Ints_size(&from); ++i)
    Ints_push_back(&to, *Ints_get(&from, i));
  return Ints_size(&to);
}

// A loop over one row takes the path to it.
// CHECK-LABEL: func @one_row(
// CHECK:         %[[I:.+]] = arith.index_castui %arg0
// CHECK:         coll.fold {{.+}} in %{{.+}}[%[[I]]]
void one_row(size_t i) {
  Rows rows = {0};
  Ints *row = Rows_get(&rows, i);
  for (size_t j = 0; j < Ints_size(row); ++j)
    use(*Ints_get(row, j));
}

// The inner loop of a nest runs over the outer one's element.
// CHECK-LABEL: func @nested_folds(
// CHECK:         coll.fold %{{[^,]+}}, %[[ROW:[^ ]+]] in
// CHECK:           coll.fold {{.+}} in %[[ROW]] :
void nested_folds(void) {
  Rows rows = {0};
  for (size_t i = 0; i < Rows_size(&rows); ++i)
    for (size_t j = 0; j < Ints_size(Rows_get(&rows, i)); ++j)
      use(*Ints_get(Rows_get(&rows, i), j));
}

// Updates nest too.
// CHECK-LABEL: func @nested_updates(
// CHECK:         coll.update %{{[^,]+}}, %[[ROW:[^ ]+]] in
// CHECK:           %[[CHANGED:.+]] = coll.update {{.+}} in %[[ROW]] :
// CHECK:           coll.yield %[[CHANGED]] :
size_t nested_updates(int x) {
  Rows rows = {0};
  for (size_t i = 0; i < Rows_size(&rows); ++i)
    for (size_t j = 0; j < Ints_size(Rows_get(&rows, i)); ++j)
      *Ints_get(Rows_get(&rows, i), j) = x;
  return Rows_size(&rows);
}

// A body with branches is a region of blocks.
// CHECK-LABEL: func @branches(
// CHECK:         coll.fold
// CHECK:           scf.execute_region
// CHECK:             cond_br
// CHECK:             llvm.call @use(
// CHECK:           coll.yield{{$}}
void branches(void) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i)
    if (*Ints_get(&v, i))
      use(0);
}

// An early exit sets `until`, and a switch after the fold goes on from there.
// CHECK-LABEL: func @two_exits(
// CHECK:         coll.fold
// CHECK:           coll.yield {{.+}} until
// CHECK:         cf.switch
// CHECK-NEXT:      default:
// CHECK-NEXT:      1:
// CHECK-NEXT:      2:
void two_exits(int low, int high) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i) {
    if (*Ints_get(&v, i) < low)
      return use(1);
    if (*Ints_get(&v, i) > high)
      return use(2);
  }
}

// A value that an early exit uses is a result of the fold.
// CHECK-LABEL: func @value_at_the_exit(
// CHECK:         %[[RESULTS:[^:]+]]:2 = coll.fold
// CHECK:           coll.yield {{.+}} until
// CHECK:         llvm.call @use(%[[RESULTS]]#{{[01]}})
void value_at_the_exit(long wanted) {
  Ints v = {0};
  for (size_t i = 0; i < Ints_size(&v); ++i) {
    long x = *Ints_get(&v, i);
    if (x > wanted) {
      use(x);
      __builtin_trap();
    }
  }
}
