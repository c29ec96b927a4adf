// Quicksort, written with values. No step copies the sequence: not the swap,
// which reads the old value after it has written, and not the recursive calls.

!numbers = !coll.seq<i64>

llvm.mlir.global private constant @format("least %ld, median %ld, descents %ld\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32

func.func private @swap(%s0: !numbers, %i: index, %j: index) -> !numbers {
  %a = coll.read %s0[%i] : !numbers
  %s1 = coll.write %s0[%j], %a : !numbers
  %b = coll.read %s0[%j] : !numbers
  %s2 = coll.write %s1[%i], %b : !numbers
  return %s2 : !numbers
}

// Sorts the positions from %low up to, but without, %high.
func.func private @sort(%s0: !numbers, %low: index, %high: index) -> !numbers {
  %one = arith.constant 1 : index
  %any = arith.cmpi ult, %low, %high : index
  %sorted = scf.if %any -> !numbers {
    %last = arith.subi %high, %one : index
    %pivot = coll.read %s0[%last] : !numbers
    %s1, %middle = scf.for %i = %low to %last step %one
        iter_args(%s = %s0, %split = %low) -> (!numbers, index) {
      %x = coll.read %s[%i] : !numbers
      %less = arith.cmpi slt, %x, %pivot : i64
      %next:2 = scf.if %less -> (!numbers, index) {
        %swapped = func.call @swap(%s, %i, %split) : (!numbers, index, index) -> !numbers
        %moved = arith.addi %split, %one : index
        scf.yield %swapped, %moved : !numbers, index
      } else {
        scf.yield %s, %split : !numbers, index
      }
      scf.yield %next#0, %next#1 : !numbers, index
    }
    %above = arith.addi %middle, %one : index
    %s2 = func.call @swap(%s1, %middle, %last) : (!numbers, index, index) -> !numbers
    %s3 = func.call @sort(%s2, %low, %middle) : (!numbers, index, index) -> !numbers
    %s4 = func.call @sort(%s3, %above, %high) : (!numbers, index, index) -> !numbers
    scf.yield %s4 : !numbers
  } else {
    scf.yield %s0 : !numbers
  }
  return %sorted : !numbers
}

func.func @main() -> i32 {
  %first = arith.constant 0 : index
  %half = arith.constant 500000 : index
  %count = arith.constant 1000000 : index
  %zero = arith.constant 0 : i64
  %seed = arith.constant 1 : i64
  %factor = arith.constant 48271 : i64
  %modulus = arith.constant 2147483647 : i64

  %zeros = coll.new(%count) : !numbers
  %random, %state = coll.update %i, %x in %zeros iter_args(%old = %seed) -> (i64) : !numbers {
    %product = arith.muli %old, %factor : i64
    %new = arith.remui %product, %modulus : i64
    coll.yield %new, %new : i64, i64
  }
  %sorted = func.call @sort(%random, %first, %count) : (!numbers, index, index) -> !numbers

  %check:2 = coll.fold %i, %x in %sorted
      iter_args(%before = %zero, %descents = %zero) -> (i64, i64) : !numbers {
    %descends = arith.cmpi slt, %x, %before : i64
    %add = arith.extui %descends : i1 to i64
    %sum = arith.addi %descents, %add : i64
    coll.yield %x, %sum : i64, i64
  }
  %least = coll.read %sorted[%first] : !numbers
  %median = coll.read %sorted[%half] : !numbers
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %least, %median, %check#1)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64, i64) -> i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
