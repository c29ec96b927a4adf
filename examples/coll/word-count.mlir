// Counts the words of a text, and ranks them. A word is looked up as a slice of
// the text, so only a new one is copied.

!string = !coll.seq<i8>
!counts = !coll.assoc<!string, i64>
!entry = !coll.tuple<i64, !string>
!ranking = !coll.seq<!entry>

llvm.mlir.global private constant @format("%ld distinct words; checksum of the ranking %ld\0A\00")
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

// Appends word number `%id`, of 3 to 18 letters.
func.func private @spell(%text: !string, %id: i64) -> !string {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %sixteen = arith.constant 16 : i64
  %letters = arith.constant 26 : i64
  %a = arith.constant 97 : i8
  %spread = func.call @random(%id, %sixteen) : (i64, i64) -> i64
  %first = arith.muli %id, %sixteen : i64
  %start = arith.muli %first, %three : i64
  %most = arith.addi %spread, %one : i64
  %extra = func.call @random(%start, %most) : (i64, i64) -> i64
  %length = arith.addi %extra, %three : i64
  %longer = scf.for %i = %zero to %length step %one iter_args(%t = %text) -> !string : i64 {
    %seed = arith.addi %start, %i : i64
    %letter = func.call @random(%seed, %letters) : (i64, i64) -> i64
    %offset = arith.trunci %letter : i64 to i8
    %byte = arith.addi %a, %offset : i8
    %next = coll.insert %t[end], %byte : !string
    scf.yield %next : !string
  }
  return %longer : !string
}

// Low numbers are the common words.
func.func private @write(%words: i64) -> !string {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %scales = arith.constant 19 : i64
  %space = arith.constant 32 : i8
  %empty = coll.new : !string
  %text = scf.for %i = %zero to %words step %one iter_args(%t = %empty) -> !string : i64 {
    %scale = func.call @random(%i, %scales) : (i64, i64) -> i64
    %limit = arith.shli %one, %scale : i64
    %seed = arith.addi %i, %words : i64
    %id = func.call @random(%seed, %limit) : (i64, i64) -> i64
    %spelled = func.call @spell(%t, %id) : (!string, i64) -> !string
    %next = coll.insert %spelled[end], %space : !string
    scf.yield %next : !string
  }
  return %text : !string
}

func.func private @count(%text: !string) -> !counts {
  %start = arith.constant 0 : index
  %step = arith.constant 1 : index
  %one = arith.constant 1 : i64
  %space = arith.constant 32 : i8
  %size = coll.size %text : !string
  %empty = coll.new : !counts
  %end:2 = scf.while (%from = %start, %c = %empty) : (index, !counts) -> (index, !counts) {
    %more = arith.cmpi ult, %from, %size : index
    scf.condition(%more) %from, %c : index, !counts
  } do {
  ^bb0(%from: index, %c0: !counts):
    %to = coll.find %text, %space from %from : !string
    %word = coll.slice %text from %from to %to : !string
    %c1 = coll.insert %c0[%word] : !counts
    %old = coll.read %c1[%word] : !counts
    %new = arith.addi %old, %one : i64
    %c2 = coll.write %c1[%word], %new : !counts
    %next = arith.addi %to, %step : index
    scf.yield %next, %c2 : index, !counts
  }
  return %end#1 : !counts
}

func.func private @run(%words: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %first = arith.constant 0 : index
  %factor = arith.constant 31 : i64
  %text = func.call @write(%words) : (i64) -> !string
  %counts = func.call @count(%text) : (!string) -> !counts
  %none = coll.new : !ranking
  %entries = coll.fold %word, %count in %counts iter_args(%all = %none) -> (!ranking) : !counts {
    %own = coll.copy %word : !string
    %e0 = coll.new : !entry
    %e1 = coll.write %e0[0], %count : !entry
    %e2 = coll.write %e1[1], %own : !entry
    %more = coll.insert %all[end], %e2 : !ranking
    coll.yield %more : !ranking
  }
  %ranking = coll.sort descending %entries : !ranking
  %checksum = coll.fold %rank, %entry in %ranking iter_args(%sum = %zero) -> (i64) : !ranking {
    %initial = coll.read %entry[1, %first] : !entry
    %wide = arith.extui %initial : i8 to i64
    %shifted = arith.muli %sum, %factor : i64
    %next = arith.addi %shifted, %wide : i64
    coll.yield %next : i64
  }
  %size = coll.size %ranking : !ranking
  %distinct = arith.index_cast %size : index to i64
  return %distinct, %checksum : i64, i64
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
    %default = arith.constant 20000 : i64
    scf.yield %default : i64
  }
  %found:2 = func.call @run(%size) : (i64) -> (i64, i64)
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %found#0, %found#1)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64) -> i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
