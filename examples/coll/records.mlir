// A table of accounts. Each is a heap object, named both by a sequence and by an
// index in key order, so a change through one shows through the other.

!history = !coll.seq<i64>
!account = !coll.ref<!coll.tuple<i64, !history>>  // the balance, and the deposits
!table = !coll.seq<!account>
!index = !coll.assoc<i64, !account, ordered>

llvm.mlir.global private constant @format("account %ld: balance %ld after %ld deposits\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32

// The history is written back before anything can see it, so it grows in place.
func.func private @deposit(%account: !account, %amount: i64) {
  %balance = coll.ref.read %account[0] : !account
  %more = arith.addi %balance, %amount : i64
  coll.ref.write %account[0], %more : !account
  %history = coll.ref.read %account[1] : !account
  %longer = coll.insert %history[end], %amount : !history
  coll.ref.write %account[1], %longer : !account
  return
}

func.func @main() -> i32 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %accounts = arith.constant 3 : i64
  %highest = arith.constant 900 : i64
  %deposits = arith.constant 1000 : i64

  %noTable = coll.new : !table
  %noIndex = coll.new : !index
  %table, %index = scf.for %n = %zero to %accounts step %one
      iter_args(%t0 = %noTable, %i0 = %noIndex) -> (!table, !index) : i64 {
    %account = coll.ref.new : !account
    %number = arith.subi %highest, %n : i64
    %t1 = coll.insert %t0[end], %account : !table
    %i1 = coll.insert %i0[%number], %account : !index
    scf.yield %t1, %i1 : !table, !index
  }

  scf.for %amount = %zero to %deposits step %one : i64 {
    %row = arith.remui %amount, %accounts : i64
    %position = arith.index_cast %row : i64 to index
    %account = coll.read %table[%position] : !table
    func.call @deposit(%account, %amount) : (!account, i64) -> ()
  }

  %format = llvm.mlir.addressof @format : !llvm.ptr
  coll.fold %number, %account in %index : !index {
    %balance = coll.ref.read %account[0] : !account
    %history = coll.ref.read %account[1] : !account
    %size = coll.size %history : !history
    %count = arith.index_cast %size : index to i64
    llvm.call @printf(%format, %number, %balance, %count)
        vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64, i64) -> i32
    coll.yield
  }

  // A ref owns nothing. Freeing an account frees its history.
  coll.fold %position, %account in %table : !table {
    coll.ref.free %account : !account
    coll.yield
  }
  %ok = arith.constant 0 : i32
  return %ok : i32
}
