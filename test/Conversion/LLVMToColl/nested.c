// A container inside another is a path into the outermost one.
// RUN: %lift-c=require-lift | FileCheck %s

#include <memopt/collections.h>

MEMOPT_VECTOR(Ints, int)
MEMOPT_SET(Set, short)
MEMOPT_VECTOR_OF(Rows, Ints)
MEMOPT_VECTOR_OF(Sets, Set)
MEMOPT_MAP_OF(Graph, long, Ints)
MEMOPT_MAP_OF(Graphs, char, Graph)

// An element of a row is reached by two positions.
// CHECK-LABEL: func @two_positions(
// CHECK-DAG:     %[[I:.+]] = arith.index_castui %arg0
// CHECK-DAG:     %[[J:.+]] = arith.index_castui %arg1
// CHECK-DAG:     %[[NEW:.+]] = coll.new : !coll.seq<!coll.seq<i32>>
// CHECK:         %[[WRITTEN:.+]] = coll.write %[[NEW]][%[[I]], %[[J]]], %arg2 :
// CHECK:         coll.read %[[WRITTEN]][%[[J]], %[[I]]] :
int two_positions(size_t i, size_t j, int x) {
  Rows rows = {0};
  *Ints_get(Rows_get(&rows, i), j) = x;
  return *Ints_get(Rows_get(&rows, j), i);
}

// The members of a row change the outer vector.
// CHECK-LABEL: func @members_of_a_row(
// CHECK:         %[[I:.+]] = arith.index_castui %arg0
// CHECK:         %[[CLEARED:.+]] = coll.clear %{{.+}}[%[[I]]] :
// CHECK:         %[[MORE:.+]] = coll.insert %[[CLEARED]][%[[I]], end], %arg1 :
// CHECK:         coll.size %[[MORE]][%[[I]]] :
size_t members_of_a_row(size_t i, int x) {
  Rows rows = {0};
  Ints *row = Rows_get(&rows, i);
  Ints_clear(row);
  Ints_push_back(row, x);
  return Ints_size(row);
}

// A vector in a map is made on first use, and reached by its key.
// CHECK-LABEL: func @vector_in_a_map(
// CHECK:         %[[NEW:.+]] = coll.new : !coll.assoc<i64, !coll.seq<i32>>
// CHECK:         %[[KEYED:.+]] = coll.insert %[[NEW]][%arg0] :
// CHECK:         coll.insert %[[KEYED]][%arg0, end], %arg1 :
size_t vector_in_a_map(long from, int to) {
  Graph edges = {0};
  Ints_push_back(Graph_get(&edges, from), to);
  return Graph_size(&edges);
}

// A cursor can be the first step of a path.
// CHECK-LABEL: func @vector_at_a_cursor(
// CHECK:         coll.size %{{.+}}[at %arg0] :
size_t vector_at_a_cursor(memopt_cursor at) {
  Graph edges = {0};
  return Ints_size(Graph_value(&edges, at));
}

// A set in a vector is tested by a position and a key.
// CHECK-LABEL: func @set_in_a_vector(
// CHECK:         %[[I:.+]] = arith.index_castui %arg0
// CHECK:         coll.has %{{.+}}[%[[I]], %arg1] : !coll.seq<!coll.assoc<i16, none>>
bool set_in_a_vector(size_t i, short key) {
  Sets sets = {0};
  return Set_contains(Sets_get(&sets, i), key);
}

// Each level has keys of its own type.
// CHECK-LABEL: func @three_levels(
// CHECK:         coll.insert %{{.+}}[%arg0, %arg1, end], %arg2 : !coll.assoc<i8, !coll.assoc<i64, !coll.seq<i32>>>
size_t three_levels(char name, long from, int to) {
  Graphs all = {0};
  Ints_push_back(Graph_get(Graphs_get(&all, name), from), to);
  return Graphs_size(&all);
}

// A copy of a row is the value that it has then.
// CHECK-LABEL: func @copy_out(
// CHECK:         %[[ROW:.+]] = coll.get %{{.+}}[%{{.+}}] :
// CHECK:         coll.size %[[ROW]] : !coll.seq<i32>
size_t copy_out(size_t i) {
  Rows rows = {0};
  Ints row = {0};
  Ints_copy(&row, Rows_get(&rows, i));
  return Ints_size(&row);
}

// A copy into a row writes the whole seq.
// CHECK-LABEL: func @copy_in(
// CHECK:         %[[ROW:.+]] = coll.insert %{{.+}}[end], %arg1 : !coll.seq<i32>
// CHECK:         coll.write %{{.+}}[%{{.+}}], %[[ROW]] :
size_t copy_in(size_t i, int x) {
  Rows rows = {0};
  Ints row = {0};
  Ints_push_back(&row, x);
  Ints_copy(Rows_get(&rows, i), &row);
  return Rows_size(&rows);
}

// A move takes the row out of the outer vector.
// CHECK-LABEL: func @move_out(
// CHECK:         %[[REST:[^ ,]+]], %[[ROW:[^ ]+]] = coll.take
// CHECK:         coll.size %[[ROW]] :
// CHECK:         coll.size %[[REST]] :
size_t move_out(size_t i) {
  Rows rows = {0};
  Ints row = {0};
  Ints_move(&row, Rows_get(&rows, i));
  return Ints_size(&row) - Rows_size(&rows);
}

// The row that is taken first is written last, in case the two are one.
// CHECK-LABEL: func @swap_rows(
// CHECK-DAG:     %[[I:.+]] = arith.index_castui %arg0
// CHECK-DAG:     %[[J:.+]] = arith.index_castui %arg1
// CHECK:         %[[ONE:[^ ,]+]], %[[FIRST:[^ ]+]] = coll.take %{{.+}}[%[[I]]] :
// CHECK:         %[[TWO:[^ ,]+]], %[[SECOND:[^ ]+]] = coll.take %[[ONE]][%[[J]]] :
// CHECK:         %[[HALF:.+]] = coll.write %[[TWO]][%[[I]]], %[[SECOND]] :
// CHECK:         coll.write %[[HALF]][%[[J]]], %[[FIRST]] :
size_t swap_rows(size_t i, size_t j) {
  Rows rows = {0};
  Ints_swap(Rows_get(&rows, i), Rows_get(&rows, j));
  return Rows_size(&rows);
}

// Destroying a row writes an empty one.
// CHECK-LABEL: func @destroy_row(
// CHECK:         %[[EMPTY:.+]] = coll.new : !coll.seq<i32>
// CHECK:         coll.write %{{.+}}[%{{.+}}], %[[EMPTY]] :
size_t destroy_row(size_t i) {
  Rows rows = {0};
  Ints_destroy(Rows_get(&rows, i));
  return Rows_size(&rows);
}

// Appending a row moves no other, so the address of a cell may be kept.
// CHECK-LABEL: func @cell_kept_while_rows_grow(
// CHECK:         %[[MORE:.+]] = coll.insert %{{.+}}[end] :
// CHECK:         coll.read %[[MORE]][%{{.+}}, %{{.+}}] :
int cell_kept_while_rows_grow(size_t i, size_t j) {
  Rows rows = {0};
  int *cell = Ints_get(Rows_get(&rows, i), j);
  Rows_emplace_back(&rows);
  return *cell;
}

// Two cells have one address if all steps of their paths are equal.
// CHECK-LABEL: func @same_cell(
// CHECK-DAG:     %[[ROW:.+]] = llvm.icmp "eq" %arg0, %arg2
// CHECK-DAG:     %[[COLUMN:.+]] = llvm.icmp "eq" %arg1, %arg3
// CHECK:         llvm.select %[[ROW]], %[[COLUMN]],
bool same_cell(size_t i, size_t j, size_t k, size_t l) {
  Rows rows = {0};
  return Ints_get(Rows_get(&rows, i), j) == Ints_get(Rows_get(&rows, k), l);
}
