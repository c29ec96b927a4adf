// Counts the steps that each number below 100,000 takes to reach 1 under the
// Collatz map, and prints the most common count.

!histogram = !coll.assoc<i64, i64>

llvm.mlir.global private constant @format("%ld distinct counts; %ld numbers take %ld steps\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32

func.func private @steps(%start: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %end:2 = scf.while (%n = %start, %count = %zero) : (i64, i64) -> (i64, i64) {
    %more = arith.cmpi ne, %n, %one : i64
    scf.condition(%more) %n, %count : i64, i64
  } do {
  ^bb0(%n: i64, %count: i64):
    %odd = arith.trunci %n : i64 to i1
    %half = arith.shrui %n, %one : i64
    %triple = arith.muli %n, %three : i64
    %up = arith.addi %triple, %one : i64
    %next = arith.select %odd, %up, %half : i64
    %counted = arith.addi %count, %one : i64
    scf.yield %next, %counted : i64, i64
  }
  return %end#1 : i64
}

// The three ops share one lookup, and the map is updated in place.
func.func private @count(%h0: !histogram, %key: i64) -> !histogram {
  %one = arith.constant 1 : i64
  %h1 = coll.insert %h0[%key] : !histogram
  %old = coll.read %h1[%key] : !histogram
  %new = arith.addi %old, %one : i64
  %h2 = coll.write %h1[%key], %new : !histogram
  return %h2 : !histogram
}

func.func @main() -> i32 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %limit = arith.constant 100000 : i64
  %empty = coll.new : !histogram
  %full = scf.for %n = %one to %limit step %one iter_args(%h = %empty) -> !histogram : i64 {
    %steps = func.call @steps(%n) : (i64) -> i64
    %next = func.call @count(%h, %steps) : (!histogram, i64) -> !histogram
    scf.yield %next : !histogram
  }

  %mode:2 = coll.fold %steps, %count in %full
      iter_args(%most = %zero, %best = %zero) -> (i64, i64) : !histogram {
    %better = arith.cmpi sgt, %count, %most : i64
    %nextMost = arith.select %better, %count, %most : i64
    %nextBest = arith.select %better, %steps, %best : i64
    coll.yield %nextMost, %nextBest : i64, i64
  }

  %size = coll.size %full : !histogram
  %distinct = arith.index_cast %size : index to i64
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %distinct, %mode#0, %mode#1)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64, i64) -> i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
