// Builds documents of numbers, strings, arrays and objects. It weighs each,
// copies it, and compares the copy with it and with the document before.

!string = !coll.seq<i8>
// A value uses one of its fields, and the others are empty.
!json = !coll.tuple<"json", i64, !string, !coll.seq<!coll.self<"json">>,
                    !coll.assoc<!string, !coll.self<"json">>>

llvm.mlir.global private constant @format("%ld comparisons held; the documents weigh %ld\0A\00")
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

// Levels of objects and arrays take turns, down to numbers and strings.
func.func private @build(%seed: i64, %levels: i64) -> !json {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %eight = arith.constant 8 : i64
  %names = arith.constant 40 : i64
  %null = coll.new : !json
  %blank = coll.new : !string
  %isLeaf = arith.cmpi eq, %levels, %zero : i64
  %value = scf.if %isLeaf -> !json {
    %isText = arith.trunci %seed : i64 to i1
    %leaf = scf.if %isText -> !json {
      %text = func.call @spell(%blank, %seed) : (!string, i64) -> !string
      %made = coll.write %null[1], %text : !json
      scf.yield %made : !json
    } else {
      %made = coll.write %null[0], %seed : !json
      scf.yield %made : !json
    }
    scf.yield %leaf : !json
  } else {
    %isObject = arith.trunci %levels : i64 to i1
    %below = arith.subi %levels, %one : i64
    %extra = func.call @random(%seed, %eight) : (i64, i64) -> i64
    %count = arith.addi %extra, %one : i64
    %first = arith.muli %seed, %eight : i64
    %end = arith.addi %first, %count : i64
    %all:2 = scf.for %each = %first to %end step %one iter_args(%v = %null, %buffer = %blank)
        -> (!json, !string) : i64 {
      %child = func.call @build(%each, %below) : (i64, i64) -> !json
      %next:2 = scf.if %isObject -> (!json, !string) {
        %id = func.call @random(%each, %names) : (i64, i64) -> i64
        %cleared = coll.clear %buffer : !string
        %name = func.call @spell(%cleared, %id) : (!string, i64) -> !string
        %object = coll.insert %v[3, %name], %child : !json
        scf.yield %object, %name : !json, !string
      } else {
        %array = coll.insert %v[2, end], %child : !json
        scf.yield %array, %buffer : !json, !string
      }
      scf.yield %next#0, %next#1 : !json, !string
    }
    scf.yield %all#0 : !json
  }
  return %value : !json
}

// The sum of all numbers, and of the lengths of all strings and names.
func.func private @weigh(%value: !json) -> i64 {
  %number = coll.read %value[0] : !json
  %size = coll.size %value[1] : !json
  %length = arith.index_cast %size : index to i64
  %own = arith.addi %number, %length : i64
  %withItems = coll.fold %i, %item in %value[2] iter_args(%sum = %own) -> (i64) : !json {
    %weight = func.call @weigh(%item) : (!json) -> i64
    %next = arith.addi %sum, %weight : i64
    coll.yield %next : i64
  }
  %all = coll.fold %name, %member in %value[3] iter_args(%sum = %withItems) -> (i64) : !json {
    %letters = coll.size %name : !string
    %wide = arith.index_cast %letters : index to i64
    %weight = func.call @weigh(%member) : (!json) -> i64
    %both = arith.addi %wide, %weight : i64
    %next = arith.addi %sum, %both : i64
    coll.yield %next : i64
  }
  return %all : i64
}

func.func private @run(%documents: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %levels = arith.constant 5 : i64
  %null = coll.new : !json
  %end:3 = scf.for %seed = %zero to %documents step %one
      iter_args(%held = %zero, %sum = %zero, %before = %null) -> (i64, i64, !json) : i64 {
    %document = func.call @build(%seed, %levels) : (i64, i64) -> !json
    %weight = func.call @weigh(%document) : (!json) -> i64
    %copy = coll.copy %document : !json
    %isRepeat = coll.equal %copy, %before : !json
    %isSame = coll.equal %copy, %document : !json
    %a = arith.extui %isRepeat : i1 to i64
    %b = arith.extui %isSame : i1 to i64
    %both = arith.addi %a, %b : i64
    %counted = arith.addi %held, %both : i64
    %added = arith.addi %sum, %weight : i64
    scf.yield %counted, %added, %copy : i64, i64, !json
  }
  return %end#0, %end#1 : i64, i64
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
    %default = arith.constant 10 : i64
    scf.yield %default : i64
  }
  %found:2 = func.call @run(%size) : (i64) -> (i64, i64)
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %found#0, %found#1)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64) -> i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
