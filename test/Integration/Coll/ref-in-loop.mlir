// The next iteration writes another element, though its index is spelled alike. So the read
// must leave the object's element in place.
// RUN: %run-coll %s | FileCheck %s --match-full-lines

// CHECK: 5

!s = !coll.seq<i64>
!r = !coll.ref<!coll.array<4 x !s>>
func.func private @print(i64)
func.func private @show(%s: !s) {
  %z = coll.size %s : !s
  %w = arith.index_cast %z : index to i64
  call @print(%w) : (i64) -> ()
  return
}
func.func @main() -> i32 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %i0 = arith.constant 0 : index
  %i5 = arith.constant 5 : index
  %r = coll.ref.new : !r
  cf.br ^head(%c0 : i64)
^head(%i: i64):
  %p = arith.index_cast %i : i64 to index
  %five = coll.new(%i5) : !s
  coll.ref.write %r[%p], %five : !r
  %go = arith.cmpi slt, %i, %c3 : i64
  cf.cond_br %go, ^body, ^exit
^body:
  %q = arith.index_cast %i : i64 to index
  %s = coll.ref.read %r[%q] : !r
  call @show2(%s) : (!s) -> ()
  %n = arith.addi %i, %c1 : i64
  cf.br ^head(%n : i64)
^exit:
  %first = coll.ref.read %r[%i0] : !r
  call @show(%first) : (!s) -> ()
  coll.ref.free %r : !r
  %ok = arith.constant 0 : i32
  return %ok : i32
}
func.func private @show2(%s: !s) { return }
