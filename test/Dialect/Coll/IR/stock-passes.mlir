// RUN: mem-opt %s --cse | FileCheck %s --check-prefix=CSE
// RUN: mem-opt %s --sccp | FileCheck %s --check-prefix=SCCP
// RUN: mem-opt %s --inline | FileCheck %s --check-prefix=INLINE
// RUN: mem-opt %s --loop-invariant-code-motion | FileCheck %s --check-prefix=LICM

!seq = !coll.seq<i32>
!ref = !coll.ref<i32>

// CSE-LABEL: func @reads_merge(
// CSE:         return %[[X:.*]], %[[X]] :
func.func @reads_merge(%s: !seq, %i: index) -> (i32, i32) {
  %a = coll.read %s[%i] : !seq
  %b = coll.read %s[%i] : !seq
  return %a, %b : i32, i32
}

// CSE-LABEL: func @ref_reads_stay_apart(
// CSE-COUNT-2: coll.ref.new
// CSE-COUNT-2: coll.ref.read
func.func @ref_reads_stay_apart(%x: i32) -> (i32, i32) {
  %r = coll.ref.new : !ref
  %q = coll.ref.new : !ref
  %a = coll.ref.read %r : !ref
  coll.ref.write %q, %x : !ref
  %b = coll.ref.read %r : !ref
  return %a, %b : i32, i32
}

// SCCP-LABEL: func @constant_through_fold(
// SCCP:         %[[SEVEN:.*]] = arith.constant 7
// SCCP:         %[[NEW:.*]], %[[R:.*]]:2 = coll.update
// SCCP:         return %[[NEW]], %[[SEVEN]], %[[R]]#1
func.func @constant_through_fold(%s: !seq) -> (!seq, i32, i32) {
  %seven = arith.constant 7 : i32
  %r:3 = coll.update %i, %x in %s iter_args(%a = %seven, %b = %seven) -> (i32, i32) : !seq {
    coll.yield %seven, %a, %x : i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : !seq, i32, i32
}

func.func private @put(%s: !seq, %i: index, %x: i32) -> !seq {
  %1 = coll.write %s[%i], %x : !seq
  return %1 : !seq
}

// INLINE-LABEL: func @call_in_fold(
// INLINE-NOT:     call
// INLINE:         coll.yield %arg1
func.func @call_in_fold(%s: !seq, %x: i32) -> !seq {
  %new = coll.update %i, %old in %s : !seq {
    %1 = func.call @put(%s, %i, %x) : (!seq, index, i32) -> !seq
    %y = coll.read %1[%i] : !seq
    coll.yield %y : i32
  }
  return %new : !seq
}

func.func private @use(i32)

// The loop may not run, and the read may fault.
// LICM-LABEL: func @read_stays_in_loop(
// LICM:         scf.for
// LICM-NEXT:      coll.read
func.func @read_stays_in_loop(%s: !seq, %i: index, %n: index) {
  scf.for %j = %i to %n step %n {
    %x = coll.read %s[%i] : !seq
    func.call @use(%x) : (i32) -> ()
  }
  return
}
