// Keeps the best hundredth of a stream of scores. The queue has the worst of
// those first, which a better one replaces.

!item = !coll.tuple<i64, i64>
!queue = !coll.seq<!item>

llvm.mlir.global private constant @format("kept %ld items; checksum of their order %ld\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @atol(!llvm.ptr) -> i64

// A number below `%limit` that depends only on `%seed`.
func.func private @random(%seed: i64, %limit: i64) -> i64 {
  %factor = arith.constant 6364136223846793005 : i64
  %half = arith.constant 32 : i64
  %a = arith.muli %seed, %factor : i64
  %b = arith.shrui %a, %half : i64
  %c = arith.xori %a, %b : i64
  %d = arith.muli %c, %factor : i64
  %bits = arith.shrui %d, %half : i64
  %scaled = arith.muli %bits, %limit : i64
  %number = arith.shrui %scaled, %half : i64
  return %number : i64
}

func.func private @run(%count: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %factor = arith.constant 31 : i64
  %hundred = arith.constant 100 : i64
  %scores = arith.constant 1000000000 : i64
  %first = arith.constant 0 : index
  %kept = arith.divui %count, %hundred : i64
  %none = coll.new : !queue
  %best = scf.for %id = %zero to %count step %one iter_args(%q0 = %none) -> !queue : i64 {
    %score = func.call @random(%id, %scores) : (i64, i64) -> i64
    %i0 = coll.new : !item
    %i1 = coll.write %i0[0], %score : !item
    %item = coll.write %i1[1], %id : !item
    %hasRoom = arith.cmpi sle, %id, %kept : i64
    %next = scf.if %hasRoom -> !queue {
      %q1 = coll.heap.push %q0, %item : !queue
      scf.yield %q1 : !queue
    } else {
      %worst = coll.read %q0[%first, 0] : !queue
      %isBetter = arith.cmpi sgt, %score, %worst : i64
      %q3 = scf.if %isBetter -> !queue {
        %q1, %gone = coll.heap.pop %q0 : !queue
        %q2 = coll.heap.push %q1, %item : !queue
        scf.yield %q2 : !queue
      } else {
        scf.yield %q0 : !queue
      }
      scf.yield %q3 : !queue
    }
    scf.yield %next : !queue
  }
  %ranking = coll.sort descending %best : !queue
  %checksum = coll.fold %rank, %item in %ranking iter_args(%sum = %zero) -> (i64) : !queue {
    %id = coll.read %item[1] : !item
    %shifted = arith.muli %sum, %factor : i64
    %next = arith.addi %shifted, %id : i64
    coll.yield %next : i64
  }
  %size = coll.size %ranking : !queue
  %wide = arith.index_cast %size : index to i64
  return %wide, %checksum : i64, i64
}

// The first argument, if there is one, is the size of the problem.
func.func @main(%argc: i32, %argv: !llvm.ptr) -> i32 {
  %one = arith.constant 1 : i32
  %isGiven = arith.cmpi sgt, %argc, %one : i32
  %size = scf.if %isGiven -> i64 {
    %address = llvm.getelementptr %argv[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
    %text = llvm.load %address : !llvm.ptr -> !llvm.ptr
    %given = llvm.call @atol(%text) : (!llvm.ptr) -> i64
    scf.yield %given : i64
  } else {
    %default = arith.constant 50000 : i64
    scf.yield %default : i64
  }
  %found:2 = func.call @run(%size) : (i64) -> (i64, i64)
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %found#0, %found#1)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64) -> i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
