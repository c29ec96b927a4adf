// What version 2 added, as `--coll-parallelize` and `--coll-assign-ownership` write it.

!seq = !coll.seq<i64>

module attributes {coll.ownership} {
  func.func private @print(i64)

  func.func private @step(%i: index, %old: i64, %factor: i64) -> i64 attributes {coll.outlined} {
    %wide = arith.index_cast %i : index to i64
    %new = arith.muli %wide, %factor : i64
    return %new : i64
  }

  func.func private @key(%x: i64, %mask: i64) -> i64 attributes {coll.outlined} {
    %key = arith.xori %x, %mask : i64
    return %key : i64
  }

  func.func @main() -> i32 {
    %count = arith.constant 3 : index
    %ten = arith.constant 10 : i64
    %ones = arith.constant -1 : i64
    %empty = coll.new : !seq
    %zeros = coll.insert_zeros %empty, %count : !seq
    %tens = coll.apply @step(%ten : i64) to %zeros : !seq
    %sorted = coll.sort %tens : !seq by @key(%ones : i64) -> i64
    %mine = coll.own %sorted : !seq
    %address = coll.expose %mine : !seq -> !llvm.ptr
    %top = llvm.load %address : !llvm.ptr -> i64
    func.call @print(%top) : (i64) -> ()
    coll.free %mine : !seq
    %ok = arith.constant 0 : i32
    return %ok : i32
  }
}
