// Calls that pass containers or elements, and the copies of their callees. A
// copy comes just before its function.
// RUN: %lift-c=require-lift | FileCheck %s

#include <memopt/collections.h>

#define APART __attribute__((noinline))

MEMOPT_VECTOR(Ints, int)
MEMOPT_VECTOR_OF(Rows, Ints)
MEMOPT_MAP(Map, short, int)

// A callee that only reads takes the value, and does not return it.
// CHECK-LABEL: func.func private @count.lifted(
// CHECK-SAME:    %[[V:[^ ]+]]: !coll.seq<i32>) -> i64
// CHECK:         coll.size %[[V]] :
// CHECK-LABEL: func @reads(
// CHECK:         %[[V:.+]] = coll.new
// CHECK:         %[[COUNT:.+]] = {{(func.)?}}call @count.lifted(%{{.+}}, %[[V]])
// CHECK:         llvm.return %[[COUNT]]
APART size_t count(const Ints *v) { return Ints_size(v); }
size_t reads(void) {
  Ints v = {0};
  return count(&v);
}

// A callee that changes the container returns it after its own result.
// CHECK-LABEL: func.func private @push.lifted(
// CHECK-SAME:    -> (i32, !coll.seq<i32>)
// CHECK:         %[[MORE:.+]] = coll.insert
// CHECK:         return %{{.+}}, %[[MORE]] :
// CHECK-LABEL: func @changes(
// CHECK:         %[[BOTH:[^:]+]]:2 = {{(func.)?}}call @push.lifted(
// CHECK:         coll.size %[[BOTH]]#1 :
APART int push(Ints *v, int x) {
  Ints_push_back(v, x);
  return x;
}
size_t changes(int x) {
  Ints v = {0};
  push(&v, x);
  return Ints_size(&v);
}

// The function itself stays as it is, for callers in other files.
// CHECK-LABEL: func.func private @reset.lifted(
// CHECK:         coll.clear
// CHECK-LABEL: llvm.func @reset(
// CHECK:         llvm.call @memopt_impl_clear(
// CHECK-LABEL: func @keeps_the_original(
APART void reset(Ints *v) { Ints_clear(v); }
void keeps_the_original(void) {
  Ints v = {0};
  reset(&v);
}

// A static function goes once its copies have replaced it.
// CHECK-LABEL: func @drops_the_original(
// CHECK:       func.func private @hidden.lifted(
// CHECK-NOT:   @hidden(
APART static size_t hidden(const Ints *v) { return Ints_size(v); }
size_t drops_the_original(void) {
  Ints v = {0};
  return hidden(&v);
}

// A callee that uses only another member of the struct gets no container.
// CHECK-LABEL: func.func private @tag_of.lifted(
// CHECK-SAME:    %{{[^:]+}}: !llvm.ptr) -> i64
// CHECK:         llvm.load
// CHECK-LABEL: func @unused_container(
// CHECK:         call @tag_of.lifted(
typedef struct {
  Ints values;
  long tag;
} Tagged;
APART long tag_of(const Tagged *t) { return t->tag; }
long unused_container(long tag) {
  Tagged t = {.tag = tag};
  return tag_of(&t) + Ints_size(&t.values);
}

// Of two containers in a struct, only the one that changes comes back.
// CHECK-LABEL: func.func private @note_size.lifted(
// CHECK-SAME:    !coll.assoc<i16, i32>, %{{[^:]+}}: !coll.seq<i32>) -> !coll.seq<i32>
// CHECK-LABEL: func @two_in_a_struct(
typedef struct {
  Map map;
  Ints sizes;
} Both;
APART void note_size(Both *b) { Ints_push_back(&b->sizes, Map_size(&b->map)); }
size_t two_in_a_struct(void) {
  Both b = {0};
  note_size(&b);
  return Ints_size(&b.sizes);
}

// An element is passed as its position and its container.
// CHECK-LABEL: func.func private @set.lifted(
// CHECK-SAME:    %[[AT:[^:]+]]: i64, %[[X:[^:]+]]: i32, %[[V:[^:]+]]: !coll.seq<i32>) -> !coll.seq<i32>
// CHECK:         %[[I:.+]] = arith.index_castui %[[AT]]
// CHECK:         coll.write %[[V]][%[[I]]], %[[X]] :
// CHECK-LABEL: func @element(
// CHECK:         call @set.lifted(%arg0, %arg1,
APART void set(int *to, int x) { *to = x; }
size_t element(size_t i, int x) {
  Ints v = {0};
  set(Ints_get(&v, i), x);
  return Ints_size(&v);
}

// A map's value is passed as its key.
// CHECK-LABEL: func.func private @peek.lifted(
// CHECK-SAME:    %[[KEY:[^:]+]]: i16, %[[MAP:[^:]+]]: !coll.assoc<i16, i32>) -> i32
// CHECK:         coll.read %[[MAP]][%[[KEY]]] :
// CHECK-LABEL: func @value_of_a_key(
// CHECK:         call @peek.lifted(%arg0,
APART int peek(const int *from) { return *from; }
int value_of_a_key(short key) {
  Map m = {0};
  return peek(Map_get(&m, key));
}

// A row is passed as its position and the outer vector.
// CHECK-LABEL: func.func private @extend.lifted(
// CHECK-SAME:    %{{[^:]+}}: i64, %[[ROWS:[^:]+]]: !coll.seq<!coll.seq<i32>>) -> !coll.seq<!coll.seq<i32>>
// CHECK:         coll.insert %[[ROWS]][%{{.+}}, end],
// CHECK-LABEL: func @row(
APART void extend(Ints *v) { Ints_push_back(v, 1); }
size_t row(size_t i) {
  Rows rows = {0};
  extend(Rows_get(&rows, i));
  return Rows_size(&rows);
}

// Calls that pass different containers in the same way share a copy.
// CHECK-LABEL: func.func private @first.lifted(
// CHECK-NOT:   func.func
// CHECK-LABEL: func @one_copy(
// CHECK-COUNT-2: call @first.lifted(
APART int first(const Ints *v) { return *Ints_front(v); }
int one_copy(void) {
  Ints a = {0}, b = {0};
  return first(&a) + first(&b);
}

// A container that is passed twice is one value, in a copy of its own.
// CHECK-DAG:   func.func private @[[TWO:append.lifted[^(]*]]({{.*}}!llvm.ptr, %{{[^:]+}}: !coll.seq<i32>, %{{[^:]+}}: !coll.seq<i32>) -> !coll.seq<i32>
// CHECK-DAG:   func.func private @[[ONE:append.lifted[^(]*]]({{.*}}!llvm.ptr, %{{[^:]+}}: !coll.seq<i32>) -> !coll.seq<i32>
// CHECK:       func @passed_twice(
// CHECK:         call @[[TWO]](
// CHECK:         call @[[ONE]](
APART void append(Ints *to, const Ints *from) {
  Ints_push_back(to, *Ints_front(from));
}
size_t passed_twice(void) {
  Ints a = {0}, b = {0};
  append(&a, &b);
  append(&a, &a);
  return Ints_size(&a);
}

// A pointer that may be an element or not calls the copy or the function.
// CHECK-LABEL: func @element_or_memory(
// CHECK:         cf.cond_br
// CHECK-DAG:     call @bump.lifted(
// CHECK-DAG:     llvm.call @bump(
APART void bump(int *p) { ++*p; }
size_t element_or_memory(bool inside, int *other) {
  Ints v = {0};
  bump(inside ? Ints_front(&v) : other);
  return Ints_size(&v);
}

// A change in a callee's callee comes back through both.
// CHECK-LABEL: func.func private @outer.lifted(
// CHECK-SAME:    -> !coll.seq<i32>
// CHECK:         %[[CHANGED:.+]] = {{(func.)?}}call @inner.lifted(
// CHECK:         return %[[CHANGED]] :
// CHECK-LABEL: func @two_levels(
APART void inner(Ints *v) { Ints_pop_back(v); }
APART void outer(Ints *v) { inner(v); }
size_t two_levels(void) {
  Ints v = {0};
  outer(&v);
  return Ints_size(&v);
}

// A recursive function's copy calls itself.
// CHECK-LABEL: func.func private @descend.lifted(
// CHECK:         %[[MORE:.+]] = coll.insert
// CHECK:         call @descend.lifted({{.+}}, %[[MORE]])
// CHECK-LABEL: func @recursion(
void descend(Ints *v, int depth) {
  Ints_push_back(v, depth);
  if (depth)
    descend(v, depth - 1);
}
size_t recursion(int depth) {
  Ints v = {0};
  descend(&v, depth);
  return Ints_size(&v);
}

// In a cycle of two functions, the change that one makes is returned by both.
// CHECK-LABEL: func.func private @ping.lifted(
// CHECK-SAME:    -> !coll.seq<i32>
// CHECK:         call @pong.lifted(
// CHECK-LABEL: func.func private @pong.lifted(
// CHECK-SAME:    -> !coll.seq<i32>
// CHECK:         call @ping.lifted(
// CHECK-LABEL: func @mutual_recursion(
void pong(Ints *v, int depth);
void ping(Ints *v, int depth) {
  if (depth)
    pong(v, depth - 1);
}
void pong(Ints *v, int depth) {
  Ints_push_back(v, depth);
  ping(v, depth);
}
size_t mutual_recursion(int depth) {
  Ints v = {0};
  ping(&v, depth);
  return Ints_size(&v);
}

// Each level of a recursion may pass its own container to the same copy.
// CHECK-LABEL: func.func private @level.lifted(
// CHECK:         %[[OWN:.+]] = coll.insert
// CHECK:         call @level.lifted({{.+}}, %[[OWN]])
// CHECK-LABEL: func @recursion_with_locals(
size_t level(const Ints *above, int depth) {
  Ints own = {0};
  Ints_push_back(&own, Ints_size(above));
  return depth ? level(&own, depth - 1) : 0;
}
size_t recursion_with_locals(int depth) {
  Ints v = {0};
  return level(&v, depth);
}

// A returned struct with a container is built by a copy of its function.
// CHECK-LABEL: func.func private @make.lifted(
// CHECK:         %[[MADE:.+]] = coll.insert
// CHECK:         return %[[MADE]] :
// CHECK-LABEL: func @returned(
// CHECK:         %[[V:.+]] = {{(func.)?}}call @make.lifted(
// CHECK:         coll.size %[[V]] :
APART Ints make(int x) {
  Ints v = {0};
  Ints_push_back(&v, x);
  return v;
}
size_t returned(int x) {
  Ints v = make(x);
  return Ints_size(&v);
}

// A copy has no `byval`, so it copies such an argument itself.
// CHECK-LABEL: func.func private @scribble.lifted(
// CHECK-SAME:    %[[BIG:[^:]+]]: !llvm.ptr,
// CHECK:         %[[OWN:.+]] = llvm.alloca
// CHECK:         "llvm.intr.memcpy"(%[[OWN]], %[[BIG]],
// CHECK-LABEL: func @other_argument_by_value(
typedef struct {
  long parts[4];
} Big;
APART long scribble(Big big, const Ints *v) {
  return ++big.parts[Ints_size(v)];
}
long other_argument_by_value(const Big *big) {
  Ints v = {0};
  return scribble(*big, &v);
}

// An element that is passed by value goes through a slot, to any callee.
// CHECK-LABEL: func @element_by_value(
// CHECK:         %[[SLOT:.+]] = llvm.alloca {{.+}}struct.Big
// CHECK:         %[[PART:.+]] = coll.read
// CHECK:         llvm.store %[[PART]], %[[SLOT]]
// CHECK:         llvm.call @outside(%[[SLOT]])
MEMOPT_VECTOR(Bigs, Big)
void outside(Big);
void element_by_value(size_t i) {
  Bigs v = {0};
  outside(*Bigs_get(&v, i));
}

// A copy keeps how its function is compiled, and drops what is promised of it.
// CHECK-LABEL: func.func private @promising.lifted(
// CHECK-NOT:     {{memory_effects|will_return}}
// CHECK-SAME:    no_inline
// CHECK-NOT:     {{memory_effects|will_return}}
// CHECK:         coll.size
// CHECK-LABEL: llvm.func @promising(
// CHECK-SAME:    memory_effects
// CHECK-LABEL: func @attributes(
APART __attribute__((pure)) size_t promising(const Ints *v) {
  return Ints_size(v);
}
size_t attributes(void) {
  Ints v = {0};
  return promising(&v);
}

// A callee that returns an element's address is inlined.
// CHECK-LABEL: func @address_returned(
// CHECK-NOT:     call
// CHECK:         coll.read
static int *middle(Ints *v) { return Ints_get(v, Ints_size(v) / 2); }
int address_returned(void) {
  Ints v = {0};
  return *middle(&v);
}

// A short loop that steps a pointer through an array of containers is unrolled.
// CHECK-LABEL: func @array_of_containers(
// CHECK-COUNT-3: coll.insert
// CHECK-NOT:     coll.insert
// CHECK:         llvm.return
size_t array_of_containers(int x) {
  Ints all[3] = {0};
  for (Ints *each = all; each != all + 3; ++each)
    Ints_push_back(each, x);
  return Ints_size(&all[0]) + Ints_size(&all[1]) + Ints_size(&all[2]);
}
