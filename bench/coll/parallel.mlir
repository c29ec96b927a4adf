// Adds up the Collatz steps of three million numbers, in a fold with a combiner.

!numbers = !coll.seq<i64>

llvm.mlir.global private constant @format("%ld\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32

func.func private @add(%a: i64, %b: i64) -> i64 {
  %sum = arith.addi %a, %b : i64
  return %sum : i64
}

func.func @main() -> i32 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %count = arith.constant 3000000 : index
  %zeros = coll.new(%count) : !numbers
  %starts = coll.update %i, %x in %zeros : !numbers {
    %wide = arith.index_cast %i : index to i64
    %start = arith.addi %wide, %one : i64
    coll.yield %start : i64
  }
  %total = coll.fold %i, %start in %starts iter_args(%sum = %zero) -> (i64) combine @add : !numbers {
    %end:2 = scf.while (%n = %start, %steps = %sum) : (i64, i64) -> (i64, i64) {
      %more = arith.cmpi ne, %n, %one : i64
      scf.condition(%more) %n, %steps : i64, i64
    } do {
    ^bb0(%n: i64, %steps: i64):
      %odd = arith.trunci %n : i64 to i1
      %half = arith.shrui %n, %one : i64
      %triple = arith.muli %n, %three : i64
      %up = arith.addi %triple, %one : i64
      %next = arith.select %odd, %up, %half : i64
      %counted = arith.addi %steps, %one : i64
      scf.yield %next, %counted : i64, i64
    }
    coll.yield %end#1 : i64
  }
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %total) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
