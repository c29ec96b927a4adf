// Values that are 300,000 levels deep are copied, compared and freed without a
// stack overflow, whether they nest through a seq, an assoc, an array or another tuple.

// RUN: %run-coll %s | FileCheck %s --match-full-lines
// RUN: %run-coll %s --coll-optimize --coll-lower=remarks=false | FileCheck %s --match-full-lines

!node = !coll.tuple<"node", i64, !coll.seq<!coll.self<"node">>,
    !coll.assoc<!coll.seq<i8>, !coll.array<1 x !coll.self<"node">>, ordered>,
    !coll.seq<!coll.tuple<"link", !coll.self<"node">, !coll.ref<!coll.self<"link">>>>>
!cell = !coll.tuple<"cell", i64, !coll.ref<!coll.self<"cell">>>

func.func private @print(i64)

func.func private @chain(%last: i64) -> !node {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rounds = arith.constant 100000 : index
  %name = coll.constant "a name that is not short" : !coll.seq<i8>
  %zero = coll.new : !node
  %leaf = coll.write %zero[0], %last : !node
  %top = scf.for %i = %c0 to %rounds step %c1 iter_args(%below = %leaf) -> !node {
    %a = coll.insert %zero[1, end], %below : !node
    %b0 = coll.insert %zero[2, %name] : !node
    %b = coll.write %b0[2, %name, %c0], %a : !node
    %c = coll.insert %zero[3, end] : !node
    %d = coll.write %c[3, %c0, 0], %b : !node
    scf.yield %d : !node
  }
  return %top : !node
}

func.func private @show(%holds: i1) {
  %wide = arith.extui %holds : i1 to i64
  func.call @print(%wide) : (i64) -> ()
  return
}

func.func @main() -> i32 {
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %a = func.call @chain(%one) : (i64) -> !node
  %b = func.call @chain(%two) : (i64) -> !node
  %copy = coll.copy %a : !node
  // CHECK: 1
  %same = coll.equal %a, %copy : !node
  func.call @show(%same) : (i1) -> ()
  // CHECK-NEXT: 0
  %differ = coll.equal %copy, %b : !node
  func.call @show(%differ) : (i1) -> ()

  // A list of refs.
  %zero = coll.new : !cell
  %end = coll.write %zero[0], %two : !cell
  %tail = coll.ref.new %end : !coll.ref<!cell>
  %head = coll.write %zero[1], %tail : !cell
  %next = coll.read %head[1] : !cell
  %value = coll.ref.read %next[0] : !coll.ref<!cell>
  // CHECK-NEXT: 2
  func.call @print(%value) : (i64) -> ()
  coll.ref.free %next : !coll.ref<!cell>
  %ok = arith.constant 0 : i32
  return %ok : i32
}
