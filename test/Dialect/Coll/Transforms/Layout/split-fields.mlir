// RUN: mem-opt %s --coll-split-fields --coll-simplify | FileCheck %s
// RUN: mem-opt %s --coll-split-fields --remarks-filter='coll-.*' -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!row = !coll.tuple<i64, i64, i64, i64>
!rows = !coll.seq<!row>

// REMARK: split into the columns (0), (1), (2, 3)
// CHECK-LABEL: func @sweep(
// CHECK:         coll.fold
// CHECK-NEXT:      coll.read %{{.*}}[0, %[[I:[a-z0-9]+]]] : !coll.tuple<!coll.seq<i64>, !coll.seq<i64>, !coll.seq<!coll.tuple<i64, i64>>>
// CHECK-NEXT:      coll.read %{{.*}}[1, %[[I]]]
// CHECK-NEXT:      arith.addi
// CHECK-NEXT:      coll.write %{{.*}}[0, %[[I]]]
// CHECK-NEXT:      coll.yield
// CHECK:         coll.read %{{.*}}[2, %{{.*}}, 1]
func.func @sweep(%n: index, %k: index) -> i64 {
  %one = arith.constant 1 : index
  %0 = coll.new(%n) : !rows
  %2 = scf.for %step = %k to %n step %one iter_args(%old = %0) -> !rows {
    %1 = coll.update %i, %row in %old : !rows {
      %x = coll.read %row[0] : !row
      %v = coll.read %row[1] : !row
      %moved = arith.addi %x, %v : i64
      %new = coll.write %row[0], %moved : !row
      coll.yield %new : !row
    }
    scf.yield %1 : !rows
  }
  %x = coll.read %2[%k, 0] : !rows
  %y = coll.read %2[%k, 3] : !rows
  %sum = arith.addi %x, %y : i64
  return %sum : i64
}

// REMARK: unchanged, since its fields are mostly used together
// CHECK-LABEL: func @not_if_used_together(
// CHECK:         coll.new(%{{.*}}) : !coll.seq<!coll.tuple<i64, i64, i64, i64>>
func.func @not_if_used_together(%n: index, %places: !coll.seq<index>) -> i64 {
  %zero = arith.constant 0 : i64
  %0 = coll.new(%n) : !rows
  %total = coll.fold %i, %place in %places iter_args(%sum = %zero) -> (i64) : !coll.seq<index> {
    %a = coll.read %0[%place, 0] : !rows
    %b = coll.read %0[%place, 1] : !rows
    %c = coll.read %0[%place, 3] : !rows
    %ab = arith.addi %a, %b : i64
    %abc = arith.addi %ab, %c : i64
    coll.yield %abc : i64
  }
  return %total : i64
}

// REMARK: unchanged, since its implementation is given
func.func @not_if_chosen(%n: index) -> i64 {
  %0 = coll.new(%n) : !coll.seq<!row, vector>
  %x = coll.read %0[%n, 0] : !coll.seq<!row, vector>
  return %x : i64
}

// REMARK: unchanged, since its type is fixed by 'func.func'
func.func @not_if_public(%rows: !rows, %i: index) -> i64 {
  %x = coll.read %rows[%i, 0] : !rows
  return %x : i64
}

// REMARK: unchanged, since it is an element, and each would grow
func.func @not_if_nested(%n: index) -> i64 {
  %0 = coll.new(%n, %n) : !coll.seq<!rows>
  %x = coll.read %0[%n, %n, 0] : !coll.seq<!rows>
  return %x : i64
}

// REMARK: unchanged, since a whole element is taken or copied
func.func @not_if_taken(%n: index) -> i64 {
  %0 = coll.new(%n) : !rows
  %1, %row = coll.take %0[%n] : !rows
  %x = coll.read %row[0] : !row
  return %x : i64
}

// REMARK: unchanged, since a loop would have to copy a large field
!wide = !coll.tuple<!coll.seq<i64>, i64, i64>
func.func @not_if_a_loop_would_copy(%n: index) -> index {
  %0 = coll.new(%n) : !coll.seq<!wide>
  %1 = coll.update %i, %row in %0 : !coll.seq<!wide> {
    %longer = coll.insert %row[0, end] : !wide
    coll.yield %longer : !wide
  }
  %size = coll.size %1[%n, 0] : !coll.seq<!wide>
  return %size : index
}
