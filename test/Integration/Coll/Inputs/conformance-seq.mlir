// Checks a `!subject` of i64 elements.

// Checks that `%s` counts from 0 up to, but without, `%size`.
func.func private @check(%s: !subject, %size: index) {
  %found = coll.size %s : !subject
  %right = arith.cmpi eq, %found, %size : index
  cf.assert %right, "the size is wrong"
  %first = coll.cursor.first %s : !subject
  %end = coll.fold %i, %x in %s iter_args(%cursor = %first) -> (i64) : !subject {
    %position = arith.index_cast %i : index to i64
    %y = coll.read %s[at %cursor] : !subject
    %inPlace = arith.cmpi eq, %x, %position : i64
    %named = arith.cmpi eq, %x, %y : i64
    %both = arith.andi %inPlace, %named : i1
    cf.assert %both, "an element is out of place"
    %next = coll.cursor.next %s, %cursor : !subject
    coll.yield %next : i64
  }
  %none = arith.constant -1 : i64
  %ended = arith.cmpi eq, %end, %none : i64
  cf.assert %ended, "a cursor passes the end"
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %most = arith.constant 1000 : index
  %empty = coll.new : !subject
  %full = scf.for %n = %c0 to %most step %c1 iter_args(%s = %empty) -> !subject {
    func.call @check(%s, %n) : (!subject, index) -> ()
    %half = arith.divui %n, %c2 : index
    %third = arith.divui %half, %c2 : index
    %x = arith.index_cast %n : index to i64
    %1 = coll.insert %s[end], %x : !subject
    // Take an element and a range out, and put each back.
    %y = coll.read %1[%half] : !subject
    %2 = coll.remove %1[%half] : !subject
    %3 = coll.insert %2[%half], %y : !subject
    %range = coll.copy %3 from %third to %half : !subject
    %4 = coll.remove_range %3 from %third to %half : !subject
    %5 = coll.insert_range %4, %range at %third : !subject
    scf.yield %5 : !subject
  }
  %cleared = coll.clear %full : !subject
  call @check(%cleared, %c0) : (!subject, index) -> ()
  call @check(%full, %most) : (!subject, index) -> ()

  %zeros = coll.new(%most) : !subject
  %counted = coll.update %i, %zero in %zeros : !subject {
    %position = arith.index_cast %i : index to i64
    %x = arith.addi %zero, %position : i64
    coll.yield %x : i64
  }
  call @check(%counted, %most) : (!subject, index) -> ()
  %ok = arith.constant 0 : i32
  return %ok : i32
}
