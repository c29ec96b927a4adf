// Each of these needs a copy, and says why.

// RUN: mem-opt %s --coll-assign-ownership=cleanups=false --verify-diagnostics | FileCheck %s
// RUN: mem-opt %s --coll-assign-ownership=remarks=false 2>&1 | not grep remark:

!seq = !coll.seq<i32>
!rows = !coll.assoc<i64, !seq>
!ref = !coll.ref<!seq>

func.func private @look(!seq {coll.borrowed})
func.func private @unknown()

// CHECK-LABEL: func @live(
// CHECK-NEXT:    %[[COPY:.*]] = coll.copy %arg0
// CHECK-NEXT:    coll.insert %[[COPY]]
// CHECK-NEXT:    call @look(%arg0)
// CHECK-NEXT:    coll.free %arg0
func.func @live(%s: !seq) -> !seq {
  // expected-remark @+1 {{copies a '!coll.seq<i32>', since it is used later}}
  %1 = coll.insert %s[end] : !seq
  // expected-note @+1 {{the later use is here}}
  call @look(%s) : (!seq) -> ()
  return %1 : !seq
}

func.func @live_in_next_iteration(%s: !seq, %n: index) {
  scf.for %i = %n to %n step %n {
    // expected-remark @+2 {{since it is used later}}
    // expected-note @+1 {{the later use is here}}
    %1 = coll.insert %s[end] : !seq
  }
  return
}

func.func @used_twice(%s: !seq) -> (!seq, !seq) {
  // expected-remark @+2 {{since it is used later}}
  // expected-note @+1 {{the later use is here}}
  return %s, %s : !seq, !seq
}

func.func @inserted_into_itself(%s: !seq) -> !seq {
  // expected-remark @+2 {{since it is used later}}
  // expected-note @+1 {{the later use is here}}
  %1 = coll.insert_range %s, %s : !seq
  return %1 : !seq
}

func.func @read_depends_on_update(%s: !seq) -> i32 {
  // expected-remark @+1 {{since it is used later}}
  %1 = coll.insert %s[end] : !seq
  %n = coll.size %1 : !seq
  // expected-note @+1 {{the later use is here}}
  %x = coll.read %s[%n] : !seq
  return %x : i32
}

// Only the part is copied.
func.func @part_outlives_change(%m: !rows, %k: i64, %j: i64) -> !rows {
  // expected-remark @+1 {{copies a '!coll.seq<i32>', since it is used after the value that it came from has changed}}
  %row = coll.get %m[%k] : !rows
  %1 = coll.insert %m[%j, end] : !rows
  // expected-note @+1 {{the later use is here}}
  call @look(%row) : (!seq) -> ()
  return %1 : !rows
}

func.func @written_back_to_other_key(%m: !rows, %k: i64, %j: i64) -> !rows {
  %row = coll.get %m[%k] : !rows
  // expected-remark @+1 {{since the value that holds it is used later}}
  %1 = coll.insert %row[end] : !seq
  // expected-note @+1 {{the later use is here}}
  %2 = coll.write %m[%j], %1 : !rows
  return %2 : !rows
}

func.func @seen_before_written_back(%m: !rows, %k: i64) -> !rows {
  %row = coll.get %m[%k] : !rows
  // expected-remark @+1 {{since the value that holds it is used later}}
  %1 = coll.insert %row[end] : !seq
  // expected-note @+1 {{the later use is here}}
  %2 = coll.insert_range %m[%k], %1 : !rows
  return %2 : !rows
}

// expected-note @+1 {{borrowed here}}
func.func @borrowed(%s: !seq {coll.borrowed}) -> !seq {
  // expected-remark @+1 {{since it is only borrowed}}
  return %s : !seq
}

func.func @object_seen_before_written_back(%r: !ref, %q: !ref) {
  // expected-note @+1 {{'coll.ref.take' would move it}}
  %s = coll.ref.read %r : !ref
  // expected-remark @+1 {{since its object keeps it}}
  %1 = coll.insert %s[end] : !seq
  %maybeTheSame = coll.ref.read %q : !ref
  coll.ref.write %r, %1 : !ref
  return
}

func.func @object_may_change(%r: !ref) -> index {
  // expected-remark @+1 {{since it is used after its object may have changed}}
  %s = coll.ref.read %r : !ref
  call @unknown() : () -> ()
  // expected-note @+1 {{the later use is here}}
  %n = coll.size %s : !seq
  return %n : index
}

// The read cannot move up, since its position may divide by zero there.
func.func @guarded_division(%s: !seq, %i: index, %d: index, %x: i32, %c: i1) -> (!seq, i32) {
  // expected-remark @+1 {{since it is used later}}
  %t = coll.write %s[%i], %x : !seq
  cf.cond_br %c, ^read, ^done(%x : i32)
^read:
  %j = arith.remui %i, %d : index
  // expected-note @+1 {{the later use is here}}
  %y = coll.read %s[%j] : !seq
  cf.br ^done(%y : i32)
^done(%z: i32):
  return %t, %z : !seq, i32
}
