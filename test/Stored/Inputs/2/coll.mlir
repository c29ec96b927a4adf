// What version 2 added, as programs write it.

!string = !coll.seq<i8>
!numbers = !coll.seq<i64, deque>
!words = !coll.assoc<!string, none, ordered>
!tree = !coll.tuple<"tree", i64, !coll.seq<!coll.self<"tree">>>
!object = !coll.opaque<size = 8, less = "isLess">

func.func private @print(i64)

func.func @isLess(%a: !llvm.ptr, %b: !llvm.ptr) -> i1 {
  %x = llvm.load %a : !llvm.ptr -> i64
  %y = llvm.load %b : !llvm.ptr -> i64
  %less = arith.cmpi slt, %x, %y : i64
  return %less : i1
}

func.func private @add(%a: i64, %b: i64) -> i64 {
  %sum = arith.addi %a, %b : i64
  return %sum : i64
}

func.func private @show(%n: index) {
  %wide = arith.index_cast %n : index to i64
  func.call @print(%wide) : (i64) -> ()
  return
}

func.func @main() -> i32 {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %four = arith.constant 4 : i64
  %space = arith.constant 32 : i8
  %text = coll.constant "two words" : !string
  %gap = coll.find %text, %space : !string
  func.call @show(%gap) : (index) -> ()
  %word = coll.slice %text to %gap : !string
  %sign = coll.compare %word, %text : !string
  %wideSign = arith.extsi %sign : i32 to i64
  func.call @print(%wideSign) : (i64) -> ()

  %none = coll.new : !words
  %one = coll.insert %none[%word] : !words
  %two = coll.copy %one : !words
  %both = coll.insert %two[%text] : !words
  %rest = coll.subtract %both, %one : !words
  %cursor = coll.cursor.lower_bound %rest, %word : !words
  %key = coll.cursor.key %rest[at %cursor] : !words
  %length = coll.size %key : !string
  func.call @show(%length) : (index) -> ()
  %common = coll.intersect %rest, %one : !words
  %size = coll.size %common : !words
  func.call @show(%size) : (index) -> ()

  %given = coll.constant dense<[5, 3, 8]> : tensor<3xi64> : !numbers
  %down = coll.sort stable %given : !numbers by (%x) {
    %negated = arith.subi %zero, %x : i64
    coll.result %negated : i64
  }
  %up = coll.reverse %down : !numbers
  %below = coll.lower_bound %up, %four : !numbers
  func.call @show(%below) : (index) -> ()
  %more = coll.heap.push %up, %four : !numbers
  %less, %least = coll.heap.pop %more : !numbers
  func.call @print(%least) : (i64) -> ()
  %changed = coll.modify %less as %buffer : !numbers -> memref<?xi64> {
    memref.store %zero, %buffer[%first] : memref<?xi64>
    coll.result
  }
  %sum = coll.fold %i, %x in %changed iter_args(%a = %zero) -> (i64) combine @add : !numbers {
    %b = arith.addi %a, %x : i64
    coll.yield %b : i64
  }
  func.call @print(%sum) : (i64) -> ()

  %object = coll.view %changed as %address : !numbers -> !llvm.ptr -> (!object) {
    %made = coll.opaque.new %address : !llvm.ptr -> !object
    coll.result %made : !object
  }
  %null = coll.new : !object
  %order = coll.compare %object, %null : !object
  %wideOrder = arith.extsi %order : i32 to i64
  func.call @print(%wideOrder) : (i64) -> ()
  %leaf = coll.new : !tree
  %parent = coll.insert %leaf[1, end], %leaf : !tree
  %child = coll.read %parent[1, %first] : !tree
  %same = coll.equal %child, %leaf : !tree
  %wideSame = arith.extui %same : i1 to i64
  func.call @print(%wideSame) : (i64) -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}
