// The members of a map and a set.
// RUN: %lift-c=require-lift | FileCheck %s

#include <memopt/collections.h>

MEMOPT_MAP(Map, long, int)
MEMOPT_SET(Set, long)

// `clear`, `reserve` and `size` are the same ops as on a vector.
// CHECK-LABEL: func @common_members(
// CHECK:         %[[NEW:.+]] = coll.new : !coll.assoc<i64, i32>
// CHECK:         %[[ROOMY:.+]] = coll.reserve %[[NEW]],
// CHECK:         %[[CLEARED:.+]] = coll.clear %[[ROOMY]] :
// CHECK:         coll.size %[[CLEARED]] :
size_t common_members(size_t count) {
  Map m;
  Map_init(&m);
  Map_reserve(&m, count);
  Map_clear(&m);
  return Map_size(&m);
}

// `contains` needs no cursor, and no stack slot for its key.
// CHECK-LABEL: func @contains(
// CHECK-NOT:     {{llvm.alloca|coll.cursor}}
// CHECK:         %[[HAS:.+]] = coll.has %{{.+}}[%arg0] :
// CHECK-NOT:     coll.cursor
// CHECK:         llvm.return %[[HAS]]
bool contains(long key) {
  Map m = {0};
  return Map_contains(&m, key);
}

// `get` inserts a zero unless the key is there, and then goes by the key.
// CHECK-LABEL: func @get_and_load(
// CHECK:         %[[MORE:.+]] = coll.insert %{{.+}}[%arg0] :
// CHECK-NOT:     coll.cursor
// CHECK:         coll.read %[[MORE]][%arg0] :
int get_and_load(long key) {
  Map m = {0};
  return *Map_get(&m, key);
}

// A store through `get` is joined with the insertion.
// CHECK-LABEL: func @get_and_store(
// CHECK:         %[[MORE:.+]] = coll.insert %{{.+}}[%arg0], %arg1 :
// CHECK-NOT:     coll.write
// CHECK:         coll.size %[[MORE]] :
size_t get_and_store(long key, int x) {
  Map m = {0};
  *Map_get(&m, key) = x;
  return Map_size(&m);
}

// The two stay apart if the old value is read between them.
// CHECK-LABEL: func @get_and_add(
// CHECK:         %[[MORE:.+]] = coll.insert %{{.+}}[%arg0] :
// CHECK:         %[[OLD:.+]] = coll.read %[[MORE]][%arg0] :
// CHECK:         %[[SUM:.+]] = llvm.add %[[OLD]], %arg1
// CHECK:         coll.write %[[MORE]][%arg0], %[[SUM]] :
size_t get_and_add(long key, int x) {
  Map m = {0};
  *Map_get(&m, key) += x;
  return Map_size(&m);
}

// `find` tests for the key, and inserts nothing.
// CHECK-LABEL: func @find(
// CHECK-NOT:     coll.insert
// CHECK:         coll.has %[[MAP:[0-9a-z_]+]][%arg0] :
// CHECK-NOT:     coll.insert
// CHECK:         coll.read %[[MAP]][
int find(long key) {
  Map m = {0};
  int *found = Map_find(&m, key);
  return found ? *found : -1;
}

// A map's `insert` keeps a present value, so it tests first.
// CHECK-LABEL: func @map_insert(
// CHECK:         %[[HAS:.+]] = coll.has %[[MAP:[0-9a-z_]+]][%arg0] :
// CHECK:         cond_br %[[HAS]]
// CHECK:         coll.insert %[[MAP]][%arg0], %arg1 :
size_t map_insert(long key, int x) {
  Map m = {0};
  Map_insert(&m, key, x);
  return Map_size(&m);
}

// A set has no values, and its `insert` compares the sizes.
// CHECK-LABEL: func @set_insert(
// CHECK:         %[[OLD:.+]] = coll.new : !coll.assoc<i64, none>
// CHECK:         coll.size %[[OLD]] :
// CHECK:         %[[MORE:.+]] = coll.insert %[[OLD]][%arg0] :
// CHECK:         coll.size %[[MORE]] :
bool set_insert(long key) {
  Set s = {0};
  return Set_insert(&s, key);
}

// `erase` tells whether the key was there before it is removed.
// CHECK-LABEL: func @erase(
// CHECK:         coll.has %[[OLD:[0-9a-z_]+]][%arg0] :
// CHECK:         %[[FEWER:.+]] = coll.remove %[[OLD]][%arg0] :
// CHECK:         coll.size %[[FEWER]] :
size_t erase(long key) {
  Map m = {0};
  bool found = Map_erase(&m, key);
  return Map_size(&m) + found;
}

// `first` and `next` yield cursors.
// CHECK-LABEL: func @first_and_next(
// CHECK:         %[[FIRST:.+]] = coll.cursor.first %[[MAP:[^ ]+]] :
// CHECK:         %[[NEXT:.+]] = coll.cursor.next %[[MAP]], %[[FIRST]] :
// CHECK:         llvm.return %[[NEXT]]
memopt_cursor first_and_next(void) {
  Map m = {0};
  return Map_next(&m, Map_first(&m));
}

// `key` asks the cursor.
// CHECK-LABEL: func @key(
// CHECK:         %[[KEY:.+]] = coll.cursor.key %{{.+}}[at %arg0] :
// CHECK:         llvm.return %[[KEY]]
long key(memopt_cursor at) {
  Set s = {0};
  return Set_key(&s, at);
}

// `value` is a path through the cursor.
// CHECK-LABEL: func @value(
// CHECK:         %[[WRITTEN:.+]] = coll.write %{{.+}}[at %arg0], %arg2 :
// CHECK:         coll.read %[[WRITTEN]][at %arg1] :
int value(memopt_cursor at, memopt_cursor other, int x) {
  Map m = {0};
  *Map_value(&m, at) = x;
  return *Map_value(&m, other);
}

// `erase_at` removes by cursor.
// CHECK-LABEL: func @erase_at(
// CHECK:         %[[FEWER:.+]] = coll.remove %{{.+}}[at %arg0] :
// CHECK:         coll.size %[[FEWER]] :
size_t erase_at(memopt_cursor at) {
  Map m = {0};
  Map_erase_at(&m, at);
  return Map_size(&m);
}

// Two values have one address if their keys are equal.
// CHECK-LABEL: func @same_entry(
// CHECK:         llvm.icmp "eq" %arg0, %arg1 : i64
bool same_entry(long a, long b) {
  Map m = {0};
  return Map_get(&m, a) == Map_get(&m, b);
}

MEMOPT_SET(Reals, double)

// A float key is read from the table, since -0 finds +0.
// CHECK-LABEL: func @float_key_found(
// CHECK:         %[[FOUND:.+]] = coll.cursor.find
// CHECK:         %[[KEY:.+]] = coll.cursor.key %{{.+}}[at %[[FOUND]]] :
// CHECK:         llvm.return %[[KEY]]
double float_key_found(double key) {
  Reals set = {0};
  return Reals_key(&set,
                   memopt_impl_find(&set.storage, &Reals_memopt_type, &key));
}
