// The members of a vector, and the addresses of its elements.
// RUN: %lift-c=require-lift | FileCheck %s

#include <memopt/collections.h>

MEMOPT_VECTOR(Ints, int)

// `init` makes an empty seq, and leaves no stack slot behind.
// CHECK-LABEL: func @init(
// CHECK-NOT:     llvm.alloca
// CHECK:         %[[NEW:.+]] = coll.new : !coll.seq<i32>
// CHECK:         coll.size %[[NEW]] :
// CHECK-NOT:     memopt_impl
// CHECK:         llvm.return
size_t init(void) {
  Ints v;
  Ints_init(&v);
  return Ints_size(&v);
}

// Setting all of a container's bytes to zero empties it.
// CHECK-LABEL: func @zeroed(
// CHECK-NOT:     {{coll.insert|memset}}
// CHECK:         %[[NEW:.+]] = coll.new
// CHECK-NOT:     {{coll.insert|memset}}
// CHECK:         coll.size %[[NEW]] :
size_t zeroed(void) {
  Ints v = {0};
  Ints_push_back(&v, 1);
  memset(&v, 0, sizeof v);
  return Ints_size(&v);
}

// `destroy` leaves an empty container.
// CHECK-LABEL: func @destroy(
// CHECK-NOT:     coll.insert
// CHECK:         %[[NEW:.+]] = coll.new
// CHECK-NOT:     coll.insert
// CHECK:         coll.size %[[NEW]] :
size_t destroy(void) {
  Ints v = {0};
  Ints_push_back(&v, 1);
  Ints_destroy(&v);
  return Ints_size(&v);
}

// `empty` compares the size.
// CHECK-LABEL: func @empty(
// CHECK:         %[[SIZE:.+]] = coll.size
// CHECK:         %[[WORD:.+]] = arith.index_castui %[[SIZE]] : index to i64
// CHECK:         llvm.icmp "eq" %[[WORD]],
bool empty(void) {
  Ints v = {0};
  return Ints_empty(&v);
}

// Later members see the result of `clear`.
// CHECK-LABEL: func @clear(
// CHECK:         %[[FULL:.+]] = coll.insert
// CHECK:         %[[CLEARED:.+]] = coll.clear %[[FULL]] :
// CHECK:         coll.size %[[CLEARED]] :
size_t clear(void) {
  Ints v = {0};
  Ints_push_back(&v, 1);
  Ints_clear(&v);
  return Ints_size(&v);
}

// `reserve` passes on its count.
// CHECK-LABEL: func @reserve(
// CHECK:         %[[COUNT:.+]] = arith.index_castui %arg0
// CHECK:         %[[ROOMY:.+]] = coll.reserve %{{.+}}, %[[COUNT]] :
// CHECK:         coll.size %[[ROOMY]] :
size_t reserve(size_t count) {
  Ints v = {0};
  Ints_reserve(&v, count);
  return Ints_size(&v);
}

// A copy is the same value, which later changes to the source do not reach.
// CHECK-LABEL: func @copy(
// CHECK:         %[[OLD:.+]] = coll.insert %{{.+}}[end], %arg0
// CHECK:         %[[NEW:.+]] = coll.insert %[[OLD]][end], %arg1
// CHECK:         coll.size %[[OLD]] :
// CHECK:         coll.size %[[NEW]] :
size_t copy(int x, int y) {
  Ints from = {0}, to = {0};
  Ints_push_back(&from, x);
  Ints_copy(&to, &from);
  Ints_push_back(&from, y);
  return Ints_size(&to) - Ints_size(&from);
}

// A move hands the value over, and leaves its source empty.
// CHECK-LABEL: func @move(
// CHECK:         %[[FULL:.+]] = coll.insert
// CHECK:         %[[EMPTY:.+]] = coll.new
// CHECK:         coll.size %[[FULL]] :
// CHECK:         coll.size %[[EMPTY]] :
size_t move(int x) {
  Ints from = {0}, to = {0};
  Ints_push_back(&from, x);
  Ints_move(&to, &from);
  return Ints_size(&to) - Ints_size(&from);
}

// A swap only exchanges the names of two values.
// CHECK-LABEL: func @swap(
// CHECK:         %[[A:.+]] = coll.insert %{{.+}}[end], %arg0
// CHECK:         %[[B:.+]] = coll.insert %{{.+}}[end], %arg1
// CHECK:         coll.size %[[B]] :
// CHECK:         coll.size %[[A]] :
size_t swap(int x, int y) {
  Ints a = {0}, b = {0};
  Ints_push_back(&a, x);
  Ints_push_back(&b, y);
  Ints_swap(&a, &b);
  return Ints_size(&a) - Ints_size(&b);
}

// A container that is swapped with itself keeps its value.
// CHECK-LABEL: func @swap_with_itself(
// CHECK:         %[[FULL:.+]] = coll.insert
// CHECK:         coll.size %[[FULL]] :
size_t swap_with_itself(int x) {
  Ints v = {0};
  Ints_push_back(&v, x);
  Ints_swap(&v, &v);
  return Ints_size(&v);
}

// A store through `get` is a write, and a load is a read of its result.
// CHECK-LABEL: func @get(
// CHECK-DAG:     %[[I:.+]] = arith.index_castui %arg0
// CHECK-DAG:     %[[J:.+]] = arith.index_castui %arg1
// CHECK:         %[[WRITTEN:.+]] = coll.write %{{.+}}[%[[I]]], %arg2 :
// CHECK:         %[[READ:.+]] = coll.read %[[WRITTEN]][%[[J]]] :
// CHECK:         llvm.return %[[READ]]
int get(size_t i, size_t j, int x) {
  Ints v = {0};
  *Ints_get(&v, i) = x;
  return *Ints_get(&v, j);
}

// `at` compares the position with the size.
// CHECK-LABEL: func @at(
// CHECK:         %[[SIZE:.+]] = coll.size
// CHECK:         %[[WORD:.+]] = arith.index_castui %[[SIZE]]
// CHECK:         llvm.icmp "ult" %arg0, %[[WORD]]
// CHECK:         coll.read
int at(size_t i) {
  Ints v = {0};
  int *found = Ints_at(&v, i);
  return found ? *found : -1;
}

// `front` is position 0.
// CHECK-LABEL: func @front(
// CHECK:         %[[ZERO:.+]] = arith.constant 0 : index
// CHECK:         coll.read %{{.+}}[%[[ZERO]]] :
int front(void) {
  Ints v = {0};
  return *Ints_front(&v);
}

// `back` is one before the size.
// CHECK-LABEL: func @back(
// CHECK:         coll.size
// CHECK:         %[[LAST:.+]] = llvm.sub
// CHECK:         %[[I:.+]] = arith.index_castui %[[LAST]]
// CHECK:         coll.read %{{.+}}[%[[I]]] :
int back(void) {
  Ints v = {0};
  return *Ints_back(&v);
}

// The insertion of a zero and the store of the value become one op.
// CHECK-LABEL: func @push_back(
// CHECK:         %[[MORE:.+]] = coll.insert %{{.+}}[end], %arg0 :
// CHECK-NOT:     coll.write
// CHECK:         coll.size %[[MORE]] :
size_t push_back(int x) {
  Ints v = {0};
  Ints_push_back(&v, x);
  return Ints_size(&v);
}

// `emplace_back` inserts a zero, whose position is the old size.
// CHECK-LABEL: func @emplace_back(
// CHECK:         %[[LAST:.+]] = coll.size %[[OLD:[^ ]+]] :
// CHECK:         %[[MORE:.+]] = coll.insert %[[OLD]][end] :
// CHECK:         coll.read %[[MORE]][%[[LAST]]] :
int emplace_back(void) {
  Ints v = {0};
  return *Ints_emplace_back(&v);
}

// `insert` takes its value along too.
// CHECK-LABEL: func @insert(
// CHECK:         %[[I:.+]] = arith.index_castui %arg0
// CHECK:         %[[MORE:.+]] = coll.insert %{{.+}}[%[[I]]], %arg1 :
// CHECK-NOT:     coll.write
// CHECK:         coll.size %[[MORE]] :
size_t insert(size_t i, int x) {
  Ints v = {0};
  Ints_insert(&v, i, x);
  return Ints_size(&v);
}

// A store to another element is not joined with the insertion.
// CHECK-LABEL: func @emplace(
// CHECK-DAG:     %[[I:.+]] = arith.index_castui %arg0
// CHECK-DAG:     %[[J:.+]] = arith.index_castui %arg1
// CHECK:         %[[MORE:.+]] = coll.insert %{{.+}}[%[[I]]] :
// CHECK:         coll.write %[[MORE]][%[[J]]], %arg2 :
size_t emplace(size_t i, size_t j, int x) {
  Ints v = {0};
  Ints_emplace(&v, i);
  *Ints_get(&v, j) = x;
  return Ints_size(&v);
}

// `pop_back` removes the element before the size.
// CHECK-LABEL: func @pop_back(
// CHECK:         coll.size %[[OLD:[^ ]+]] :
// CHECK:         %[[LAST:.+]] = llvm.sub
// CHECK:         %[[I:.+]] = arith.index_castui %[[LAST]]
// CHECK:         coll.remove %[[OLD]][%[[I]]] :
size_t pop_back(void) {
  Ints v = {0};
  Ints_pop_back(&v);
  return Ints_size(&v);
}

// A range of one element is removed as that element.
// CHECK-LABEL: func @erase(
// CHECK:         %[[I:.+]] = arith.index_castui %arg0
// CHECK:         coll.remove %{{.+}}[%[[I]]] :
size_t erase(size_t i) {
  Ints v = {0};
  Ints_erase(&v, i);
  return Ints_size(&v);
}

// `resize` cuts off the tail, or appends zeros.
// CHECK-LABEL: func @resize(
// CHECK:         %[[COUNT:.+]] = arith.index_castui %arg0
// CHECK-DAG:     coll.remove_range %{{.+}} from %[[COUNT]] :
// CHECK-DAG:     coll.reserve %{{.+}}, %[[COUNT]] :
// CHECK-DAG:     coll.insert %{{.+}}[end] :
size_t resize(size_t count) {
  Ints v = {0};
  Ints_resize(&v, count);
  return Ints_size(&v);
}

// An index from an element's address is added to its position.
// CHECK-LABEL: func @pointer_plus_index(
// CHECK:         %[[SUM:.+]] = llvm.add %arg0, %arg1
// CHECK:         %[[I:.+]] = arith.index_castui %[[SUM]]
// CHECK:         coll.read %{{.+}}[%[[I]]] :
int pointer_plus_index(size_t i, long j) {
  Ints v = {0};
  return Ints_get(&v, i)[j];
}

// A constant offset counts in whole elements.
// CHECK-LABEL: func @pointer_minus_constant(
// CHECK:         %[[STEP:.+]] = llvm.mlir.constant(-2 : i64)
// CHECK:         llvm.add %arg0, %[[STEP]]
// CHECK:         coll.read
int pointer_minus_constant(size_t i) {
  Ints v = {0};
  return Ints_get(&v, i)[-2];
}

// The distance between two elements comes from their positions.
// CHECK-LABEL: func @pointer_difference(
// CHECK:         %[[DISTANCE:.+]] = llvm.sub %arg0, %arg1
// CHECK-NEXT:    llvm.return %[[DISTANCE]]
long pointer_difference(size_t i, size_t j) {
  Ints v = {0};
  return Ints_get(&v, i) - Ints_get(&v, j);
}

// Addresses are ordered as signed positions, since a loop may end at -1.
// CHECK-LABEL: func @pointer_order(
// CHECK:         llvm.icmp "slt" %arg0, %arg1 : i64
bool pointer_order(size_t i, size_t j) {
  Ints v = {0};
  return Ints_get(&v, i) < Ints_get(&v, j);
}

// Elements of two containers never have one address.
// CHECK-LABEL: func @pointers_into_two(
// CHECK:         %[[FALSE:.+]] = llvm.mlir.constant(false)
// CHECK:         llvm.return %[[FALSE]]
bool pointers_into_two(size_t i) {
  Ints a = {0}, b = {0};
  return Ints_get(&a, i) == Ints_get(&b, i);
}

// A choice between elements of one container is a choice of position.
// CHECK-LABEL: func @either_element(
// CHECK:         %[[EITHER:.+]] = llvm.select %arg0, %arg1, %arg2
// CHECK:         %[[I:.+]] = arith.index_castui %[[EITHER]]
// CHECK:         coll.read %{{.+}}[%[[I]]] :
int either_element(bool first, size_t i, size_t j) {
  Ints v = {0};
  int *a = Ints_get(&v, i), *b = Ints_get(&v, j);
  return *(first ? a : b);
}

// A load from an element or from other memory gets a branch for each.
// CHECK-LABEL: func @element_or_memory(
// CHECK:         cf.cond_br
// CHECK-DAG:     coll.read
// CHECK-DAG:     llvm.load
int element_or_memory(bool inside, int *other) {
  Ints v = {0};
  return *(inside ? Ints_front(&v) : other);
}

// A member of one of two containers gets a branch for each.
// CHECK-LABEL: func @either_container(
// CHECK:         %[[A:.+]] = coll.insert %{{.+}}[end], %arg1
// CHECK:         %[[B:.+]] = coll.insert %{{.+}}[end], %arg2
// CHECK:         cf.cond_br
// CHECK-DAG:     coll.size %[[A]] :
// CHECK-DAG:     coll.size %[[B]] :
size_t either_container(bool first, int x, int y) {
  Ints a = {0}, b = {0};
  Ints_push_back(&a, x);
  Ints_push_back(&b, y);
  return Ints_size(first ? &a : &b);
}

// The other members of a struct that holds containers stay in memory.
// CHECK-LABEL: func @in_a_struct(
// CHECK:         llvm.store %arg0,
// CHECK:         %[[A:.+]] = coll.insert %{{.+}}[end], %arg1
// CHECK:         %[[B:.+]] = coll.insert %{{.+}}[end], %arg2
// CHECK:         coll.size %[[A]] :
// CHECK:         coll.size %[[B]] :
// CHECK:         llvm.load
size_t in_a_struct(long tag, int x, int y) {
  struct {
    long tag;
    Ints pair[2];
  } s = {0};
  s.tag = tag;
  Ints_push_back(&s.pair[0], x);
  Ints_push_back(&s.pair[1], y);
  return Ints_size(&s.pair[0]) - Ints_size(&s.pair[1]) + s.tag;
}
