// What containers.cpp times. A container lives in a heap object between calls,
// as its peers do, and the keys come in a C array.

!map = !coll.assoc<i64, i64>
!seq = !coll.seq<i64>
!mapRef = !coll.ref<!map>
!seqRef = !coll.ref<!seq>

func.func private @at(%keys: !llvm.ptr, %i: i64) -> i64 {
  %address = llvm.getelementptr inbounds %keys[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %key = llvm.load %address : !llvm.ptr -> i64
  return %key : i64
}

func.func @mapBuild(%keys: !llvm.ptr, %count: i64) -> !mapRef {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %empty = coll.new : !map
  %full = scf.for %i = %zero to %count step %one iter_args(%m = %empty) -> !map : i64 {
    %key = func.call @at(%keys, %i) : (!llvm.ptr, i64) -> i64
    %next = coll.insert %m[%key], %i : !map
    scf.yield %next : !map
  }
  %ref = coll.ref.new %full : !mapRef
  return %ref : !mapRef
}

func.func @mapLookUp(%ref: !mapRef, %keys: !llvm.ptr, %count: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %m = coll.ref.take %ref : !mapRef
  %total = scf.for %i = %zero to %count step %one iter_args(%sum = %zero) -> i64 : i64 {
    %key = func.call @at(%keys, %i) : (!llvm.ptr, i64) -> i64
    %present = coll.has %m[%key] : !map
    %next = scf.if %present -> i64 {
      %value = coll.read %m[%key] : !map
      %more = arith.addi %sum, %value : i64
      scf.yield %more : i64
    } else {
      scf.yield %sum : i64
    }
    scf.yield %next : i64
  }
  coll.ref.write %ref, %m : !mapRef
  return %total : i64
}

func.func @mapErase(%ref: !mapRef, %keys: !llvm.ptr, %count: i64) -> index {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %full = coll.ref.take %ref : !mapRef
  %rest = scf.for %i = %zero to %count step %one iter_args(%m = %full) -> !map : i64 {
    %key = func.call @at(%keys, %i) : (!llvm.ptr, i64) -> i64
    %next = coll.remove %m[%key] : !map
    scf.yield %next : !map
  }
  %size = coll.size %rest : !map
  coll.ref.write %ref, %rest : !mapRef
  return %size : index
}

func.func @mapIterate(%ref: !mapRef) -> i64 {
  %zero = arith.constant 0 : i64
  %m = coll.ref.read %ref : !mapRef
  %total = coll.fold %key, %value in %m iter_args(%sum = %zero) -> (i64) : !map {
    %both = arith.xori %key, %value : i64
    %next = arith.addi %sum, %both : i64
    coll.yield %next : i64
  }
  return %total : i64
}

func.func @mapFree(%ref: !mapRef) {
  coll.ref.free %ref : !mapRef
  return
}

func.func @seqBuild(%count: i64) -> !seqRef {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %empty = coll.new : !seq
  %full = scf.for %i = %zero to %count step %one iter_args(%s = %empty) -> !seq : i64 {
    %next = coll.insert %s[end], %i : !seq
    scf.yield %next : !seq
  }
  %ref = coll.ref.new %full : !seqRef
  return %ref : !seqRef
}

func.func @seqScan(%ref: !seqRef) -> i64 {
  %zero = arith.constant 0 : i64
  %s = coll.ref.read %ref : !seqRef
  %total = coll.fold %i, %x in %s iter_args(%sum = %zero) -> (i64) : !seq {
    %next = arith.addi %sum, %x : i64
    coll.yield %next : i64
  }
  return %total : i64
}

func.func @seqFree(%ref: !seqRef) {
  coll.ref.free %ref : !seqRef
  return
}
