// RUN: not mem-opt %s --remove-dead-values 2>&1 | FileCheck %s

// MLIR 22's liveness analysis does not return to a terminator when a result that
// it does not forward to becomes live. So the pass erases the new element, and
// the verifier must outlive that.

!numbers = !coll.seq<i64>

func.func private @same(%s: !numbers) -> !numbers {
  return %s : !numbers
}

func.func @squares(%s: !numbers) -> !numbers {
  %squares = coll.update %i, %x in %s : !numbers {
    %square = arith.muli %x, %x : i64
    // CHECK: :[[@LINE+1]]:5: error: null operand found
    coll.yield %square : i64
  }
  %result = call @same(%squares) : (!numbers) -> !numbers
  return %result : !numbers
}
