// RUN: mem-opt %s --coll-fold-keys | FileCheck %s
// RUN: mem-opt %s --coll-fold-keys --remarks-filter='coll-.*' -o /dev/null 2>&1 \
// RUN:   | grep remark: | sort -s -t: -k2,2n | FileCheck %s --check-prefix=REMARK
// RUN: mem-opt %s --coll-fold-keys --coll-lower=remarks=false --emit-llvm -o %t.ll
// RUN: clang -w %t.ll -o %t && %t

!node = !coll.ref<i32>
!nodes = !coll.seq<!node>
!marks = !coll.assoc<!node, i32>

// REMARK: keyed by the positions of its refs
// CHECK-LABEL: func @main(
// CHECK-NOT:     !coll.assoc<!coll.ref
// CHECK:         return
func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %four = arith.constant 4 : i32
  %position = arith.constant 4 : index
  %none = coll.new : !nodes
  %nodes = scf.for %i = %zero to %nine step %one iter_args(%s = %none) -> !nodes : i32 {
    %node = coll.ref.new %i : !node
    %more = coll.insert %s[end], %node : !nodes
    scf.yield %more : !nodes
  }
  %empty = coll.new : !marks
  %marks = coll.fold %i, %node in %nodes iter_args(%m = %empty) -> (!marks) : !nodes {
    %value = coll.ref.read %node : !node
    %more = coll.insert %m[%node], %value : !marks
    coll.yield %more : !marks
  }
  %chosen = coll.read %nodes[%position] : !nodes
  %mark = coll.read %marks[%chosen] : !marks
  %status = arith.subi %mark, %four : i32
  return %status : i32
}

// REMARK: the seq of its keys may hold a ref twice
// REMARK: its keys are not known to be the refs of one seq
// REMARK: it is traversed or copied
// CHECK-LABEL: func @not_these(
// CHECK-NOT:     !coll.assoc<index
func.func @not_these(%i: index, %other: !node) {
  %node = coll.ref.new : !node
  %none = coll.new : !nodes
  %once = coll.insert %none[end], %node : !nodes
  %twice = coll.insert %once[end], %node : !nodes
  %repeated = coll.read %twice[%i] : !nodes
  %unique = coll.read %once[%i] : !nodes
  %a = coll.new : !marks
  %a1 = coll.insert %a[%repeated] : !marks
  %b = coll.new : !marks
  %b1 = coll.insert %b[%unique] : !marks
  %b2 = coll.insert %b1[%other] : !marks
  %c = coll.new : !marks
  %c1 = coll.insert %c[%unique] : !marks
  %keys = coll.keys %c1 : !marks
  return
}

// REMARK: it may outlive the seq of its keys
// CHECK-LABEL: func @not_with_a_seq_for_each_round(
// CHECK-NOT:     !coll.assoc<index
func.func @not_with_a_seq_for_each_round(%n: index) -> index {
  %empty = coll.new : !marks
  %marks = scf.for %i = %n to %n step %n iter_args(%m = %empty) -> !marks {
    %node = coll.ref.new : !node
    %none = coll.new : !nodes
    %nodes = coll.insert %none[end], %node : !nodes
    %key = coll.read %nodes[%n] : !nodes
    %more = coll.insert %m[%key] : !marks
    scf.yield %more : !marks
  }
  %size = coll.size %marks : !marks
  return %size : index
}
