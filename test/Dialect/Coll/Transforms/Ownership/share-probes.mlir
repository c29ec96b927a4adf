// RUN: mem-opt %s --coll-share-probes | FileCheck %s --implicit-check-not=coll.cursor.find

!map = !coll.assoc<i64, i32>
!nested = !coll.assoc<i64, !map>

// CHECK-LABEL: func @has_then_either(
// CHECK:         %[[C:.*]] = coll.cursor.find %arg0[%arg1]
// CHECK:         coll.read %arg0[found %[[C]]]
// CHECK:         coll.write %arg0[found %[[C]]]
// CHECK:         coll.claim %arg0[%arg1], %[[C]]
func.func @has_then_either(%m: !map, %k: i64, %one: i32) -> !map {
  %known = coll.has %m[%k] : !map
  %r = scf.if %known -> !map {
    %x = coll.read %m[%k] : !map
    %y = arith.addi %x, %one : i32
    %1 = coll.write %m[%k], %y : !map
    scf.yield %1 : !map
  } else {
    %1 = coll.insert %m[%k], %one : !map
    scf.yield %1 : !map
  }
  return %r : !map
}

// CHECK-LABEL: func @through_merge(
// CHECK:         coll.cursor.find
// CHECK:         ^bb{{.*}}(%{{.*}}: !coll.assoc<i64, i32>, %[[C:.*]]: i64):
// CHECK:         coll.read %{{.*}}[found %[[C]]]
// CHECK:         coll.remove %{{.*}}[found %[[C]]]
func.func @through_merge(%m: !map, %k: i64) -> (!map, i32) {
  %known = coll.has %m[%k] : !map
  %1 = scf.if %known -> !map {
    scf.yield %m : !map
  } else {
    %new = coll.insert %m[%k] : !map
    scf.yield %new : !map
  }
  %x = coll.read %1[%k] : !map
  %2 = coll.remove %1[%k] : !map
  return %2, %x : !map, i32
}

// One for each level, also through a `get`, and with a key that is made twice.
// CHECK-LABEL: func @two_levels(
// CHECK-COUNT-2: coll.cursor.find
func.func @two_levels(%m: !nested, %k: i64, %j: i32) -> !nested {
  %j1 = arith.extui %j : i32 to i64
  %1 = coll.insert %m[%k] : !nested
  %2 = coll.insert %1[%k, %j1] : !nested
  %inner = coll.get %2[%k] : !nested
  %j2 = arith.extui %j : i32 to i64
  %x = coll.read %inner[%j2] : !map
  %3 = coll.write %2[%k, %j2], %x : !nested
  return %3 : !nested
}

// CHECK-LABEL: func @past_write_of_other_key(
// CHECK-COUNT-2: coll.cursor.find
func.func @past_write_of_other_key(%m: !map, %k: i64, %j: i64) -> !map {
  %x = coll.read %m[%k] : !map
  %1 = coll.write %m[%j], %x : !map
  %2 = coll.write %1[%k], %x : !map
  return %2 : !map
}

// The table may have grown.
// CHECK-LABEL: func @not_past_insert(
// CHECK-COUNT-3: coll.cursor.find
func.func @not_past_insert(%m: !map, %k: i64, %j: i64) -> !map {
  %x = coll.read %m[%k] : !map
  %1 = coll.insert %m[%j] : !map
  %2 = coll.write %1[%k], %x : !map
  return %2 : !map
}

// The inner map may be another one.
// CHECK-LABEL: func @not_past_write_of_parent(
// CHECK-COUNT-4: coll.cursor.find
func.func @not_past_write_of_parent(%m: !nested, %new: !map, %k: i64, %j: i64) -> !nested {
  %x = coll.read %m[%k, %k] : !nested
  %1 = coll.write %m[%j], %new : !nested
  %2 = coll.write %1[%k, %k], %x : !nested
  return %2 : !nested
}

// CHECK-LABEL: func @not_from_one_branch(
// CHECK-COUNT-2: coll.cursor.find
func.func @not_from_one_branch(%m: !map, %k: i64, %c: i1) -> i32 {
  %1 = scf.if %c -> !map {
    %new = coll.insert %m[%k] : !map
    scf.yield %new : !map
  } else {
    scf.yield %m : !map
  }
  %x = coll.read %1[%k] : !map
  return %x : i32
}

// CHECK-LABEL: func @not_round_a_loop(
// CHECK-COUNT-3: coll.cursor.find
func.func @not_round_a_loop(%m: !map, %k: i64, %n: i64) -> !map {
  %1 = coll.insert %m[%k] : !map
  %r = scf.for %j = %k to %n step %n iter_args(%a = %1) -> !map : i64 {
    %x = coll.read %a[%k] : !map
    %b = coll.insert %a[%j], %x : !map
    scf.yield %b : !map
  }
  return %r : !map
}

// CHECK-LABEL: func @through_a_loop(
// CHECK:       coll.cursor.find
// CHECK-NOT:   coll.cursor.find
// CHECK:       return
func.func @through_a_loop(%m: !nested, %k: i64, %n: i64, %x: i32) -> !nested {
  %1 = coll.insert %m[%k] : !nested
  %r = scf.for %j = %k to %n step %n iter_args(%a = %1) -> !nested : i64 {
    %b = coll.clear %a[%k] : !nested
    scf.yield %b : !nested
  }
  return %r : !nested
}

// CHECK-LABEL: func @not_past_reserve(
// CHECK-COUNT-2: coll.cursor.find
func.func @not_past_reserve(%m: !map, %k: i64, %n: index) -> !map {
  %x = coll.read %m[%k] : !map
  %1 = coll.reserve %m, %n : !map
  %2 = coll.write %1[%k], %x : !map
  return %2 : !map
}
