// The ops and attributes of `coll` that lowering makes. It prints 7, then 9.

!map = !coll.assoc<i64, i64, hash>

module attributes {coll.ownership} {
  func.func private @print(i64)

  func.func private @printFirstKey(%m: !map {coll.borrowed}) {
    %start = arith.constant -1 : i64
    %none = arith.constant 0 : i64
    %cursor, %ahead = coll.scan %m, %start, %none : !map
    %key = coll.cursor.key %m[at %cursor] : !map
    call @print(%key) : (i64) -> ()
    return
  }

  func.func @main() -> i32 {
    %ok = arith.constant 0 : i32
    %key = arith.constant 7 : i64
    %value = arith.constant 9 : i64
    %m0 = coll.new : !map
    %found = coll.cursor.find %m0[%key] : !map
    %m1, %cursor = coll.claim %m0[%key], %found : !map
    %m2 = coll.write %m1[at %cursor], %value : !map
    %has = coll.has %m2[%key] : !map
    coll.require %has
    coll.require key %has
    call @printFirstKey(%m2) : (!map) -> ()
    %x = coll.read %m2[%key] : !map
    call @print(%x) : (i64) -> ()
    coll.free %m2 : !map
    return %ok : i32
  }
}
