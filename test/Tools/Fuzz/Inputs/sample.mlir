// The stored sequences name ops of this file by position, so it must not change.
!rows = !coll.assoc<i64, !coll.seq<i32>>

func.func @main() -> i32 {
  %key = arith.constant 5 : i64
  %value = arith.constant 42 : i32
  %first = arith.constant 0 : index
  %empty = coll.new : !rows
  %keyed = coll.insert %empty[%key] : !rows
  %filled = coll.insert %keyed[%key, end], %value : !rows
  %result = coll.read %filled[%key, %first] : !rows
  return %result : i32
}
