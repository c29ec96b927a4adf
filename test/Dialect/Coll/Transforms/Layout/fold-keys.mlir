// RUN: mem-opt %s --coll-fold-keys | FileCheck %s
// RUN: mem-opt %s --coll-fold-keys --remarks-filter='coll-.*' -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!items = !coll.seq<i64>
!map = !coll.assoc<index, i64>

// REMARK: became a seq
// CHECK-LABEL: func @used_as_a_position(
// CHECK-NOT:     !coll.assoc
// CHECK:         coll.insert_range {{.*}} : !coll.seq<i64>
// CHECK-NOT:     !coll.assoc
func.func @used_as_a_position(%items: !items, %word: i64) -> i64 {
  %i = arith.index_castui %word : i64 to index
  %x = coll.read %items[%i] : !items
  %0 = coll.new : !coll.assoc<i64, i64>
  %1 = coll.insert %0[%word] : !coll.assoc<i64, i64>
  %old = coll.read %1[%word] : !coll.assoc<i64, i64>
  %sum = arith.addi %old, %x : i64
  return %sum : i64
}

// REMARK: indexed by its keys, with a bit for each
// CHECK-LABEL: func @asks_for_presence(
// CHECK:         coll.has {{.*}} : !coll.assoc<index, i64, dense>
func.func @asks_for_presence(%items: !items, %k: index) -> i1 {
  %0 = coll.new : !map
  %2 = coll.fold %i, %x in %items iter_args(%map = %0) -> (!map) : !items {
    %1 = coll.insert %map[%i], %x : !map
    coll.yield %1 : !map
  }
  %known = coll.has %2[%k] : !map
  return %known : i1
}

// The read must still fault if the key is absent.
// REMARK: indexed by its keys, with a bit for each
// CHECK-LABEL: func @tested_below_the_size(
// CHECK:         coll.read {{.*}} : !coll.assoc<index, i64, dense>
func.func @tested_below_the_size(%items: !items, %i: index, %k: index) -> i64 {
  %0 = coll.new : !map
  %size = coll.size %items : !items
  %inside = arith.cmpi ult, %i, %size : index
  cf.cond_br %inside, ^insert, ^merge(%0 : !map)
^insert:
  %1 = coll.insert %0[%i] : !map
  cf.br ^merge(%1 : !map)
^merge(%2: !map):
  %x = coll.read %2[%k] : !map
  return %x : i64
}

// REMARK: unchanged, since its keys are not known to be positions of one seq
// CHECK-LABEL: func @not_after_a_mere_test(
// CHECK-NOT:     dense
func.func @not_after_a_mere_test(%items: !items, %i: index) -> (i1, index) {
  %inside = coll.has %items[%i] : !items
  %0 = coll.new : !map
  %1 = coll.insert %0[%i] : !map
  %size = coll.size %1 : !map
  return %inside, %size : i1, index
}

// REMARK: unchanged, since it is made, cleared or traversed repeatedly, and may hold few keys
func.func @not_if_made_in_a_loop(%items: !items, %k: index) -> index {
  %last = coll.fold %i, %x in %items iter_args(%before = %k) -> (index) : !items {
    %0 = coll.new : !map
    %1 = coll.insert %0[%i], %x : !map
    %size = coll.size %1 : !map
    coll.yield %size : index
  }
  return %last : index
}

// REMARK: unchanged, since its values are larger than the seq's elements
func.func @not_with_large_values(%items: !items) -> index {
  %i = coll.size %items : !items
  %0 = coll.new : !coll.assoc<index, i256>
  %1 = coll.insert %0[%i] : !coll.assoc<index, i256>
  %size = coll.size %1 : !coll.assoc<index, i256>
  return %size : index
}
