// No pass changes the accumulators of a fold that has a combiner.

// RUN: mem-opt %s --coll-optimize | FileCheck %s

!seq = !coll.seq<i64>
!pair = !coll.tuple<i64, i64>

func.func private @add(%a: !pair, %b: !pair) -> !pair {
  return %b : !pair
}

// CHECK-LABEL: @kept(
// CHECK-COUNT-2: -> (!coll.tuple<i64, i64>) combine @add
func.func @kept(%s: !seq) -> (i64, i64) {
  %zero = coll.new : !pair
  %0 = coll.fold %i, %x in %s iter_args(%a = %zero) -> (!pair) combine @add : !seq {
    %empty = coll.new : !seq
    %one = coll.insert %empty[end], %x : !seq
    %y = coll.read %one[%i] : !seq
    %b = coll.write %a[0], %y : !pair
    coll.yield %b : !pair
  }
  %1 = coll.fold %i, %x in %s iter_args(%a = %zero) -> (!pair) combine @add : !seq {
    %b = coll.write %a[0], %x : !pair
    coll.yield %b : !pair
  }
  %2 = coll.read %0[0] : !pair
  %3 = coll.read %1[0] : !pair
  return %2, %3 : i64, i64
}
