// Every type of `coll`, and every op but those that lowering makes. A comment gives what is printed.

!row = !coll.seq<i64>
!map = !coll.assoc<i64, !row, ordered>
!record = !coll.tuple<i64, !coll.array<2 x i64>, !coll.seq<i64, vector>>
!ref = !coll.ref<!coll.tuple<i64, !row>>
!exception = !llvm.struct<(ptr, i32)>

func.func private @print(i64)
llvm.func @throwIfZero(i64)
llvm.func @__cxa_begin_catch(!llvm.ptr) -> !llvm.ptr
llvm.func @__cxa_end_catch()

func.func private @printSum(%row: !row) {
  %zero = arith.constant 0 : i64
  %sum = coll.fold %i, %x in %row iter_args(%a = %zero) -> (i64) : !row {
    %b = arith.addi %a, %x : i64
    coll.yield %b : i64
  }
  call @print(%sum) : (i64) -> ()
  return
}

func.func private @paths(%three: i64, %five: i64) -> !map {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m0 = coll.new : !map
  %m1 = coll.insert %m0[%three] : !map
  %m2 = coll.insert %m1[%three, end], %five : !map
  %m3 = coll.insert %m2[%three, %c0], %three : !map
  %row = coll.get %m3[%three] : !map
  %m4 = coll.insert_range %m3[%three], %row to %c1 at %c2 : !map
  %m5 = coll.write %m4[%three, %c0], %five : !map
  %copy = coll.copy %m5[%three] from %c0 to %c2 : !map
  call @printSum(%copy) : (!row) -> ()  // 10
  %roomy = coll.reserve %row, %c2 : !row
  %short = coll.remove_range %roomy from %c1 : !row
  call @printSum(%short) : (!row) -> ()  // 3
  %m6 = coll.insert %m5[%five], %short : !map
  %keys = coll.keys %m6 : !map
  call @printSum(%keys) : (!row) -> ()  // 8
  %m7, %taken = coll.take %m6[%three] : !map
  call @printSum(%taken) : (!row) -> ()  // 13
  %m8 = coll.remove %m7[%three] : !map
  %m9 = coll.clear %m8[%five] : !map
  %size = coll.size %m9 : !map
  %count = arith.index_cast %size : index to i64
  call @print(%count) : (i64) -> ()  // 1
  coll.delete %m9 : !map

  %r0 = coll.new : !record
  %r1 = coll.write %r0[1, %c1], %five : !record
  %field = coll.read %r1[1, %c1] : !record
  call @print(%field) : (i64) -> ()  // 5
  return %m6 : !map
}

func.func private @loops(%m: !map, %five: i64) {
  %stop = arith.constant true
  %longer = coll.update %k, %row in %m : !map {
    %next = coll.insert %row[end], %k : !row
    coll.yield %next : !row
  }
  coll.fold reverse %k, %row in %longer : !map {
    func.call @printSum(%row) : (!row) -> ()  // 8
    coll.yield until %stop
  }
  %first = coll.cursor.first %m : !map
  %second = coll.cursor.next %m, %first : !map
  %key = coll.cursor.key %m[at %second] : !map
  call @print(%key) : (i64) -> ()  // 5
  %last = coll.cursor.last %m : !map
  %before = coll.cursor.previous %m, %last : !map
  %other = coll.cursor.key %m[at %before] : !map
  call @print(%other) : (i64) -> ()  // 3
  %found = coll.cursor.find %m[%five] : !map
  %row = coll.get %m[at %found] : !map
  call @printSum(%row) : (!row) -> ()  // 3
  return
}

func.func private @implementations(%key: i64) {
  %a0 = coll.new : !coll.assoc<i64, none, bitset>
  %a1 = coll.insert %a0[%key] : !coll.assoc<i64, none, bitset>
  %has = coll.has %a1[%key] : !coll.assoc<i64, none, bitset>
  %a = arith.extui %has : i1 to i64
  call @print(%a) : (i64) -> ()  // 1
  %b0 = coll.new : !coll.assoc<i64, i64, dense>
  %b1 = coll.insert %b0[%key], %a : !coll.assoc<i64, i64, dense>
  %b = coll.read %b1[%key] : !coll.assoc<i64, i64, dense>
  %c0 = coll.new : !coll.assoc<i64, i64, adaptive>
  %c1 = coll.insert %c0[%b], %key : !coll.assoc<i64, i64, adaptive>
  %c = coll.read %c1[%b] : !coll.assoc<i64, i64, adaptive>
  %d0 = coll.new : !coll.assoc<i64, i64, hash>
  %d1 = coll.insert %d0[%c], %c : !coll.assoc<i64, i64, hash>
  coll.fold %k, %v in %d1 : !coll.assoc<i64, i64, hash> {
    func.call @print(%v) : (i64) -> ()  // 3
    coll.yield
  }
  return
}

func.func private @refs(%five: i64) {
  %a = coll.ref.new : !ref
  coll.ref.write %a[0], %five : !ref
  %object = coll.ref.read %a : !ref
  %b = coll.ref.new %object : !ref
  %row = coll.ref.take %a[1] : !ref
  call @printSum(%row) : (!row) -> ()  // 0
  %x = coll.ref.read %b[0] : !ref
  call @print(%x) : (i64) -> ()  // 5
  %null = coll.ref.null : !ref
  %same = coll.ref.equal %a, %null : !ref
  %flag = arith.extui %same : i1 to i64
  call @print(%flag) : (i64) -> ()  // 0
  coll.ref.free %a : !ref
  coll.ref.free %b : !ref
  return
}

func.func private @fill(%s0: !row, %x: i64) -> !row {
  %zero = arith.constant 0 : i64
  %s1 = coll.insert %s0[end], %x : !row
  llvm.invoke @throwIfZero(%zero) to ^done unwind ^failed : (i64) -> ()
^done:
  return %s1 : !row
^failed:
  %e = llvm.landingpad cleanup : !exception
  coll.resume %e : !exception with %s1 : !row
}

func.func @main() -> i32 {
  %ok = arith.constant 0 : i32
  %three = arith.constant 3 : i64
  %five = arith.constant 5 : i64
  %any = llvm.mlir.zero : !llvm.ptr
  %m = call @paths(%three, %five) : (i64, i64) -> !map
  call @loops(%m, %five) : (!map, i64) -> ()
  call @implementations(%three) : (i64) -> ()
  call @refs(%five) : (i64) -> ()
  %two = arith.constant 2 : index
  %zeros = coll.new(%two) : !row
  coll.invoke @fill(%zeros, %five) to ^done unwind ^failed : (!row, i64) -> !row unwinding [!row]
^done(%whole: !row):
  return %ok : i32
^failed(%partial: !row):
  %e = llvm.landingpad (catch %any : !llvm.ptr) : !exception
  %thrown = llvm.extractvalue %e[0] : !exception
  %0 = llvm.call @__cxa_begin_catch(%thrown) : (!llvm.ptr) -> !llvm.ptr
  llvm.call @__cxa_end_catch() : () -> ()
  call @printSum(%partial) : (!row) -> ()  // 5
  return %ok : i32
}
