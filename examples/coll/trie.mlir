// Builds a trie of words, in which each node counts the words that start with
// its prefix. Then it asks for the prefixes of other words.

!string = !coll.seq<i8>
!node = !coll.tuple<"node", i64, !coll.assoc<i8, !coll.self<"node">>>

llvm.mlir.global private constant @format("%ld nodes; the prefixes count %ld words\0A\00")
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

// A child is taken out, changed and put back, so nothing is copied.
func.func private @add(%n0: !node, %word: !string, %depth: index) -> !node {
  %one = arith.constant 1 : i64
  %step = arith.constant 1 : index
  %old = coll.read %n0[0] : !node
  %new = arith.addi %old, %one : i64
  %n1 = coll.write %n0[0], %new : !node
  %goesOn = coll.has %word[%depth] : !string
  %result = scf.if %goesOn -> !node {
    %letter = coll.read %word[%depth] : !string
    %deeper = arith.addi %depth, %step : index
    %n2 = coll.insert %n1[1, %letter] : !node
    %n3, %child = coll.take %n2[1, %letter] : !node
    %grown = func.call @add(%child, %word, %deeper) : (!node, !string, index) -> !node
    %n4 = coll.write %n3[1, %letter], %grown : !node
    scf.yield %n4 : !node
  } else {
    scf.yield %n1 : !node
  }
  return %result : !node
}

// The words that share the longest prefix with `%word`.
func.func private @match(%root: !node, %word: !string) -> i64 {
  %true = arith.constant true
  %last = coll.fold %i, %letter in %word iter_args(%node = %root) -> (!node) : !string {
    %goesOn = coll.has %node[1, %letter] : !node
    %next = scf.if %goesOn -> !node {
      %child = coll.read %node[1, %letter] : !node
      scf.yield %child : !node
    } else {
      scf.yield %node : !node
    }
    %ends = arith.xori %goesOn, %true : i1
    coll.yield %next : !node until %ends
  }
  %count = coll.read %last[0] : !node
  return %count : i64
}

func.func private @size(%node: !node) -> i64 {
  %one = arith.constant 1 : i64
  %all = coll.fold %letter, %child in %node[1] iter_args(%sum = %one) -> (i64) : !node {
    %below = func.call @size(%child) : (!node) -> i64
    %next = arith.addi %sum, %below : i64
    coll.yield %next : i64
  }
  return %all : i64
}

func.func private @run(%words: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %four = arith.constant 4 : i64
  %top = arith.constant 0 : index
  %empty = coll.new : !node
  %blank = coll.new : !string
  %built:2 = scf.for %id = %zero to %words step %one iter_args(%root = %empty, %buffer = %blank)
      -> (!node, !string) : i64 {
    %cleared = coll.clear %buffer : !string
    %word = func.call @spell(%cleared, %id) : (!string, i64) -> !string
    %next = func.call @add(%root, %word, %top) : (!node, !string, index) -> !node
    scf.yield %next, %word : !node, !string
  }
  %queries = arith.muli %words, %four : i64
  %asked:2 = scf.for %id = %zero to %queries step %one iter_args(%sum = %zero, %buffer = %built#1)
      -> (i64, !string) : i64 {
    %cleared = coll.clear %buffer : !string
    %word = func.call @spell(%cleared, %id) : (!string, i64) -> !string
    %count = func.call @match(%built#0, %word) : (!node, !string) -> i64
    %next = arith.addi %sum, %count : i64
    scf.yield %next, %word : i64, !string
  }
  %nodes = func.call @size(%built#0) : (!node) -> i64
  return %nodes, %asked#0 : i64, i64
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
    %default = arith.constant 3000 : i64
    scf.yield %default : i64
  }
  %found:2 = func.call @run(%size) : (i64) -> (i64, i64)
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %found#0, %found#1)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64) -> i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
