// What order.cpp times. The inputs are built by one call, and used up by another.

!numbers = !coll.seq<i64>
!string = !coll.seq<i8>
!strings = !coll.seq<!string>
!record = !coll.tuple<i64, i64, i64>
!records = !coll.seq<!record>
!tree = !coll.assoc<i64, i64, ordered>

func.func private @at(%keys: !llvm.ptr, %i: index) -> i64 {
  %wide = arith.index_cast %i : index to i64
  %address = llvm.getelementptr inbounds %keys[%wide] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %key = llvm.load %address : !llvm.ptr -> i64
  return %key : i64
}

func.func @numbersBuild(%keys: !llvm.ptr, %count: index) -> !coll.ref<!numbers> {
  %zeros = coll.new(%count) : !numbers
  %all = coll.update %i, %zero in %zeros : !numbers {
    %key = func.call @at(%keys, %i) : (!llvm.ptr, index) -> i64
    coll.yield %key : i64
  }
  %ref = coll.ref.new %all : !coll.ref<!numbers>
  return %ref : !coll.ref<!numbers>
}

func.func @numbersSort(%ref: !coll.ref<!numbers>, %probe: index) -> i64 {
  %all = coll.ref.take %ref : !coll.ref<!numbers>
  %sorted = coll.sort %all : !numbers
  %found = coll.read %sorted[%probe] : !numbers
  coll.ref.write %ref, %sorted : !coll.ref<!numbers>
  return %found : i64
}

func.func @numbersFree(%ref: !coll.ref<!numbers>) {
  coll.ref.free %ref : !coll.ref<!numbers>
  return
}

// A string has a letter for each 4 bits of its key, up to the highest that is set.
func.func @stringsBuild(%keys: !llvm.ptr, %count: index) -> !coll.ref<!strings> {
  %none = arith.constant 0 : i64
  %four = arith.constant 4 : i64
  %mask = arith.constant 15 : i8
  %a = arith.constant 97 : i8
  %zeros = coll.new(%count) : !strings
  %all = coll.update %i, %empty in %zeros : !strings {
    %key = func.call @at(%keys, %i) : (!llvm.ptr, index) -> i64
    %end:2 = scf.while (%rest = %key, %text = %empty) : (i64, !string) -> (i64, !string) {
      %more = arith.cmpi ne, %rest, %none : i64
      scf.condition(%more) %rest, %text : i64, !string
    } do {
    ^bb0(%rest: i64, %text: !string):
      %low = arith.trunci %rest : i64 to i8
      %digit = arith.andi %low, %mask : i8
      %letter = arith.addi %digit, %a : i8
      %longer = coll.insert %text[end], %letter : !string
      %less = arith.shrui %rest, %four : i64
      scf.yield %less, %longer : i64, !string
    }
    coll.yield %end#1 : !string
  }
  %ref = coll.ref.new %all : !coll.ref<!strings>
  return %ref : !coll.ref<!strings>
}

func.func @stringsSort(%ref: !coll.ref<!strings>, %probe: index) -> i64 {
  %position = arith.constant 6 : index
  %all = coll.ref.take %ref : !coll.ref<!strings>
  %sorted = coll.sort %all : !strings
  %letter = coll.read %sorted[%probe, %position] : !strings
  %found = arith.extui %letter : i8 to i64
  coll.ref.write %ref, %sorted : !coll.ref<!strings>
  return %found : i64
}

func.func @stringsFree(%ref: !coll.ref<!strings>) {
  coll.ref.free %ref : !coll.ref<!strings>
  return
}

func.func @recordsBuild(%keys: !llvm.ptr, %count: index) -> !coll.ref<!records> {
  %mask = arith.constant 1023 : i64
  %zeros = coll.new(%count) : !records
  %all = coll.update %i, %r0 in %zeros : !records {
    %key = func.call @at(%keys, %i) : (!llvm.ptr, index) -> i64
    %group = arith.andi %key, %mask : i64
    %r1 = coll.write %r0[0], %group : !record
    %r2 = coll.write %r1[1], %key : !record
    coll.yield %r2 : !record
  }
  %ref = coll.ref.new %all : !coll.ref<!records>
  return %ref : !coll.ref<!records>
}

// By group, and within one by descending key.
func.func @recordsSort(%ref: !coll.ref<!records>, %probe: index) -> i64 {
  %all = coll.ref.take %ref : !coll.ref<!records>
  %sorted = coll.sort %all : !records by (%a, %b) {
    %aGroup = coll.read %a[0] : !record
    %bGroup = coll.read %b[0] : !record
    %aKey = coll.read %a[1] : !record
    %bKey = coll.read %b[1] : !record
    %differ = arith.cmpi ne, %aGroup, %bGroup : i64
    %byGroup = arith.cmpi slt, %aGroup, %bGroup : i64
    %byKey = arith.cmpi sgt, %aKey, %bKey : i64
    %before = arith.select %differ, %byGroup, %byKey : i1
    coll.result %before : i1
  }
  %found = coll.read %sorted[%probe, 1] : !records
  coll.ref.write %ref, %sorted : !coll.ref<!records>
  return %found : i64
}

func.func @recordsFree(%ref: !coll.ref<!records>) {
  coll.ref.free %ref : !coll.ref<!records>
  return
}

func.func @heapCycle(%keys: !llvm.ptr, %count: index) -> i64 {
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %factor = arith.constant 31 : i64
  %empty = coll.new : !numbers
  %full = scf.for %i = %first to %count step %step iter_args(%h = %empty) -> !numbers {
    %key = func.call @at(%keys, %i) : (!llvm.ptr, index) -> i64
    %more = coll.heap.push descending %h, %key : !numbers
    scf.yield %more : !numbers
  }
  %end:2 = scf.for %i = %first to %count step %step iter_args(%h = %full, %sum = %zero)
      -> (!numbers, i64) {
    %rest, %top = coll.heap.pop descending %h : !numbers
    %shifted = arith.muli %sum, %factor : i64
    %next = arith.addi %shifted, %top : i64
    scf.yield %rest, %next : !numbers, i64
  }
  return %end#1 : i64
}

func.func @treeBuild(%keys: !llvm.ptr, %count: index) -> !coll.ref<!tree> {
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %empty = coll.new : !tree
  %full = scf.for %i = %first to %count step %step iter_args(%t = %empty) -> !tree {
    %key = func.call @at(%keys, %i) : (!llvm.ptr, index) -> i64
    %more = coll.insert %t[%key], %key : !tree
    scf.yield %more : !tree
  }
  %ref = coll.ref.new %full : !coll.ref<!tree>
  return %ref : !coll.ref<!tree>
}

func.func @treeLookUp(%ref: !coll.ref<!tree>, %keys: !llvm.ptr, %count: index) -> i64 {
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %tree = coll.ref.take %ref : !coll.ref<!tree>
  %total = scf.for %i = %first to %count step %step iter_args(%sum = %zero) -> i64 {
    %key = func.call @at(%keys, %i) : (!llvm.ptr, index) -> i64
    %value = coll.read %tree[%key] : !tree
    %next = arith.addi %sum, %value : i64
    scf.yield %next : i64
  }
  coll.ref.write %ref, %tree : !coll.ref<!tree>
  return %total : i64
}

func.func @treeIterate(%ref: !coll.ref<!tree>) -> i64 {
  %zero = arith.constant 0 : i64
  %tree = coll.ref.read %ref : !coll.ref<!tree>
  %total = coll.fold %key, %value in %tree iter_args(%sum = %zero) -> (i64) : !tree {
    %next = arith.addi %sum, %value : i64
    coll.yield %next : i64
  }
  return %total : i64
}

// It also frees the tree.
func.func @treeErase(%ref: !coll.ref<!tree>, %keys: !llvm.ptr, %count: index) -> index {
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %tree = coll.ref.take %ref : !coll.ref<!tree>
  coll.ref.free %ref : !coll.ref<!tree>
  %rest = scf.for %i = %first to %count step %step iter_args(%t = %tree) -> !tree {
    %key = func.call @at(%keys, %i) : (!llvm.ptr, index) -> i64
    %less = coll.remove %t[%key] : !tree
    scf.yield %less : !tree
  }
  %size = coll.size %rest : !tree
  return %size : index
}
