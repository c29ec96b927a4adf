// Joins orders with two tables of customers, by their names. `--coll-optimize`
// interns the names, so the orders hold numbers and the tables become arrays.

!string = !coll.seq<i8>
!order = !coll.tuple<!string, i64>
!orders = !coll.seq<!order>
!table = !coll.assoc<!string, i64>

llvm.mlir.global private constant @format("%ld customers ordered; checksum of their totals %ld\0A\00")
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

func.func private @name(%id: i64) -> !string {
  %empty = coll.new : !string
  %name = func.call @spell(%empty, %id) : (!string, i64) -> !string
  return %name : !string
}

func.func private @run(%count: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %ten = arith.constant 10 : i64
  %hundred = arith.constant 100 : i64
  %customers = arith.divui %count, %ten : i64
  %empty = coll.new : !table

  // Every other customer has a discount.
  %discounts = scf.for %id = %zero to %customers step %two iter_args(%d = %empty) -> !table : i64 {
    %name = func.call @name(%id) : (i64) -> !string
    %percent = func.call @random(%id, %ten) : (i64, i64) -> i64
    %next = coll.insert %d[%name], %percent : !table
    scf.yield %next : !table
  }

  %none = coll.new : !orders
  %orders = scf.for %i = %zero to %count step %one iter_args(%all = %none) -> !orders : i64 {
    %id = func.call @random(%i, %customers) : (i64, i64) -> i64
    %name = func.call @name(%id) : (i64) -> !string
    %amount = arith.remui %i, %hundred : i64
    %o0 = coll.new : !order
    %o1 = coll.write %o0[0], %name : !order
    %o2 = coll.write %o1[1], %amount : !order
    %more = coll.insert %all[end], %o2 : !orders
    scf.yield %more : !orders
  }

  %totals = coll.fold %i, %order in %orders iter_args(%t0 = %empty) -> (!table) : !orders {
    %name = coll.get %order[0] : !order
    %amount = coll.read %order[1] : !order
    %hasDiscount = coll.has %discounts[%name] : !table
    %percent = scf.if %hasDiscount -> i64 {
      %found = coll.read %discounts[%name] : !table
      scf.yield %found : i64
    } else {
      scf.yield %zero : i64
    }
    %share = arith.subi %hundred, %percent : i64
    %price = arith.muli %amount, %share : i64
    %t1 = coll.insert %t0[%name] : !table
    %old = coll.read %t1[%name] : !table
    %new = arith.addi %old, %price : i64
    %t2 = coll.write %t1[%name], %new : !table
    coll.yield %t2 : !table
  }

  // Each order is joined with its customer's total.
  %checksum = coll.fold %i, %order in %orders iter_args(%sum = %zero) -> (i64) : !orders {
    %name = coll.get %order[0] : !order
    %amount = coll.read %order[1] : !order
    %total = coll.read %totals[%name] : !table
    %term = arith.xori %total, %amount : i64
    %next = arith.addi %sum, %term : i64
    coll.yield %next : i64
  }
  %size = coll.size %totals : !table
  %distinct = arith.index_cast %size : index to i64
  return %distinct, %checksum : i64, i64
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
    %default = arith.constant 20000 : i64
    scf.yield %default : i64
  }
  %found:2 = func.call @run(%size) : (i64) -> (i64, i64)
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %found#0, %found#1)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64) -> i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
