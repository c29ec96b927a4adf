// RUN: mem-opt %s --coll-dead-elements | FileCheck %s 
// RUN: mem-opt %s --coll-dead-elements --remarks-filter=coll-dead-elements -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!seq = !coll.seq<i64>
!map = !coll.assoc<i64, i64>
func.func private @show(i64)

// REMARK: keeps only the elements that are read
// CHECK-LABEL: func @read_below_a_parameter(
// CHECK:         coll.new : !coll.tuple<!coll.seq<i64>, index>
// CHECK:         %[[LIMIT:.+]] = arith.maxui %{{.+}}, %arg1
// CHECK:         %[[SIZE:.+]] = coll.read %{{.+}}[1]
// CHECK:         %[[LIVE:.+]] = arith.cmpi ult, %[[SIZE]], %[[LIMIT]]
// CHECK:         scf.if %[[LIVE]]
// CHECK-NEXT:      coll.insert %{{.+}}[0, end]
// CHECK:         coll.read %{{.+}}[0, %
// CHECK-NOT:     coll.size
func.func @read_below_a_parameter(%n: i64, %wanted: index) -> index {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %start = arith.constant 0 : index
  %empty = coll.new : !seq
  %s = scf.for %x = %zero to %n step %one iter_args(%a = %empty) -> !seq : i64 {
    %b = coll.insert %a[end], %x : !seq
    scf.yield %b : !seq
  }
  scf.for %i = %start to %wanted step %wanted {
    %x = coll.read %s[%i] : !seq
    func.call @show(%x) : (i64) -> ()
  }
  %size = coll.size %s : !seq
  return %size : index
}

// REMARK: keeps only
// CHECK-LABEL: func @read_at_a_constant(
// CHECK:         arith.minui %arg0, %c4
// CHECK:         scf.if
// CHECK-NEXT:      coll.write
// CHECK:         scf.if
// CHECK-NEXT:      coll.insert
// CHECK:         scf.if
// CHECK-NEXT:      coll.remove
func.func @read_at_a_constant(%n: index, %i: index, %x: i64) -> i64 {
  %three = arith.constant 3 : index
  %s = coll.new(%n) : !seq
  %t = coll.write %s[%i], %x : !seq
  %u = coll.insert %t[%i] : !seq
  %y = coll.read %u[%three] : !seq
  return %y : i64
}

// REMARK: a read has no known bound
// REMARK: its elements may move down
// REMARK: all its elements may be read
// REMARK: reads seem to reach all its elements
// REMARK: its type is fixed by
// CHECK-LABEL: func @not_these(
// CHECK-NOT:     coll.tuple
func.func @not_these(%n: index, %i: index) -> !seq {
  %three = arith.constant 3 : index
  %anywhere = coll.new(%n) : !seq
  %a = coll.read %anywhere[%i] : !seq
  %shifted = coll.new(%n) : !seq
  %shorter = coll.remove %shifted[%i] : !seq
  %b = coll.read %shorter[%three] : !seq
  %folded = coll.new(%n) : !seq
  coll.fold %j, %x in %folded : !seq {
    coll.yield
  }
  %whole = coll.new(%n) : !seq
  %wrapped = arith.remui %i, %n : index
  %c = coll.read %whole[%wrapped] : !seq
  %returned = coll.new(%n) : !seq
  return %returned : !seq
}

// The bound is not there yet when the seq is made.
// REMARK: a read has no known bound
// CHECK-LABEL: func @not_with_a_late_bound(
// CHECK-NOT:     coll.tuple
func.func @not_with_a_late_bound(%n: index, %i: index) -> i64 {
  %s = coll.new(%n) : !seq
  %bound = arith.muli %i, %i : index
  %wrapped = arith.remui %i, %bound : index
  %x = coll.read %s[%wrapped] : !seq
  return %x : i64
}
