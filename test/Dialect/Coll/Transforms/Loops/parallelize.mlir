// RUN: mem-opt %s --coll-parallelize | FileCheck %s
// RUN: mem-opt %s --coll-parallelize --remarks-filter='coll-.*' -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -t: -k2,2n | FileCheck %s --check-prefix=REMARK

!seq = !coll.seq<i64>
!map = !coll.assoc<i64, i64>

func.func private @add(%a: i64, %b: i64) -> i64 {
  %sum = arith.addi %a, %b : i64
  return %sum : i64
}
func.func private @outside(i64) -> i64
func.func private @addVectors(vector<2xi64>, vector<2xi64>) -> vector<2xi64>

// CHECK-LABEL: @update(
// CHECK-NEXT: coll.apply @coll.step(%arg1 : !coll.seq<i64>) to %arg0
// REMARK: Function=update {{.*}}runs in parallel
func.func @update(%s: !seq, %other: !seq) -> !seq {
  %0 = coll.update %i, %x in %s : !seq {
    %y = coll.read %other[%i] : !seq
    %z = func.call @add(%x, %y) : (i64, i64) -> i64
    coll.yield %z : i64
  }
  return %0 : !seq
}

// CHECK-LABEL: @fold(
// CHECK: %[[RUNS:.*]] = coll.apply
// CHECK: coll.fold %{{.*}} in %[[RUNS]]
// CHECK: call @add
// REMARK: Function=fold {{.*}}runs in parallel
func.func @fold(%s: !seq, %zero: i64) -> i64 {
  %0 = coll.fold %i, %x in %s iter_args(%a = %zero) -> (i64) combine @add : !seq {
    %b = arith.addi %a, %x : i64
    coll.yield %b : i64
  }
  return %0 : i64
}

// CHECK-LABEL: @serial(
// CHECK-NOT: coll.apply
// CHECK: {{^}}  }
func.func @serial(%s: !seq, %m: !map, %zero: i64, %c: i1, %v: vector<2xi64>, %t: tensor<?xi64>,
                  %buffer: memref<?xi64>) {
  // REMARK: it does not go over a seq
  %0 = coll.update %k, %x in %m : !map {
    coll.yield %x : i64
  }
  // REMARK: it may end early
  %1 = coll.update %i, %x in %s : !seq {
    coll.yield %x : i64 until %c
  }
  // REMARK: it has accumulators but no combiner
  %2:2 = coll.update %i, %x in %s iter_args(%a = %zero) -> (i64) : !seq {
    coll.yield %a, %x : i64, i64
  }
  // REMARK: a seq cannot hold its accumulators
  %3 = coll.fold %i, %x in %s iter_args(%a = %v) -> (vector<2xi64>) combine @addVectors : !seq {
    coll.yield %a : vector<2xi64>
  }
  // REMARK: it uses a tensor
  %4 = coll.update %i, %x in %s : !seq {
    %y = tensor.extract %t[%i] : tensor<?xi64>
    coll.yield %y : i64
  }
  // REMARK: it may write memory
  %5 = coll.update %i, %x in %s : !seq {
    memref.store %x, %buffer[%i] : memref<?xi64>
    coll.yield %x : i64
  }
  // REMARK: it may write memory
  %6 = coll.update %i, %x in %s : !seq {
    %y = func.call @outside(%x) : (i64) -> i64
    coll.yield %y : i64
  }
  return
}

// CHECK: func.func private @coll.step(%{{.*}}: index, %{{.*}}: i64, %{{.*}}: !coll.seq<i64> {coll.borrowed})
