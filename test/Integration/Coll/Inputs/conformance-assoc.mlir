// Checks a `!subject` with i64 keys against a seq of flags.

!flags = !coll.seq<i1>
!keys = !coll.seq<i64>

func.func private @same(%a: i64, %b: i64) {
  %equal = arith.cmpi eq, %a, %b : i64
  cf.assert %equal, "the numbers differ"
  return
}

// Folds, `keys` and cursors give one order, and it holds just the flagged keys.
func.func private @check(%m: !subject, %flags: !flags) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = arith.constant -1 : i64
  %count = coll.fold %i, %flag in %flags iter_args(%n = %c0) -> (index) : !flags {
    %key = arith.index_cast %i : index to i64
    %has = coll.has %m[%key] : !subject
    %agrees = arith.cmpi eq, %has, %flag : i1
    cf.assert %agrees, "a key is wrongly present or absent"
    %step = arith.select %flag, %c1, %c0 : index
    %next = arith.addi %n, %step : index
    coll.yield %next : index
  }
  %size = coll.size %m : !subject
  %right = arith.cmpi eq, %size, %count : index
  cf.assert %right, "the size is wrong"

  %keys = coll.keys %m : !subject
  %first = coll.cursor.first %m : !subject
  %afterLast = coll.fold %i, %key in %keys iter_args(%cursor = %first) -> (i64) : !keys {
    %found = coll.cursor.find %m[%key] : !subject
    func.call @same(%found, %cursor) : (i64, i64) -> ()
    %next = coll.cursor.next %m, %cursor : !subject
    coll.yield %next : i64
  }
  call @same(%afterLast, %none) : (i64, i64) -> ()
  %last = coll.cursor.last %m : !subject
  %beforeFirst = coll.fold reverse %i, %key in %keys iter_args(%cursor = %last) -> (i64) : !keys {
    %named = coll.cursor.key %m[at %cursor] : !subject
    func.call @same(%named, %key) : (i64, i64) -> ()
    %next = coll.cursor.previous %m, %cursor : !subject
    coll.yield %next : i64
  }
  call @same(%beforeFirst, %none) : (i64, i64) -> ()

  // Any number may be tested as a cursor.
  %low = arith.constant -20 : i64
  %high = arith.constant 20000 : i64
  %one = arith.constant 1 : i64
  %valid = scf.for %cursor = %low to %high step %one iter_args(%n = %c0) -> index : i64 {
    %holds = coll.has %m[at %cursor] : !subject
    %step = arith.select %holds, %c1, %c0 : index
    %next = arith.addi %n, %step : index
    scf.yield %next : index
  }
  %all = arith.cmpi eq, %valid, %count : index
  cf.assert %all, "a cursor is wrongly valid or invalid"
  return
}

// Inserts or removes a random key below `%limit`, 5000 times.
func.func private @churn(%m0: !subject, %flags0: !flags, %limit: i64) -> (!subject, !flags) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %steps = arith.constant 5000 : i64
  %factor = arith.constant 48271 : i64
  %modulus = arith.constant 2147483647 : i64
  %r:3 = scf.for %step = %zero to %steps step %one
      iter_args(%m = %m0, %flags = %flags0, %old = %limit) -> (!subject, !flags, i64) : i64 {
    %product = arith.muli %old, %factor : i64
    %random = arith.remui %product, %modulus : i64
    %key = arith.remui %old, %limit : i64
    %position = arith.index_cast %key : i64 to index
    %inserts = arith.trunci %random : i64 to i1
    %m1 = scf.if %inserts -> !subject {
      %new = coll.insert %m[%key] : !subject
      scf.yield %new : !subject
    } else {
      %new = coll.remove %m[%key] : !subject
      scf.yield %new : !subject
    }
    %flags1 = coll.write %flags[%position], %inserts : !flags
    scf.yield %m1, %flags1, %random : !subject, !flags, i64
  }
  return %r#0, %r#1 : !subject, !flags
}

// Removes each key on the way past it. The other cursors stay valid.
func.func private @drain(%m0: !subject) -> !subject {
  %first = coll.cursor.first %m0 : !subject
  cf.br ^test(%m0, %first : !subject, i64)
^test(%m: !subject, %cursor: i64):
  %more = coll.has %m[at %cursor] : !subject
  cf.cond_br %more, ^body, ^done
^body:
  %next = coll.cursor.next %m, %cursor : !subject
  %m1 = coll.remove %m[at %cursor] : !subject
  cf.br ^test(%m1, %next : !subject, i64)
^done:
  return %m : !subject
}

func.func @main() -> i32 {
  %most = arith.constant 3000 : index
  %first = arith.constant 1 : i64
  %end = arith.constant 3000 : i64
  %stride = arith.constant 13 : i64
  %empty = coll.new : !subject
  %noFlags = coll.new(%most) : !flags
  call @check(%empty, %noFlags) : (!subject, !flags) -> ()

  %r:2 = scf.for %n = %first to %end step %stride
      iter_args(%m = %empty, %flags = %noFlags) -> (!subject, !flags) : i64 {
    %m1, %flags1 = func.call @churn(%m, %flags, %n) : (!subject, !flags, i64) -> (!subject, !flags)
    func.call @check(%m1, %flags1) : (!subject, !flags) -> ()
    scf.yield %m1, %flags1 : !subject, !flags
  }

  // Each of these works on a copy, and leaves the original as it was.
  %drained = call @drain(%r#0) : (!subject) -> !subject
  call @check(%drained, %noFlags) : (!subject, !flags) -> ()
  %cleared = coll.clear %r#0 : !subject
  call @check(%cleared, %noFlags) : (!subject, !flags) -> ()
  %refilled = coll.insert_range %cleared, %r#0 : !subject
  call @check(%refilled, %r#1) : (!subject, !flags) -> ()
  %copy = coll.copy %r#0 : !subject
  %cursor = coll.cursor.last %r#0 : !subject
  %key = coll.cursor.key %copy[at %cursor] : !subject
  %original = coll.cursor.key %r#0[at %cursor] : !subject
  call @same(%key, %original) : (i64, i64) -> ()
  call @check(%r#0, %r#1) : (!subject, !flags) -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}
