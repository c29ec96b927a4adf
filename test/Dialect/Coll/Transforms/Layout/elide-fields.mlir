// RUN: mem-opt %s --coll-elide-fields | FileCheck %s
// RUN: mem-opt %s --coll-elide-fields --remarks-filter='coll-.*' -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!entry = !coll.tuple<i64, !coll.array<12 x i64>>
!map = !coll.assoc<i64, !entry>
!keys = !coll.seq<i64>

// REMARK: moved fields 1 aside
// CHECK-LABEL: func @cold_array(
// CHECK:         coll.fold
// CHECK:           coll.insert %{{.*}}[0, %[[KEY:[a-z0-9]+]]] : !coll.tuple<!coll.assoc<i64, !coll.tuple<i64, index>>, !coll.seq<!coll.tuple<!coll.array<12 x i64>>>, !coll.seq<index>>
// CHECK-NEXT:      coll.write %{{.*}}[0, %[[KEY]], 0]
// CHECK:         %[[LINK:.*]] = coll.read %{{.*}}[0, %{{.*}}, 1]
// CHECK-NEXT:    coll.read %{{.*}}[1, %[[LINK]], 0, %{{.*}}]
func.func @cold_array(%keys: !keys, %k: i64, %j: index) -> i64 {
  %0 = coll.new : !map
  %3 = coll.fold %i, %key in %keys iter_args(%map = %0) -> (!map) : !keys {
    %1 = coll.insert %map[%key] : !map
    %2 = coll.write %1[%key, 0], %key : !map
    coll.yield %2 : !map
  }
  %x = coll.read %3[%k, 1, %j] : !map
  return %x : i64
}

// REMARK: unchanged, since too few of its bytes are cold
// CHECK-LABEL: func @not_if_all_is_hot(
// CHECK-NOT:     !coll.tuple<!coll.assoc
func.func @not_if_all_is_hot(%keys: !keys, %j: index) -> index {
  %0 = coll.new : !map
  %4 = coll.fold %i, %key in %keys iter_args(%map = %0) -> (!map) : !keys {
    %1 = coll.insert %map[%key] : !map
    %2 = coll.write %1[%key, 0], %key : !map
    %3 = coll.write %2[%key, 1, %j], %key : !map
    coll.yield %3 : !map
  }
  %size = coll.size %4 : !map
  return %size : index
}

// REMARK: unchanged, since a loop uses whole elements
func.func @not_if_a_loop_replaces_elements() -> index {
  %0 = coll.new : !map
  %1 = coll.update %key, %entry in %0 : !map {
    %blank = coll.new : !entry
    coll.yield %blank : !entry
  }
  %size = coll.size %1 : !map
  return %size : index
}

// REMARK: unchanged, since it is merged with another
func.func @not_if_merged() -> index {
  %0 = coll.new : !map
  %1 = coll.insert_range %0, %0 : !map
  %size = coll.size %1 : !map
  return %size : index
}

// REMARK: unchanged, since its implementation is given
func.func @not_if_chosen(%k: i64) -> i1 {
  %0 = coll.new : !coll.assoc<i64, !entry, hash>
  %known = coll.has %0[%k] : !coll.assoc<i64, !entry, hash>
  return %known : i1
}
